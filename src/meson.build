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
core_archive = static_library(
  'core',
  core_sources,
  c_args: strict_warnings + ['-fno-semantic-interposition'],
  dependencies: core_needs,
  include_directories: includes,
  pic: true,
  # Whatever a parent project has set. libcleave is made from the objects' machine code.
  override_options: ['c_std=c11', 'b_lto=false', 'unity=off'],
)
core = declare_dependency(
  link_with: core_archive,
  dependencies: core_needs,
  include_directories: includes,
)

if not with_program
  subdir_done()
endif

glib = dependency('glib-2.0', include_type: 'system')
jansson = dependency('jansson', include_type: 'system')
stb = dependency('stb', include_type: 'system')

subdir('compiled')
subdir('read')
subdir('level')
subdir('write')
subdir('inspect')
subdir('render')
subdir('viewer')
subdir('cli')
