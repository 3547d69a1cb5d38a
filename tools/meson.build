tool_deps = [compiled_dep, fmt]
tool_args = libibumad.found() ? ['-DIBWIRE_HAS_UMAD'] : []
tool_includes = include_directories('.')
tool_sources = []

subdir('decode')
subdir('discover')
subdir('encode')
subdir('layout')
subdir('query')
subdir('run')

# CLI11 runs once, and is slow to optimise. As a library, it also comes last, so that the linker
# takes its copies of common templates only where there is no other.
tool_main = static_library('main', 'main.cpp',
  cpp_args: tool_args + '-DIBWIRE_VERSION="@0@"'.format(meson.project_version()),
  include_directories: tool_includes,
  dependencies: [compiled_dep, fmt, cli11],
  override_options: is_optimised ? ['optimization=1'] : [])

ibwire_exe = executable('ibwire', tool_sources,
  cpp_args: tool_args,
  include_directories: tool_includes,
  dependencies: [tool_deps, declare_dependency(link_with: tool_main)],
  override_options: in_one_unit + at_most_o2,
  install: true)

if meson.can_run_host_binaries()
  custom_target(output: 'ibwire.1', command: [ibwire_exe, '--manual'], capture: true,
    install: true, install_dir: get_option('mandir') / 'man1')
  custom_target(output: 'ibwire.bash', command: [ibwire_exe, '--completion'], capture: true,
    install: true, install_dir: get_option('datadir') / 'bash-completion/completions')
endif
