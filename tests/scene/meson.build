test_programs += {'scene/scene': []}
test_programs += {'scene/volume': []}
