test_programs += {'query/order': []}
test_programs += {'query/terrain': []}
