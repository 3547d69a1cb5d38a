if not libibumad.found()
  subdir_done()
endif

preload_folder = get_option('prefix') / get_option('libdir') / 'ibwire'
configure_file(input: 'folders.hpp.in', output: 'folders.hpp', configuration: {
  'program_folder': get_option('prefix') / get_option('bindir'),
  'preload_folder': preload_folder,
})

tool_sources += files('channel.cpp', 'child.cpp', 'devices.cpp', 'fake_stand_in.cpp', 'isolation.cpp',
  'loader.cpp', 'mad_layer.cpp', 'run.cpp', 'server.cpp', 'sim.cpp', 'stand_in.cpp', 'user_rmpp.cpp')
tool_deps += dependency('dl')

# They are loaded into others' programs, so they export only what they replace, and have no
# sanitizer. The exception is a TSan build, whose tests load them only into our own programs.
preload_options = get_option('b_sanitize') == 'thread' ? [] : ['b_sanitize=none']
preload_sources = {
  'recorder': ['preload/recorder.cpp'],
  'fabric': ['preload/fabric_devices.cpp', 'preload/fabric_guard.cpp', 'preload/fabric_ports.cpp'],
}
if meson.get_compiler('cpp').has_header('infiniband/verbs.h')
  preload_sources += {'verbs': ['preload/verbs.cpp']}
endif
preloads = []
foreach name, sources : preload_sources
  preloads += shared_module(name, sources, name_prefix: '',
    include_directories: tool_includes,
    dependencies: [ibwire_dep, libibumad, threads, dependency('dl')],
    link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'preload/exports.map',
    link_depends: 'preload/exports.map',
    override_options: preload_options,
    install: true, install_dir: get_option('libdir') / 'ibwire')
endforeach
