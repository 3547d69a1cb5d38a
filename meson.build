project('ibwire', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.63',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=3'])

cpp = meson.get_compiler('cpp')
add_project_arguments('-Wconversion', '-Wshadow', language: 'cpp')
if cpp.get_id() == 'gcc' and cpp.version().startswith('12.')
  # GCC bug 105329: a false alarm on joining a literal to a std::string.
  add_project_arguments('-Wno-restrict', language: 'cpp')
endif

ibwire_dep = declare_dependency(
  include_directories: include_directories('include', 'adapters'),
  dependencies: dependency('boost', version: '>=1.74', include_type: 'system'))
meson.override_dependency('ibwire', ibwire_dep)
install_subdir('include/ibwire', install_dir: get_option('includedir'),
  exclude_files: ['ib/.clang-format', 'opa/.clang-format'])
install_subdir('adapters/ibwire', install_dir: get_option('includedir'))

libibumad = dependency('libibumad', required: get_option('umad'))
threads = dependency('threads')

if get_option('tools').allowed()
  subdir('tools')
endif
if get_option('examples').allowed()
  subdir('examples')
endif
if get_option('tests').enabled()
  subdir('tests')
endif
if get_option('bench').enabled()
  subdir('bench')
endif
