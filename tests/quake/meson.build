engine_level = declare_dependency(sources: 'engine_level.c')
level_checks = declare_dependency(sources: 'level_checks.c', dependencies: engine_level)
test_programs += {
  'quake/command': [document, level_checks],
  'quake/corpus': [document, level_checks],
  'quake/features': [document, level_checks],
  'quake/game': [document, engine_level],
}
