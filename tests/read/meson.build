foreach name : ['archive', 'assimp', 'files', 'level', 'obj', 'real_files', 'scanner', 'untidy']
  test_programs += {'read/' + name: readers}
endforeach
foreach name : ['bsp', 'corpus', 'map', 'roles', 'shader', 'wad']
  test_programs += {'read/quake_' + name: readers}
endforeach
test_programs += {'read/heightmap': [readers, dependency('libpng')], 'read/terrain': readers}
test_programs += {'read/quake_room': [level]}
