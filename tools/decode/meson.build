tool_sources += files('decode.cpp', 'filters.cpp', 'records.cpp', 'selection.cpp', 'stats.cpp')
