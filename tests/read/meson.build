foreach name : ['archive', 'assimp', 'files', 'level', 'obj', 'real_files', 'scanner', 'untidy']
  test_programs += {'read/' + name: formats}
endforeach
foreach name : ['3mf', 'dxf', 'geotiff', 'ifc', 'off', 'ply', 'stl']
  test_programs += {'read/' + name: formats}
endforeach
foreach name : ['bsp', 'corpus', 'dialect', 'map', 'roles', 'shader', 'wad']
  test_programs += {'read/quake_' + name: formats}
endforeach
foreach name : ['file', 'geometry', 'material']
  test_programs += {'read/gltf_' + name: formats}
endforeach
test_programs += {'read/heightmap': [formats, dependency('libpng')], 'read/terrain': formats}
test_programs += {'read/terrain_survey': formats, 'read/terrain_tiles': formats}
test_programs += {'read/quake_clip': [document], 'read/quake_room': [document]}
