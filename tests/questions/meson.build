every_record = executable('every_record', 'every_record.cpp', dependencies: compiled_dep,
  override_options: test_options)

test('conditions', executable('conditions_test', 'conditions_test.cpp', dependencies: test_dep,
  override_options: test_options), suite: 'unit')

questions_env = test_env + {'IBWIRE_EVERY_RECORD': every_record.full_path()}
foreach name, suite : {'where': 'unit', 'columns': 'unit', 'names': 'unit', 'cut': 'peers',
                     'encode': 'peers'}
  test(name, python, args: files(name + '_test.py'), env: questions_env,
    depends: [ibwire_exe, every_record], suite: suite, timeout: 300)
endforeach

# With the samples' folder, it takes those as well as a sweep.
test('random-conditions', python, args: files('random_conditions_test.py'), env: questions_env,
  depends: [ibwire_exe, every_record, preloads, whole_tables], suite: 'peers', timeout: 600)

if samples != ''
  test('sample-round-trips', python, args: files('samples_test.py'), env: questions_env,
    depends: ibwire_exe, suite: 'samples', timeout: 300)
endif
