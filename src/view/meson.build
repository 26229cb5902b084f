core_sources += files(
  'camera.c',
  'clearance.c',
  'coplanar.c',
  'facings.c',
  'frame_bsp.c',
  'insertion.c',
  'linear_order.c',
  'moving_fragments.c',
  'occlusion.c',
  'order.c',
  'slots.c',
  'terrain_lod.c',
)
