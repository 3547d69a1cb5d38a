opa_route_example = executable('opa_route', 'route.cpp', dependencies: [ibwire_dep, threads])
