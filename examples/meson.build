# The examples are header-only, which is slow to compile. So the tests' build optimises only the
# fake's, and links the compiled library wherever another example includes the same code.
example_options = get_option('tests').enabled() ? ['optimization=0'] : []
example_dep = get_option('tests').enabled() ? compiled_dep : ibwire_dep
# One header-only build is enough, and a sanitized one takes the longest.
header_only_dep = get_option('b_sanitize') == 'none' ? ibwire_dep : example_dep

subdir('client')
subdir('agent')
subdir('fake')
subdir('fabric')
subdir('opa')
subdir('umad')
subdir('capture')
subdir('vendor')
