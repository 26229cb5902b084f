test_programs += {'geometry/polygon': []}
test_programs += {'geometry/exact': [dependency('gmp')]}
