test('core', executable('core_test', 'ids_test.cpp', 'view_test.cpp', 'mad_test.cpp', 'print_test.cpp',
  'temporaries_test.cpp', 'walk_test.cpp', 'tails_test.cpp', 'keys_test.cpp', 'registry_test.cpp',
  dependencies: [test_dep, dependency('nlohmann_json'), dependency('fmt')], override_options: test_options), suite: 'unit')

test('rejected', python,
  args: [files('rejected_test.py', 'rejected.cpp.in'), meson.project_source_root(), cpp.cmd_array()],
  suite: 'unit', timeout: 300)
