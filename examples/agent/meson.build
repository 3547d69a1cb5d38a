agent_examples = []
if libibumad.found()
  foreach name : ['ping_server', 'path_cache']
    agent_examples += executable(name, name + '.cpp', dependencies: [header_only_dep, libibumad],
      override_options: example_options)
  endforeach
endif
