writers_needs = [core, glib, dependency('libpng', include_type: 'system')]
writers = declare_dependency(
  link_with: static_library(
    'writers',
    'file.c',
    'pieces.c',
    'png.c',
    'pointfile.c',
    c_args: strict_warnings,
    dependencies: writers_needs,
  ),
  dependencies: writers_needs,
)
