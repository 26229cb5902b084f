test_programs += {'query/order': []}
