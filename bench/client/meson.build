benchmark('client-in-memory', executable('client_in_memory', 'in_memory.cpp', dependencies: bench_dep))

client_queries = executable('client_queries', 'queries.cpp',
  dependencies: [bench_dep, libibumad, dependency('libibmad')])
lab = meson.project_source_root() / 'tests/lab'
two_thousand_hosts = custom_target(output: 'fat_tree.topo', capture: true,
  command: [find_program(lab / 'fat_tree.py'), '50', '4', '40'], build_by_default: true)
benchmark('client-queries', find_program(lab / 'with-fabric'), env: bench_env, timeout: 300,
  args: ['--node', 'node1', two_thousand_hosts, client_queries.full_path()], depends: client_queries)
