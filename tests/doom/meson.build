test_programs += {'doom/freedoom': [level], 'doom/wad': [level]}
