# Omni-Path's subnet management agent.
test('sma-calls', executable('sma_calls_test', 'calls_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit')
test('sma-decode', python, args: files('decode_test.py'), env: test_env, depends: ibwire_exe,
  suite: 'unit')
test('sma-headers', python, args: files('headers_test.py'), depends: ibwire_exe, suite: 'peers',
  env: test_env + {'PEER_INCLUDES': libibmad.get_variable('includedir')})
