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

tap = find_program('./tap')
test_programs = {}
subdir('geometry')
subdir('source')
subdir('read')
subdir('compile')
subdir('query')
subdir('library')
subdir('doom')
subdir('quake')
subdir('light')
subdir('walk')
subdir('way')
subdir('solid')
subdir('inspect')
subdir('check')
subdir('fuzz')
subdir('cli')
subdir('compiled')
subdir('write')
subdir('viewer')
subdir('render')
subdir('release')
subdir('docs')

# The suite `quick` has every program but these, and must stay under a minute on two cores. In a
# whole run these start first, so that no core waits for one at the end.
slow_programs = [
  'doom/games',
  'check/shipped',
  'check/frames',
  'check/pictures',
  'quake/corpus',
  'quake/game',
  'render/exactness',
  'render/occlusion',
  'viewer/keys',
  'viewer/window',
  'viewer/reloads',
  'render/terrain',
  'cli/info',
  'viewer/loading',
  'viewer/walking',
  'compiled/same',
  'render/portability',
  'write/model',
  'cli/compiled',
  'cli/render',
  'render/terrain_pixels',
  'read/real_files',
  'library/memory',
  'walk/random',
  'way/path',
  'way/route',
  'write/svg',
  'cli/progress',
  'viewer/inspector',
  'viewer/report',
  'viewer/solids',
  'render/movers',
  'cli/limits',
]

seeders = []
foreach name, needs : test_programs
  program = executable(name.underscorify(), name + '_test.c', dependencies: [support, needs])
  test(
    name,
    tap,
    args: program,
    depends: cleave,
    protocol: 'tap',
    timeout: 900,
    suite: name in slow_programs ? 'slow' : 'quick',
    priority: name in slow_programs ? 1 : 0,
  )
  if name.startswith('read/') or name in ['check/doom', 'check/quake', 'cli/movers', 'doom/effects', 'doom/floors', 'doom/textures', 'doom/wad', 'walk/machines']
    seeders += executable(
      'seeds_' + name.underscorify(),
      name + '_test.c',
      dependencies: [support, needs, trial],
      link_whole: recorder,
      link_args: '-Wl,--wrap=read_source,--wrap=run_program',
      build_by_default: false,
    )
  endif
endforeach
alias_target('seeders', seeders)
