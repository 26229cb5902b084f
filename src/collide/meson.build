core_sources += files(
  'brushes.c',
  'cell_polygons.c',
  'cell_search.c',
  'collide.c',
  'level_queries.c',
  'movers.c',
  'plans.c',
  'polygons.c',
  'terrain.c',
)
