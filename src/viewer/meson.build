embedded_font = custom_target(
  input: get_option('font'),
  output: 'font.c',
  command: [xxd, '-i', '-n', 'font_ttf', '@INPUT@', '@OUTPUT@'],
)

viewer_needs = [level, render, writers, dependency('glfw3')]
viewer = declare_dependency(
  link_with: static_library(
    'viewer',
    'help.c',
    'hud.c',
    'keys.c',
    'loading.c',
    'maps.c',
    'navigation.c',
    'shown.c',
    'task.c',
    'text.c',
    'view_options.c',
    'watch.c',
    'window.c',
    embedded_font,
    c_args: strict_warnings,
    dependencies: viewer_needs,
  ),
  dependencies: viewer_needs,
)
