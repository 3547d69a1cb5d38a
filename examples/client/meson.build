own_transport_example = executable('own_transport', 'own_transport.cpp', dependencies: example_dep,
  override_options: example_options)

umad_client_examples = []
if libibumad.found()
  foreach name : ['multicast', 'counters']
    umad_client_examples += executable(name, name + '.cpp', dependencies: [header_only_dep, libibumad],
      override_options: example_options)
  endforeach
endif
