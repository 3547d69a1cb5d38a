decode_library_bench = executable('library_bench', 'library.cpp',
  dependencies: [bench_dep, dependency('libpcap')])

foreach name : ['headline', 'corners', 'features', 'encode', 'omni_path']
  benchmark('decode-' + name, python, args: files(name + '.py'), env: bench_env,
    depends: [ibwire_exe, decode_library_bench, preloads], timeout: 1800)
endforeach
