test_programs += {'scene/scene': []}
