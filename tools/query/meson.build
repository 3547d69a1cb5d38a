tool_sources += files('askable.cpp', 'counter_formats.cpp', 'counters.cpp', 'get.cpp', 'link.cpp',
  'mcast.cpp', 'nodes.cpp', 'opa.cpp', 'plan.cpp', 'results.cpp', 'sa.cpp')
