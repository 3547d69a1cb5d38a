tool_sources += files('decode.cpp', 'filters.cpp', 'records.cpp', 'stats.cpp')
