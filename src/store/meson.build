core_sources += files(
  'chunk.c',
  'contents.c',
  'file.c',
  'group.c',
  'load.c',
  'load_level.c',
  'records.c',
  'save.c',
  'save_level.c',
  'structure.c',
  'version1.c',
)
