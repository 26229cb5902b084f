inspect_needs = [core, glib]
inspect = declare_dependency(
  link_with: static_library(
    'inspect',
    'cuts.c',
    'describe.c',
    'nodes.c',
    'paint.c',
    'pick.c',
    'plan_sight.c',
    'provenance.c',
    'slice.c',
    'ways.c',
    c_args: strict_warnings,
    dependencies: inspect_needs,
  ),
  dependencies: inspect_needs,
)
