test('client', executable('client_test', 'client_test.cpp', 'fields_test.cpp', 'trace_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit', timeout: 120)

client_suite = executable('client_suite', 'suite_test.cpp',
  dependencies: [test_dep, libibumad], override_options: test_options)
