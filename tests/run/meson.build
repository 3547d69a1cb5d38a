probe = executable('probe', 'probe.cpp', 'probe_transfers.cpp',
  dependencies: [test_dep, libibumad], override_options: test_options)

foreach topic : ['diags', 'fake', 'process', 'sim', 'trace']
  test('run_' + topic, python, args: files(topic + '_test.py'), env: test_env,
    depends: [ibwire_exe, preloads, probe, whole_tables], suite: ['peers', 'run'], timeout: 180)
endforeach

test('run_opensm', python, args: files('opensm_test.py'), env: test_env,
  depends: [ibwire_exe, preloads, whole_tables], suite: ['peers', 'run'], timeout: 300)

if samples != ''
  test('run_engines', python, args: [files('engines_test.py'), 'Samples'], env: test_env,
    depends: [ibwire_exe, preloads, whole_tables], suite: 'samples', timeout: 300)
endif

foreach cases, suites : {'Small': ['peers', 'run'], 'Large': ['peers', 'run']} + (
    samples != '' ? {'Samples': 'samples'} : {})
  test('run_opa_fm_' + cases.to_lower(), python, args: [files('opa_fm_test.py'), cases],
    env: test_env, depends: [ibwire_exe, preloads], suite: suites, timeout: 300)
endforeach

# TSan's symbolizer would inherit the instrumented preloads, and die before the report is out.
test('run_threads', ibwire_exe, depends: preloads, suite: ['run', 'threads'],
  env: {'TSAN_OPTIONS': 'symbolize=0'},
  args: ['run', '--fake', files('../../examples/cluster.topo'), '--force', '--record',
    'threads.pcapng', '--', probe, '--test-case=threads*'])

test('run_kernel', python, args: files('kernel_test.py'), env: test_env,
  depends: [ibwire_exe, preloads, executable('opens', 'opens.cpp')], suite: 'kernel', timeout: 300)
