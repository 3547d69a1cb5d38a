# It needs the tests' harness for OpenSM.
if get_option('tests').enabled()
  benchmark('recording', python, args: files('recording.py'), env: bench_env,
    depends: [ibwire_exe, preloads, whole_tables], timeout: 300)
  benchmark('simulator', python, args: files('simulator.py'), env: bench_env,
    depends: [ibwire_exe, preloads, whole_tables], timeout: 1200)
  benchmark('opa-fm', python, args: files('omni_path.py'), env: bench_env,
    depends: [ibwire_exe, preloads], timeout: 300)
endif
