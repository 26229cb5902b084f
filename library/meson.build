# libcleave: the core linked into one object, in which only the clv_ names stay global. So neither
# the shared nor the static library has a name that could clash with one of its user's.
whole_core = custom_target(
  input: core_archive,
  output: 'whole_core.o',
  command: [
    cc.cmd_array(),
    ['-r', '-nostdlib', '-Wl,--force-group-allocation', '-o', '@OUTPUT@'],
    ['-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive'],
  ],
)
public_core = custom_target(
  input: whole_core,
  output: 'cleave.o',
  command: [find_program('objcopy'), '--wildcard', '--keep-global-symbol=clv_*', '@INPUT@', '@OUTPUT@'],
)

# A subproject is linked into its parent, and so installs nothing.
installs = not meson.is_subproject()
static_cleave = static_library(
  'cleave',
  public_core,
  dependencies: core_needs,
  pic: true,
  install: installs,
)
cleave_dep = declare_dependency(link_with: static_cleave, include_directories: '../include')
meson.override_dependency('cleave', cleave_dep)

if installs
  shared_cleave = shared_library(
    'cleave',
    public_core,
    dependencies: core_needs,
    version: meson.project_version(),
    install: true,
  )
  install_subdir('../include/cleave', install_dir: get_option('includedir'))
  install_subdir('../docs', install_dir: get_option('datadir') / 'doc/cleave', strip_directory: true)
  import('pkgconfig').generate(
    shared_cleave,
    name: 'Cleave',
    filebase: 'cleave',
    libraries_private: ['-lm', '-fopenmp'],
    description: 'BSP trees and convex cells of 3D polygons',
  )

  executable(
    'sort_triangles',
    '../examples/sort_triangles.c',
    c_args: strict_warnings,
    dependencies: cleave_dep,
  )
endif
