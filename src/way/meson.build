core_sources += files(
  'floors.c',
  'follow.c',
  'graph.c',
  'landmarks.c',
  'links.c',
  'pathfinder.c',
  'router.c',
  'taut.c',
)
