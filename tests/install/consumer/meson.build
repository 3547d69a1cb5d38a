project('consumer', 'cpp', default_options: 'cpp_std=c++20')
executable('codec', 'codec.cpp', dependencies: dependency('ibwire'))
executable('umad', 'umad.cpp', dependencies: dependency('ibwire-umad'))
executable('compiled', 'compiled.cpp', 'ask.cpp', dependencies: dependency('ibwire-compiled'),
  build_by_default: false)
