test('fake', executable('fake_test', 'fake_sa_test.cpp', 'programs_test.cpp',
  'soundness_test.cpp', 'state_test.cpp',
  'topology_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: ['unit', 'threads'], timeout: 120)

test('fake-opa-nodes', executable('opa_state_test', 'opa_state_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit', timeout: 120)

if get_option('examples').allowed()
  test('fake-example', fake_example, suite: 'unit')
endif

if samples != ''
  test('fake-samples', python, args: files('samples_test.py'), env: test_env, depends: ibwire_exe,
    suite: 'samples', timeout: 120)
endif

if libibumad.found()
  # ibsim's preload comes before any sanitizer's runtime, which then refuses to start.
  differential = executable('differential', 'differential.cpp', include_directories: test_includes,
    dependencies: [ibwire_dep, libibumad], override_options: test_options + ['b_sanitize=none'])
  test('fake-opensm', python, args: files('opensm_test.py'), env: test_env,
    depends: [differential, whole_tables, ibwire_exe], suite: 'peers', timeout: 300)
endif
