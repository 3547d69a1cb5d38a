# Each benchmark() prints rows for bench/run, which describes their form.
bench_dep = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: [compiled_dep, dependency('benchmark'), threads])

bench_env = {
  'IBWIRE': ibwire_exe.full_path(),
  'IBWIRE_BUILD': meson.project_build_root(),
  'IBWIRE_SAMPLES': get_option('samples'),
  'PYTHONPATH': '@0@/bench:@0@/tests'.format(meson.project_source_root()),
  'PYTHONDONTWRITEBYTECODE': '1',
}

subdir('codec')
subdir('decode')
subdir('catalogue')
subdir('client')
subdir('fake')
subdir('fabric')
subdir('preload')
subdir('commands')
