if libibumad.found()
  list_devices = executable('list_devices', 'list_devices.cpp',
    dependencies: [example_dep, libibumad],
    override_options: example_options)
endif
