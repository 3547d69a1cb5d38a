if libibumad.found() and get_option('tests').enabled()
  fake_queries = executable('queries', 'queries.cpp', dependencies: [compiled_dep, libibumad])
  benchmark('fake', python, args: [files('fake_bench.py'), fake_queries],
    depends: [ibwire_exe, whole_tables],
    env: bench_env + {'PYTHONPATH': bench_env['PYTHONPATH'] + ':' + test_env['PYTHONPATH']},
    timeout: 600)
endif
