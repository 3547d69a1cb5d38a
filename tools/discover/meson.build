tool_sources += files('discover.cpp')
