solids = declare_dependency(sources: files('solids.c'), dependencies: document)
foreach name : ['boolean', 'brushes', 'colliders', 'commands', 'drawing']
  test_programs += {'solid/' + name: [solids]}
endforeach
