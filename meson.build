project(
  'cleave',
  'c',
  version: '0.2.0',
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

# The program finds its data and its modules from its own place, so that an installation can be moved.
data_folder = get_option('datadir') / 'cleave'
module_folder = get_option('libdir') / 'cleave'
prefix_from_program = '.'
foreach _ : get_option('bindir').split('/')
  prefix_from_program = '..' / prefix_from_program
endforeach
if get_option('bindir').startswith('/')
  prefix_from_program = get_option('prefix')
endif

with_program = get_option('program').disable_auto_if(meson.is_subproject() or meson.is_cross_build()).allowed()
if with_program
  subdir('shaders')
endif
subdir('src')
subdir('library')
subdir('examples')
subdir('tests/portable')
if not with_program
  subdir_done()
endif

cleave = executable(
  'cleave',
  cli_sources,
  c_args: strict_warnings + [
    '-DINSTALLED_DATA="@0@"'.format(prefix_from_program / data_folder),
    '-DSOURCE_DATA="@0@"'.format(meson.project_source_root() / 'data'),
  ],
  dependencies: [viewer, jansson],
  install: true,
)

# Under this name the program takes ZDBSP's options.
custom_target(
  output: 'cleave-zdbsp',
  command: ['ln', '-sf', 'cleave', '@OUTPUT@'],
  depends: cleave,
  build_by_default: true,
)
install_symlink('cleave-zdbsp', pointing_to: 'cleave', install_dir: get_option('bindir'))

subdir('data')
subdir('man')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
  subdir('bench')
endif
