lazy_libraries += {'libEGL': dependency('egl')}
platform_needs = [core, glib, dependency('dl'), lazy_libraries['libEGL']]
if get_option('b_sanitize') != 'none'
  # A sanitizer looks for C++'s `throw` when the program starts, and assimp throws.
  platform_needs += declare_dependency(
    link_args: '-Wl,--push-state,--no-as-needed,-l:libstdc++.so.6,--pop-state',
  )
endif
platform = declare_dependency(
  link_with: static_library(
    'platform',
    'child_process.c',
    'egl_context.c',
    'interrupts.c',
    'lazy_library.c',
    'memory.c',
    'process.c',
    'software_gl.c',
    'watch.c',
    'wayland_frames.c',
    c_args: strict_warnings + [
      '-DINSTALLED_MODULES="@0@"'.format(prefix_from_program / module_folder),
    ],
    dependencies: platform_needs,
  ),
  dependencies: platform_needs,
)
