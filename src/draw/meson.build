core_sources += files(
  'drawer.c',
  'drawer_frame.c',
  'frame_builder.c',
  'lists.c',
  'mesh.c',
  'terrain_colors.c',
  'terrain_triangles.c',
)
