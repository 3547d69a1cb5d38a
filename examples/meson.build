# The examples are header-only. To keep the tests' build short, it optimises only the fake's.
example_options = get_option('tests').enabled() ? ['optimization=0'] : []

subdir('client')
subdir('agent')
subdir('fake')
subdir('fabric')
subdir('opa')
subdir('umad')
subdir('capture')
subdir('vendor')
