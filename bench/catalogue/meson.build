benchmark('opa-table', executable('opa_table', 'opa_table.cpp', dependencies: bench_dep))

# The last word of the compiler's command is the compiler itself, without any cache.
benchmark('compile-time', find_program('python3'), env: bench_env, timeout: 600,
  args: [files('compile_time.py'), '--compiler', cpp.cmd_array()[-1]])
