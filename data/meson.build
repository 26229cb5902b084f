install_subdir(
  meson.current_source_dir(),
  install_dir: data_folder,
  strip_directory: true,
  exclude_files: ['make_textures.c', 'make_valley.c', 'make_volume.c', 'meson.build'],
)

# What these make is committed. To make it again:
#   ninja -C build data/make_textures data/make_valley data/make_volume
#   build/data/make_textures data/textures
#   build/data/make_valley > data/valley-ground.level.json
#   build/data/make_volume > data/gyroid.raw
foreach name : ['make_textures', 'make_valley', 'make_volume']
  executable(
    name,
    name + '.c',
    build_by_default: false,
    c_args: strict_warnings,
    dependencies: [core, stb],
  )
endforeach
