core_sources += files(
  'batch.c',
  'build.c',
  'edge_loops.c',
  'flatten.c',
  'partition.c',
  'splitter_textbook.c',
  'splitter_tuned.c',
  'tree.c',
  'validate.c',
)
