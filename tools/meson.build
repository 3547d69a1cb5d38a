tool_deps = [ibwire_dep, dependency('fmt'), dependency('zlib'), threads, libibumad]
tool_args = libibumad.found() ? ['-DIBWIRE_HAS_UMAD'] : []
tool_includes = include_directories('.')
tool_sources = files('main.cpp')
tool_input = files('common/input.cpp')

subdir('decode')
subdir('layout')
subdir('query')
subdir('run')

ibwire_exe = executable('ibwire', tool_sources, tool_input,
  cpp_args: tool_args + '-DIBWIRE_VERSION="@0@"'.format(meson.project_version()),
  include_directories: tool_includes,
  dependencies: [tool_deps, dependency('CLI11')],
  install: true)
