# Each folder's meson.build adds its programs to `test_programs`, as name: dependencies.
support = declare_dependency(
  link_with: static_library(
    'support',
    'support/brute_force.c',
    'support/files.c',
    'support/scenes.c',
    c_args: '-DSOURCE_DIR="@0@"'.format(meson.project_source_root()),
    dependencies: [core, glib, dependency('cmocka')],
  ),
  dependencies: [core, glib, dependency('cmocka')],
  include_directories: '.',
)

test_programs = {}
subdir('geometry')
subdir('scene')
subdir('read')
subdir('bsp')
subdir('query')

foreach name, needs : test_programs
  test(
    name,
    executable(name.underscorify(), name + '_test.c', dependencies: [support, needs]),
    env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'},
    protocol: 'tap',
    timeout: 900,
  )
endforeach
