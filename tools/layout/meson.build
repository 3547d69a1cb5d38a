tool_sources += files('layout.cpp')
