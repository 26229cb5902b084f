project(
  'cleave',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'warning_level=3', 'optimization=2', 'debug=true'],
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

subdir('shaders')
subdir('src')

cleave = executable(
  'cleave',
  cli_sources,
  c_args: strict_warnings + [
    '-DCLEAVE_VERSION="@0@"'.format(meson.project_version()),
    '-DSHOWCASE_PATH="@0@"'.format(meson.project_source_root() / 'data/showcase.level.json'),
  ],
  dependencies: [viewer, jansson],
)

subdir('data')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
  subdir('bench')
endif
