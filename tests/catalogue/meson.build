test('catalogue', executable('catalogue_test', 'layouts_test.cpp', 'meanings_test.cpp',
  dependencies: test_dep, override_options: test_options), suite: 'unit')

# OpenSM's headers include each other from inside <infiniband/>, and it has no pkg-config file.
libibmad = dependency('libibmad')
infiniband_headers = libibmad.get_variable('includedir') / 'infiniband'
libopensm = declare_dependency(
  compile_args: ['-isystem', infiniband_headers, '-DOSM_VENDOR_INTF_OPENIB'],
  dependencies: [cpp.find_library('opensm'), cpp.find_library('osmcomp')])

test('catalogue-libraries',
  executable('catalogue_libraries_test', 'constants_test.cpp', 'libibmad_test.cpp', 'opensm_test.cpp',
    dependencies: [test_dep, libibmad, libopensm], override_options: test_options),
  suite: 'peers')

test('layout', python, args: files('layout_test.py'), env: test_env, depends: ibwire_exe,
  suite: 'unit')
test('catalogue-masks', python, args: files('masks_test.py'), depends: ibwire_exe, suite: 'peers',
  env: test_env + {'PEER_INCLUDES': libibmad.get_variable('includedir')})
test('catalogue-wireshark', python, args: files('wireshark_test.py'), env: test_env,
  depends: ibwire_exe, suite: 'peers')
