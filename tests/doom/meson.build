test_programs += {'doom/freedoom': [level]}
