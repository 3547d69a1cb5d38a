compiled_sources = files('calls.cpp', 'client.cpp', 'discovery.cpp', 'fabric.cpp', 'fake.cpp',
  'selection.cpp', 'trace.cpp')
if libibumad.found()
  compiled_sources += files('umad.cpp')
endif

if nlohmann_json.found()
  compiled_sources += files('encoding.cpp')
endif

compiled_needs = [ibwire_dep, threads, libibumad]
# In position-independent code, g++ otherwise inlines no exported function into another.
compiled_args = ['-DIBWIRE_COMPILED'] + cpp.get_supported_arguments('-fno-semantic-interposition')
if decompresses
  compiled_needs += [libarchive, zlib]
  compiled_args += '-DIBWIRE_DECOMPRESS'
endif

# The fuzz targets link it, and its branches must guide them.
fuzz_coverage = get_option('fuzz').enabled() ? ['-fsanitize=fuzzer-no-link'] : []

# This part runs for each frame of a capture, and keeps the build's full optimisation.
decoder = static_library('decoder', 'capture.cpp', 'fields.cpp', 'mad.cpp', 'pipeline.cpp',
  'print.cpp', 'stats.cpp',
  override_options: in_one_unit,
  cpp_args: [compiled_args, fuzz_coverage],
  dependencies: compiled_needs,
  build_by_default: false)

# It is static, since ibwire promises no ABI. A subproject builds it only for a program that uses it.
installs_compiled = get_option('compiled').disable_auto_if(meson.is_subproject()).allowed()
compiled_library = static_library('ibwire-compiled', compiled_sources,
  objects: decoder.extract_all_objects(recursive: false),
  override_options: in_one_unit + at_most_o2,
  cpp_args: [compiled_args, fuzz_coverage],
  dependencies: [compiled_needs, nlohmann_json],
  build_by_default: installs_compiled,
  install: installs_compiled)
compiled_dep = declare_dependency(
  compile_args: '-DIBWIRE_COMPILED',
  link_with: compiled_library,
  link_args: fuzz_coverage,
  dependencies: compiled_needs)
meson.override_dependency('ibwire-compiled', compiled_dep)
