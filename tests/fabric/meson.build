test('fabric', executable('fabric_test', 'discover_test.cpp', 'files_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit', timeout: 120)
