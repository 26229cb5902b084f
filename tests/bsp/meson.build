test_programs += {'bsp/build': []}
