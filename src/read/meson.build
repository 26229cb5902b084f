reader_needs = [core, glib, jansson, stb, dependency('assimp', include_type: 'system')]
readers = declare_dependency(
  link_with: static_library(
    'readers',
    'files.c',
    'read.c',
    'scanner.c',
    'textures.c',
    'assimp/import.c',
    'assimp/materials.c',
    'assimp/meshes.c',
    'level/fields.c',
    'level/include.c',
    'level/level.c',
    'level/materials.c',
    'level/objects.c',
    'obj/build.c',
    'obj/mtl.c',
    'obj/parse.c',
    c_args: strict_warnings,
    dependencies: reader_needs,
  ),
  dependencies: reader_needs,
)
