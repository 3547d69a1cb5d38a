if libibumad.found()
  # ibsim's preload comes before any sanitizer's runtime, which then refuses to start.
  differential = executable('differential', 'differential.cpp', dependencies: [ibwire_dep, libibumad],
    override_options: test_options + ['b_sanitize=none'])
  test('fake-opensm', python, args: files('opensm_test.py'), env: test_env,
    depends: [differential, whole_tables], suite: 'peers', timeout: 300)
endif
