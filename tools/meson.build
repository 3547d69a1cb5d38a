tool_deps = [compiled_dep, fmt]
tool_args = libibumad.found() ? ['-DIBWIRE_HAS_UMAD'] : []
tool_includes = include_directories('.')
tool_sources = files('main.cpp')

subdir('decode')
subdir('discover')
subdir('layout')
subdir('query')
subdir('run')

ibwire_exe = executable('ibwire', tool_sources,
  cpp_args: tool_args + '-DIBWIRE_VERSION="@0@"'.format(meson.project_version()),
  include_directories: tool_includes,
  dependencies: [tool_deps, cli11],
  install: true)

if meson.can_run_host_binaries()
  custom_target(output: 'ibwire.1', command: [ibwire_exe, '--manual'], capture: true,
    install: true, install_dir: get_option('mandir') / 'man1')
  custom_target(output: 'ibwire.bash', command: [ibwire_exe, '--completion'], capture: true,
    install: true, install_dir: get_option('datadir') / 'bash-completion/completions')
endif
