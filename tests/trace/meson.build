test('trace', executable('trace_test', 'trace_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit', timeout: 120)
