test('docs', python,
  args: [files('docs_test.py'), meson.project_source_root(), cpp.cmd_array()], env: test_env,
  depends: ibwire_exe, suite: 'docs', timeout: 300)

if get_option('examples').enabled()
  test('examples', python,
    args: [files('examples_test.py'), count_errors_example, vendor_example], env: test_env,
    suite: 'unit')
endif

# It needs CMake, and a git checkout.
test('install', python, args: [files('install_test.py'), meson.project_source_root()],
  env: test_env, depends: ibwire_exe, suite: 'install', timeout: 600)
