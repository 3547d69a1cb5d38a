test('fabric', executable('fabric_test', 'discover_test.cpp', 'files_test.cpp', 'opa_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit', timeout: 120)

test('discover-command', python, args: [files('command_test.py'), 'Discover'], env: test_env,
  depends: ibwire_exe, suite: 'unit')

if get_option('examples').allowed()
  test('discover-example', python, args: [files('command_test.py'), 'Example', trace_routes_example],
    env: test_env, suite: 'unit')
endif

if libibumad.found()
  test('discover-opa-fm', python, args: files('opa_fm_test.py'), env: test_env,
    depends: [ibwire_exe, preloads], suite: 'peers', timeout: 300)
  foreach cases, suite : {'Tangle': 'peers'} + (samples != '' ? {'Samples': 'samples'} : {})
    test('discover-' + cases.to_lower(), python, args: [files('ibsim_test.py'), cases], env: test_env,
      depends: [ibwire_exe, preloads, whole_tables], suite: suite, timeout: 300)
  endforeach
endif
