test('client', executable('client_test', 'client_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit', timeout: 120)
