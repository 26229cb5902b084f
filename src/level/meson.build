level_needs = [readers]
level = declare_dependency(
  link_with: static_library(
    'level',
    'level.c',
    'stored.c',
    c_args: strict_warnings,
    dependencies: level_needs,
  ),
  dependencies: level_needs,
)
