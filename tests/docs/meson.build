test_programs += {'docs/manual': []}
