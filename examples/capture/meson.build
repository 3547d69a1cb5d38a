count_errors_example = executable('count_errors', 'count_errors.cpp',
  dependencies: header_only_dep, override_options: example_options)
