benchmark('codec', executable('codec_bench', 'fields.cpp',
  dependencies: [bench_dep, dependency('libibmad')]))
