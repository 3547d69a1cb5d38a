benchmark('client-in-memory', executable('client_in_memory', 'in_memory.cpp', dependencies: bench_dep))

client_queries = executable('client_queries', 'queries.cpp',
  dependencies: [bench_dep, libibumad, dependency('libibmad')])
benchmark('client-queries', find_program('python3'), args: [files('queries.py'), client_queries],
  env: bench_env + {'PYTHONPATH': '@0@/bench:@0@/tests'.format(meson.project_source_root())},
  timeout: 300)
