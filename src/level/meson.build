core_sources += files(
  'band.c',
  'cells.c',
  'cells_validate.c',
  'interpolate.c',
  'level.c',
  'plan_faces.c',
  'plan_storeys.c',
  'plan_volume.c',
  'portals.c',
  'scene.c',
  'tree.c',
  'tree_validate.c',
)
