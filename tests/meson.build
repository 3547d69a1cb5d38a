python = find_program('python3')

# Debian's doctest has no pkg-config file.
cpp.has_header('doctest/doctest.h', required: true)

# Compiling the tests takes far longer than running them.
test_options = ['optimization=0']

test_includes = include_directories('.')
test_main = static_library('test_main', 'support/main.cpp', override_options: test_options)
test_dep = declare_dependency(
  include_directories: test_includes,
  link_with: test_main,
  compile_args: '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
  dependencies: compiled_dep)

# Suites that need third-party samples are defined only when this names their folder.
samples = get_option('samples')

test_env = {
  'IBWIRE': ibwire_exe.full_path(),
  'IBWIRE_BUILD': meson.project_build_root(),
  'IBWIRE_SAMPLES': samples,
  'PYTHONPATH': meson.current_source_dir(),
  'PYTHONDONTWRITEBYTECODE': '1',
}

subdir('lab')
subdir('core')
subdir('capture')
subdir('questions')
subdir('pipeline')
subdir('catalogue')
subdir('umad')
subdir('client')
subdir('calls')
subdir('trace')
subdir('fake')
subdir('fabric')
subdir('opa')
subdir('sma')
subdir('run')
subdir('fuzz')
subdir('install')
