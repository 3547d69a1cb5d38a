add_languages('c', native: false)
example = meson.project_source_root() / 'examples/fuzz'

# The mutators and the checks are not instrumented, so that only the code under test guides the
# fuzzer. They are linked whole, since libFuzzer's reference to a mutator is a weak one.
mutators = {
  'message': static_library('message_mutator', example / 'mutator.cpp', dependencies: compiled_dep),
  'sequence': static_library('sequence_mutator', 'sequence_mutator.cpp', dependencies: compiled_dep),
}
checks = static_library('checks', 'checks.cpp', dependencies: dependency('nlohmann_json'))
libfuzzer = declare_dependency(
  compile_args: '-fsanitize=fuzzer',
  link_args: '-fsanitize=fuzzer')

foreach name, mutator : {
  'records': 'message',
  'messages': 'message',
  'libibmad': 'message',
  'rmpp': 'sequence',
  'fake_sa': 'sequence',
  'client': 'sequence',
  'replay': 'sequence',
  'fake_sets': '',
  'captures': '',
  'hex': '',
  'topology': '',
  'typed': '',
  'conditions': '',
  'encoder': '',
}
  executable('fuzz_' + name, name + '.cpp',
    include_directories: '../tests',
    link_with: checks,
    link_whole: mutators.get(mutator, []),
    dependencies: [compiled_dep, libfuzzer, name == 'libibmad' ? dependency('libibmad') : []])
endforeach

executable('write_corpus', example / 'write_corpus.cpp', dependencies: compiled_dep)

parser = static_library('node_table', example / 'node_table.c', example / 'target.cpp',
  dependencies: libfuzzer)
executable('example_plain', link_whole: parser, dependencies: libfuzzer)
executable('example_kit', link_whole: [parser, mutators['message']], dependencies: libfuzzer)
