# libopamgt has no pkg-config file, and its headers stop at a missing one without the definition.
opamgt_headers = libibmad.get_variable('includedir') / 'opamgt'
libopamgt = declare_dependency(
  compile_args: ['-isystem', opamgt_headers, '-DIB_STACK_OPENIB'],
  dependencies: cpp.find_library('opamgt'))

opa_library_test = executable('opa_library_test', 'library_test.cpp',
  dependencies: [test_dep, libopamgt], override_options: test_options)
test('opa-library', opa_library_test, args: '--test-suite-exclude=opa-fm', suite: 'peers')

test('opa-pa-library', executable('opa_pa_library_test', 'pa_library_test.cpp',
  dependencies: [test_dep, libopamgt], override_options: test_options), suite: 'peers')

test('opa-pma-calls', executable('opa_pma_calls_test', 'pma_calls_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit')

pa_in_band = executable('pa_in_band', 'pa_in_band.cpp',
  dependencies: [test_dep, libopamgt], override_options: test_options)

foreach name : ['pma', 'real_pa', 'perf_wireshark']
  test('opa-' + name.replace('_', '-'), python, args: files(name + '_test.py'), env: test_env,
    depends: [ibwire_exe, preloads, pa_in_band], suite: 'peers', timeout: 300)
endforeach

test('opa', executable('opa_test', 'opa_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit')

if get_option('examples').allowed()
  foreach name, example : opa_examples
    test('opa-example-' + name, example, suite: 'unit')
  endforeach
endif

test('opa-long-lids', python, args: files('long_lids_test.py'), env: test_env,
  depends: ibwire_exe, suite: 'unit')

stocked_sa = executable('stocked_sa', 'stocked_sa.cpp', include_directories: test_includes,
  dependencies: compiled_dep, override_options: test_options)

opa_suites = {'Command': 'unit', 'Peers': 'peers'}
if samples != ''
  opa_suites += {'Samples': 'samples'}
endif
foreach cases, suite : opa_suites
  test('opa-' + cases.to_lower(), python, args: [files('programs_test.py'), cases], env: test_env,
    depends: [ibwire_exe, stocked_sa], suite: suite, timeout: 120)
endforeach

if libibumad.found()
  opa_differential = executable('opa_differential', 'differential.cpp',
    include_directories: test_includes, dependencies: compiled_dep,
    override_options: test_options)
  test('opa-real-sa', python, args: files('real_sa_test.py'), env: test_env,
    depends: [ibwire_exe, preloads, opa_library_test, opa_differential], suite: 'peers',
    timeout: 600)
endif
