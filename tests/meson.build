# Each folder's meson.build adds its programs to `test_programs`, as name: dependencies.
support_needs = [core, glib, jansson, stb, cmocka]
support = declare_dependency(
  link_with: static_library(
    'support',
    'support/brushwork.c',
    'support/brute_force.c',
    'support/display.c',
    'support/files.c',
    'support/landscapes.c',
    'support/movers.c',
    'support/program.c',
    'support/samples.c',
    'support/scenes.c',
    c_args: [
      '-DSOURCE_DIR="@0@"'.format(meson.project_source_root()),
      '-DPROGRAM_PATH="@0@"'.format(cleave.full_path()),
    ],
    dependencies: support_needs,
  ),
  dependencies: support_needs,
  include_directories: '.',
)

test_programs = {}
subdir('geometry')
subdir('scene')
subdir('read')
subdir('bsp')
subdir('query')
subdir('library')
subdir('doom')
subdir('walk')
subdir('cli')
subdir('compiled')
subdir('write')
subdir('viewer')
subdir('render')

tap = find_program('./tap')
foreach name, needs : test_programs
  test(
    name,
    tap,
    args: executable(name.underscorify(), name + '_test.c', dependencies: [support, needs]),
    depends: cleave,
    protocol: 'tap',
    timeout: 900,
  )
endforeach
