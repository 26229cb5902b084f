test_programs += {'compile/bodies': [], 'compile/build': []}
test_programs += {'compile/cells': [], 'compile/csg': [], 'compile/real_maps': [document]}
test_programs += {'compile/combined': [document]}
test_programs += {'compile/degenerate': [], 'compile/enclosure': []}
test_programs += {'compile/pvs': [document]}
