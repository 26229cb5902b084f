test_programs += {'source/scene': []}
test_programs += {'source/volume': []}
test_programs += {'source/names': [document, inspect]}
