test('calls', executable('calls_test', 'calls_test.cpp', 'counters_test.cpp', 'lifetimes_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit')

calls_on_ibsim = executable('calls_on_ibsim', 'on_ibsim.cpp',
  dependencies: [test_dep, libibumad], override_options: test_options)

test('get-and-counters', python, args: files('commands_test.py'), env: test_env,
  depends: [ibwire_exe, preloads], suite: 'unit', timeout: 120)
test('calls-peers', python, args: files('peers_test.py'), env: test_env,
  depends: [ibwire_exe, whole_tables, calls_on_ibsim], suite: 'peers', timeout: 300)

if libibumad.found()
  test('get-opa-tools', python, args: files('opa_tools_test.py'), env: test_env,
    depends: [ibwire_exe, preloads], suite: 'peers', timeout: 120)
endif
