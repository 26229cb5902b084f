cli_sources = files(
  'arguments.c',
  'check.c',
  'compile.c',
  'export.c',
  'info.c',
  'list.c',
  'main.c',
  'output.c',
  'picture.c',
  'progress.c',
  'query.c',
  'world.c',
)
