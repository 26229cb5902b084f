test_programs += {'doom/freedoom': [document], 'doom/wad': [document]}
test_programs += {
  'doom/effects': [document, dependency('libzip')],
  'doom/floors': [document, declare_dependency(sources: files('../walk/outing.c'))],
  'doom/textures': [document],
}

loaded_map = declare_dependency(sources: 'loaded_map.c', dependencies: dependency('zlib'))
test_programs += {
  'doom/nodes': [document, loaded_map],
  'doom/rebuild': [document],
  'doom/games': [document],
}
