test('capture', executable('capture_test', 'capture_test.cpp',
  dependencies: [test_dep, dependency('libpcap')], override_options: test_options), suite: 'unit')

foreach name, suite : {'decode': 'unit', 'damage': 'unit', 'stats': 'unit', 'hex': 'unit',
                     'formats': 'peers', 'input': 'peers', 'limits': 'limits'}
  test(name, python, args: files(name + '_test.py'), env: test_env, depends: ibwire_exe,
    suite: suite, timeout: 300)
endforeach

test('debug-output', python, args: files('debug_output_test.py'), env: test_env,
  depends: [ibwire_exe, whole_tables], suite: 'peers', timeout: 120)

if samples != ''
  test('sample-captures', python, args: files('samples_test.py'), env: test_env,
    depends: ibwire_exe, suite: 'samples', timeout: 300)
  test('sample-wrappings', python, args: [files('input_test.py'), 'Wrappings'],
    env: test_env + {'WITH_SAMPLES': '1'}, depends: ibwire_exe, suite: 'samples', timeout: 300)
endif
