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
subdir('inspect')
subdir('fuzz')
subdir('cli')
subdir('compiled')
subdir('write')
subdir('viewer')
subdir('render')

tap = find_program('./tap')
seeders = []
foreach name, needs : test_programs
  program = executable(name.underscorify(), name + '_test.c', dependencies: [support, needs])
  test(name, tap, args: program, depends: cleave, protocol: 'tap', timeout: 900)
  if name.startswith('read/') or name in ['cli/movers', 'doom/wad', 'walk/machines']
    seeders += executable(
      'seeds_' + name.underscorify(),
      name + '_test.c',
      dependencies: [support, needs, trial],
      link_whole: recorder,
      link_args: '-Wl,--wrap=read_scene,--wrap=run_program',
      build_by_default: false,
    )
  endif
endforeach
alias_target('seeders', seeders)
