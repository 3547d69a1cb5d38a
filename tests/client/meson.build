test('client', executable('client_test', 'client_test.cpp', 'agent_on_fake_test.cpp', 'agent_test.cpp', 'callbacks_test.cpp',
  'dead_nodes_test.cpp', 'own_reply_test.cpp', 'property_test.cpp', 'fields_test.cpp', 'statistics_test.cpp',
  dependencies: test_dep, override_options: test_options),
  suite: 'unit', timeout: 120)

# Only clang has lifetimebound.
if cpp.get_id() == 'clang'
  test('borrowing', python, suite: 'unit', timeout: 120,
    args: [files('borrowing_test.py'), meson.project_source_root(), cpp.cmd_array()])
endif

client_suite = executable('client_suite', 'suite_test.cpp',
  dependencies: [test_dep, libibumad], override_options: test_options)

test('query-commands', python, args: [files('commands_test.py'), 'Commands'], env: test_env,
  depends: [ibwire_exe, client_suite], suite: 'unit', timeout: 120)
if samples != ''
  test('replay-samples', python, args: [files('commands_test.py'), 'Samples'], env: test_env,
    depends: ibwire_exe, suite: 'samples')
endif

opensm_cases = {
  'client-opensm': ['Tables', 'Commands', 'Suite'],
  'client-2000-nodes': ['TablesOf2000Nodes'],
}
opensm_programs = [ibwire_exe, preloads, whole_tables, client_suite]
if get_option('examples').allowed()
  test('ping-example', python, args: [files('ping_test.py'), agent_examples[0]], env: test_env,
    depends: [ibwire_exe, preloads], suite: 'peers')
  test('own-transport-example', own_transport_example, suite: 'unit')
  opensm_cases += {'client-examples': ['Examples']}
  opensm_programs += umad_client_examples
endif
foreach name, cases : opensm_cases
  test(name, python, args: [files('opensm_test.py'), cases], env: test_env,
    depends: opensm_programs, suite: 'peers', timeout: 600)
endforeach
