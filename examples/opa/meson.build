opa_examples = {}
foreach name : ['nodes', 'route']
  opa_examples += {name: executable('opa_' + name, name + '.cpp',
    dependencies: [example_dep, threads],
    override_options: example_options)}
endforeach
