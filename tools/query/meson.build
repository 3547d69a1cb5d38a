tool_sources += files('askable.cpp', 'get.cpp', 'link.cpp', 'mcast.cpp', 'opa.cpp', 'results.cpp',
  'sa.cpp')
