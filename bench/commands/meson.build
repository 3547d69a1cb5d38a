benchmark('commands', python, args: files('commands.py'), env: bench_env,
  depends: [ibwire_exe, preloads], timeout: 600)
benchmark('operations', executable('operations_bench', 'operations.cpp', dependencies: bench_dep))

if libibumad.found() and get_option('tests').enabled()
  benchmark('counters', python, args: files('counters.py'), depends: [ibwire_exe, whole_tables],
    env: bench_env, timeout: 900)
endif
