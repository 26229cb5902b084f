test_programs += {'bsp/bodies': [], 'bsp/build': []}
