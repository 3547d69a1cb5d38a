test('pipeline', executable('pipeline_test', 'pipeline_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: ['unit', 'threads'], timeout: 120)

test('table-threads', executable('table_threads_test', 'table_threads_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: ['unit', 'threads'])

test('shortcuts', executable('shortcuts_test', 'shortcuts_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit')

test('threads', python, args: [files('threads_test.py'), 'Threads'], env: test_env,
  depends: ibwire_exe, suite: ['unit', 'threads'], timeout: 300)

test('live', python, args: files('live_test.py'), env: test_env, depends: ibwire_exe,
  suite: ['unit', 'threads'], timeout: 300)

if samples != ''
  test('sample-threads', python, args: [files('threads_test.py'), 'Samples'], env: test_env,
    depends: ibwire_exe, suite: ['samples', 'threads'], timeout: 600)
endif
