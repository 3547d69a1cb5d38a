trace_routes_example = executable('trace_routes', 'trace_routes.cpp', dependencies: ibwire_dep)
