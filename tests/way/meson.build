way_places = declare_dependency(sources: files('places.c'), dependencies: document)
test_programs += {'way/path': [way_places], 'way/route': [way_places]}
