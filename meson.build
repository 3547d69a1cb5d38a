project('ibwire', 'cpp',
  version: '0.2.0',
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

libibumad = dependency('libibumad', required: get_option('umad'))
if libibumad.found()
  meson.override_dependency('ibwire-umad', declare_dependency(dependencies: [ibwire_dep, libibumad]))
endif
threads = dependency('threads')

needs_tools = get_option('tests').enabled() or get_option('bench').enabled()
tools = get_option('tools').disable_auto_if(meson.is_subproject())
libarchive = dependency('libarchive', required: needs_tools or tools.enabled())
zlib = dependency('zlib', required: needs_tools or tools.enabled())
nlohmann_json = dependency('nlohmann_json', include_type: 'system',
  required: needs_tools or tools.enabled())
decompresses = libarchive.found() and zlib.found()

# Much of an optimised build goes on templates that every file instantiates again. So the
# library's two parts and the command's logic are then compiled as one unit each.
is_optimised = get_option('optimization') in ['2', '3']
in_one_unit = is_optimised ? ['unity=on', 'unity_size=1000'] : []
at_most_o2 = is_optimised ? ['optimization=2'] : []

subdir('src')

if not meson.is_subproject()
  subdir('packaging')
endif

cli11 = dependency('CLI11', required: needs_tools ? true : tools)
fmt = dependency('fmt', required: needs_tools ? true : tools)
if cli11.found() and fmt.found() and nlohmann_json.found() and decompresses
  subdir('tools')
endif
if get_option('examples').allowed()
  subdir('examples')
endif
if get_option('tests').enabled()
  subdir('tests')
endif
if get_option('fuzz').enabled()
  subdir('fuzz')
endif
if get_option('bench').enabled()
  subdir('bench')
endif
