core_sources += files(
  'batch.c',
  'bodies.c',
  'build.c',
  'edge_loops.c',
  'flatten.c',
  'partition.c',
  'shells.c',
  'splitter_bodies.c',
  'splitter_textbook.c',
  'splitter_tuned.c',
  'tree.c',
  'validate.c',
)
