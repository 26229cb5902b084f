core_sources += files(
  'arena.c',
  'arguments.c',
  'array.c',
  'error.c',
  'heap.c',
  'index_table.c',
  'progress.c',
  'reserve.c',
  'version.c',
)
