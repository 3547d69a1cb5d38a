subdir('client')
subdir('fake')
subdir('opa')
subdir('umad')
