test('fuzz-kit', executable('kit_test', 'kit_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit')
