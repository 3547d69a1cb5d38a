test('core', executable('core_test', 'ids_test.cpp', 'view_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit')
