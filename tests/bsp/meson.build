test_programs += {'bsp/bodies': [], 'bsp/build': []}
test_programs += {'bsp/cells': [], 'bsp/carve': [], 'bsp/real_maps': [level]}
