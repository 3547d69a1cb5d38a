test('umad', executable('umad_test', 'umad_test.cpp', override_options: test_options,
  dependencies: [test_dep, libibumad.partial_dependency(compile_args: true)]), suite: 'unit')

umad_examples = get_option('examples').allowed() ? [list_devices] : []
test('devices', python, args: [files('devices_test.py'), umad_examples], env: test_env,
  depends: [ibwire_exe, preloads, whole_tables], suite: 'peers')

in_kernel = executable('in_kernel', 'in_kernel.cpp', dependencies: [test_dep, libibumad],
  override_options: test_options)
test('kernel', python, args: files('kernel_test.py'), env: test_env,
  depends: [ibwire_exe, in_kernel], suite: 'kernel', timeout: 300)

if get_option('examples').allowed()
  as_infiniband = shared_module('as_infiniband', 'as_infiniband.cpp', name_prefix: '',
    dependencies: [libibumad, dependency('dl')], override_options: ['b_sanitize=none'])
  sa_on_port = executable('sa_on_port', 'sa_on_port.cpp', dependencies: compiled_dep,
    override_options: test_options)
  test('kernel-agents', python, env: test_env, suite: 'kernel', timeout: 300,
    args: [files('agents_test.py'), as_infiniband, sa_on_port, agent_examples])
endif
