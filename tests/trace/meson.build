test('trace', executable('trace_test', 'agents_test.cpp', 'replay_test.cpp', 'trace_test.cpp',
  include_directories: tool_includes,
  dependencies: test_dep, override_options: test_options), suite: 'unit', timeout: 120)

test('trace-threads', executable('trace_threads_test', 'threads_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: ['unit', 'threads'], timeout: 120)

# It stands for others' programs, which have no sanitizer.
trace_agents = executable('agents', 'agents.cpp', dependencies: [libibumad, threads],
  override_options: test_options + ['b_sanitize=none'])
test('trace-commands', python, args: files('commands_test.py'), env: test_env,
  depends: [ibwire_exe, preloads, trace_agents], suite: 'unit', timeout: 180)
