test('capture', executable('capture_test', 'capture_test.cpp',
  dependencies: [test_dep, dependency('libpcap')], override_options: test_options), suite: 'unit')

foreach name, suite : {'decode': 'unit', 'damage': 'unit', 'stats': 'unit', 'hex': 'unit',
                     'connections': 'unit', 'findings': 'unit',
                     'formats': 'peers', 'input': 'peers', 'limits': 'limits'}
  test(name, python, args: files(name + '_test.py'), env: test_env, depends: ibwire_exe,
    suite: suite, timeout: 300)
endforeach

test('debug-output', python, args: files('debug_output_test.py'), env: test_env,
  depends: [ibwire_exe, whole_tables], suite: 'peers', timeout: 120)

foreach name, file : {'fabric-findings': 'opensm_test.py', 'nvidia': 'nvidia_test.py'}
  test(name, python, args: files(file), env: test_env,
    depends: [ibwire_exe, preloads, whole_tables], suite: 'peers', timeout: 120)
endforeach

cm_peer = executable('cm_peer', 'cm_peer.cpp', dependencies: dependency('librdmacm'),
  override_options: test_options)
test('kernel-cm', python, args: files('kernel_test.py'), env: test_env,
  depends: [ibwire_exe, cm_peer], suite: 'kernel', timeout: 300)

if samples != ''
  test('sample-captures', python, args: files('samples_test.py'), env: test_env,
    depends: ibwire_exe, suite: 'samples', timeout: 300)
  test('sample-wrappings', python, args: [files('input_test.py'), 'Wrappings'],
    env: test_env + {'WITH_SAMPLES': '1'}, depends: ibwire_exe, suite: 'samples', timeout: 300)
endif
