# The textures are committed. To paint them again:
#   ninja -C build data/make_textures && build/data/make_textures data/textures
executable(
  'make_textures',
  'make_textures.c',
  build_by_default: false,
  c_args: strict_warnings,
  dependencies: [core, stb],
)
