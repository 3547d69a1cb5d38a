probe = executable('probe', 'probe.cpp', dependencies: [test_dep, libibumad],
  override_options: test_options)

foreach topic : ['fake', 'process', 'trace']
  test('run_' + topic, python, args: files(topic + '_test.py'), env: test_env,
    depends: [ibwire_exe, preloads, probe, whole_tables], suite: 'peers', timeout: 180)
endforeach
