tool_sources += files('get.cpp', 'link.cpp', 'mcast.cpp', 'names.cpp', 'opa.cpp', 'results.cpp', 'sa.cpp')
