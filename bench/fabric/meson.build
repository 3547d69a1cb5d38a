if libibumad.found() and get_option('tests').enabled()
  benchmark('discovery', python, args: files('discovery.py'), depends: [ibwire_exe, whole_tables],
    env: bench_env, timeout: 600)
endif
