project(
  'cleave',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: [
    'c_std=c11',
    'warning_level=3',
    'optimization=2',
    'debug=true',
    'pkgconfig.relocatable=true',
  ],
)

cc = meson.get_compiler('c')

# Fused multiply-adds round differently, and a tree must not depend on the processor.
add_project_arguments('-ffp-contract=off', '-fno-math-errno', '-D_DEFAULT_SOURCE', language: 'c')

strict_warnings = cc.get_supported_arguments(
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)

with_program = get_option('program').disable_auto_if(meson.is_subproject()).allowed()
if with_program
  subdir('shaders')
endif
subdir('src')
subdir('library')
if not with_program
  subdir_done()
endif

# The program finds its data from its own place, so that an installation can be moved.
data_folder = get_option('datadir') / 'cleave'
data_from_program = data_folder
foreach _ : get_option('bindir').split('/')
  data_from_program = '..' / data_from_program
endforeach
if get_option('bindir').startswith('/')
  data_from_program = get_option('prefix') / data_folder
endif

cleave = executable(
  'cleave',
  cli_sources,
  c_args: strict_warnings + [
    '-DCLEAVE_VERSION="@0@"'.format(meson.project_version()),
    '-DINSTALLED_DATA="@0@"'.format(data_from_program),
    '-DSOURCE_DATA="@0@"'.format(meson.project_source_root() / 'data'),
  ],
  dependencies: [viewer, jansson],
  install: true,
)

subdir('data')
subdir('man')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
  subdir('bench')
endif
