core_sources += files(
  'body.c',
  'clip_brushes.c',
  'machines.c',
  'moving_sectors.c',
  'obeying.c',
  'spawn.c',
  'stride.c',
  'triggers.c',
  'walk_world.c',
  'walker.c',
)
