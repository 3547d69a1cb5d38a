trace_routes_example = executable('trace_routes', 'trace_routes.cpp',
  dependencies: header_only_dep, override_options: example_options)
