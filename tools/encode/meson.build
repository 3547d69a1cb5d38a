tool_sources += files('encode.cpp')
