test_programs += {'query/order': []}
test_programs += {'query/terrain': []}
test_programs += {'query/collision': []}
