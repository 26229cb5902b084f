compiled_needs = [core, glib, dependency('libxxhash', version: '>=0.8', include_type: 'system')]
compiled = declare_dependency(
  link_with: static_library(
    'compiled',
    'arrange.c',
    'chunk.c',
    'file.c',
    'group.c',
    'records.c',
    'save.c',
    'structure.c',
    'world.c',
    'world_query.c',
    c_args: strict_warnings,
    dependencies: compiled_needs,
  ),
  dependencies: compiled_needs,
)
