# Omni-Path's subnet management agent.
test('sma', executable('sma_test', 'calls_test.cpp', 'mutants_test.cpp', 'nodes_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit')
test('sma-decode', python, args: files('decode_test.py'), env: test_env, depends: ibwire_exe,
  suite: 'unit')
test('sma-wireshark', python, args: files('wireshark_test.py'), env: test_env,
  depends: [ibwire_exe, preloads], suite: 'peers', timeout: 120)
test('sma-headers', python, args: files('headers_test.py'), depends: ibwire_exe, suite: 'peers',
  env: test_env + {'PEER_INCLUDES': libibmad.get_variable('includedir')})
