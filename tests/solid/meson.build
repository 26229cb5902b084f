solids = declare_dependency(sources: files('solids.c'), dependencies: document)
test_programs += {'solid/boolean': [solids], 'solid/commands': [solids], 'solid/drawing': [solids]}
