# Each benchmark() prints rows for bench/run, which describes their form.
bench_dep = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: [ibwire_dep, dependency('benchmark'), threads])

subdir('codec')
subdir('catalogue')
subdir('client')
subdir('fake')
subdir('run')
