benchmark('commands', python, args: files('commands.py'), env: bench_env,
  depends: [ibwire_exe, preloads], timeout: 600)
benchmark('operations', executable('operations_bench', 'operations.cpp', dependencies: bench_dep))
