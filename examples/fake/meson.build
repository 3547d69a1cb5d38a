fake_example = executable('slow_links', 'slow_links.cpp', dependencies: ibwire_dep)
