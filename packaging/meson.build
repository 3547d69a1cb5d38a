install_subdir('../include/ibwire', install_dir: get_option('includedir'),
  exclude_files: ['ib/.clang-format', 'nvidia/.clang-format',  'opa/.clang-format'])
install_subdir('../adapters/ibwire', install_dir: get_option('includedir'))

pkgconfig = import('pkgconfig')
pkgconfig.generate(name: 'ibwire',
  description: 'InfiniBand and Omni-Path management datagrams, in C++20',
  install_dir: get_option('datadir') / 'pkgconfig')
pkgconfig.generate(name: 'ibwire-umad',
  description: 'ibwire on real ports',
  requires: ['ibwire', 'libibumad'],
  install_dir: get_option('datadir') / 'pkgconfig')
if installs_compiled
  pkgconfig.generate(name: 'ibwire-compiled',
    description: 'ibwire, with the client, the adapters and the printers compiled once',
    extra_cflags: '-DIBWIRE_COMPILED',
    libraries: ['-L${libdir}', '-libwire-compiled', '-pthread'],
    requires: (libibumad.found() ? ['libibumad'] : []) + (decompresses ? ['libarchive', 'zlib'] : []))
endif

cmake_folder = get_option('datadir') / 'cmake/ibwire'
foreach name : ['ibwire-config.cmake', 'ibwire-config-version.cmake']
  configure_file(input: name + '.in', output: name, install_dir: cmake_folder, configuration: {
    'version': meson.project_version(),
    'cmake_folder': get_option('prefix') / cmake_folder,
    'include_folder': get_option('prefix') / get_option('includedir'),
    'library': get_option('prefix') / get_option('libdir') / 'libibwire-compiled.a',
    'library_needs': libibumad.found() ? 'ibwire::umad' : 'ibwire::ibwire',
    'library_links': decompresses ? '-pthread archive z' : '-pthread',
  })
endforeach
