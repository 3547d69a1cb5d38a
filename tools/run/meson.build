if libibumad.found()
  tool_sources += files('devices.cpp')
endif
