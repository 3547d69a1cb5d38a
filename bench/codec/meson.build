# A loop of one nanosecond gains or loses a third by its place in a cache line.
benchmark('codec', executable('codec_bench', 'fields.cpp', cpp_args: '-falign-loops=64',
  dependencies: [bench_dep, dependency('libibmad')]))
