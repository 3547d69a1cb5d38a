test('docs', python,
  args: [files('docs_test.py'), meson.project_source_root(), cpp.cmd_array()], env: test_env,
  depends: ibwire_exe, suite: 'docs', timeout: 300)

if get_option('examples').enabled()
  test('examples', python,
    args: [files('examples_test.py'), count_errors_example, vendor_example], env: test_env,
    suite: 'unit')
endif

test('structure', python, args: [files('structure_test.py'), meson.project_source_root()],
  suite: 'docs')

# These need CMake, and a git checkout with its history.
test('install', python, args: [files('install_test.py'), meson.project_source_root()],
  env: test_env, depends: ibwire_exe, suite: 'install', timeout: 900, priority: 2)
test('old-programs', python,
  args: [files('old_programs_test.py'), meson.project_source_root(), cpp.cmd_array()],
  env: test_env, suite: 'install', timeout: 600, priority: 1)
