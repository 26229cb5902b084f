includes = include_directories('.', '../include')

# The core needs only the C library, libm and OpenMP.
core_sources = []
subdir('base')
subdir('geometry')
subdir('scene')
subdir('bsp')
subdir('query')
subdir('walk')
core_needs = [cc.find_library('m'), dependency('openmp')]
core = declare_dependency(
  link_with: static_library(
    'cleave',
    core_sources,
    c_args: strict_warnings,
    dependencies: core_needs,
    include_directories: includes,
  ),
  dependencies: core_needs,
  include_directories: includes,
)

glib = dependency('glib-2.0', include_type: 'system')
jansson = dependency('jansson', include_type: 'system')
stb = dependency('stb', include_type: 'system')

subdir('read')
subdir('level')
subdir('write')
subdir('inspect')
subdir('render')
subdir('viewer')
subdir('cli')
