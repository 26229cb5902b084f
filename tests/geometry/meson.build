test_programs += {'geometry/polygon': []}
