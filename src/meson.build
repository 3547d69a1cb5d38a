compiled_sources = files('calls.cpp', 'capture.cpp', 'client.cpp', 'fabric.cpp', 'fake.cpp', 'fields.cpp',
  'print.cpp', 'trace.cpp')
if libibumad.found()
  compiled_sources += files('umad.cpp')
endif

compiled_needs = [ibwire_dep, threads, libibumad]
compiled_args = ['-DIBWIRE_COMPILED']
if decompresses
  compiled_needs += [libarchive, zlib]
  compiled_args += '-DIBWIRE_DECOMPRESS'
endif
compiled_library = static_library('ibwire-compiled', compiled_sources,
  cpp_args: compiled_args,
  dependencies: compiled_needs,
  build_by_default: not meson.is_subproject())
compiled_dep = declare_dependency(
  compile_args: '-DIBWIRE_COMPILED',
  link_with: compiled_library,
  dependencies: compiled_needs)
meson.override_dependency('ibwire-compiled', compiled_dep)
