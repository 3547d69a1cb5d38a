# It is loaded into Debian's programs, which have no sanitizer runtime.
whole_tables = shared_module('whole_tables', 'whole_tables.cpp', name_prefix: '',
  dependencies: [ibwire_dep, libibumad, dependency('dl')],
  override_options: ['b_sanitize=none'])
with_fabric = find_program('with-fabric')

test('lab', python, args: files('fabric_test.py'), env: test_env, depends: whole_tables,
  suite: 'peers', timeout: 120)
