install_subdir(
  meson.current_source_dir(),
  install_dir: data_folder,
  strip_directory: true,
  exclude_files: ['make_textures.c', 'make_valley.c', 'meson.build'],
)

# What these make is committed. To make it again:
#   ninja -C build data/make_textures data/make_valley
#   build/data/make_textures data/textures
#   build/data/make_valley > data/valley-ground.level.json
foreach name : ['make_textures', 'make_valley']
  executable(
    name,
    name + '.c',
    build_by_default: false,
    c_args: strict_warnings,
    dependencies: [core, stb],
  )
endforeach
