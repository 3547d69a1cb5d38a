benchmark('encode', python, args: files('encode.py'), depends: ibwire_exe, timeout: 900,
  env: bench_env + {'PYTHONPATH': bench_env['PYTHONPATH'] + ':' + meson.current_source_dir() / '../decode'})
