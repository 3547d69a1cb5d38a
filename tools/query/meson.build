tool_sources += files('get.cpp', 'link.cpp', 'mcast.cpp', 'names.cpp', 'results.cpp', 'sa.cpp')
