# A subproject is linked into its parent, and so installs nothing.
installs = not meson.is_subproject()

# libcleave: the core linked into one object, in which only the clv_ names stay global. So neither
# the shared nor the static library has a name that could clash with one of its user's. WebAssembly's
# tools cannot hide a name, so there the library is the core as it is.
library_parts = {'objects': core_archive.extract_all_objects(recursive: true)}
if host_machine.system() != 'emscripten'
  is_windows = host_machine.system() == 'windows'
  whole_core = custom_target(
    input: core_archive,
    output: 'whole_core.o',
    command: [
      cc.cmd_array(),
      ['-r', '-nostdlib', '-o', '@OUTPUT@'],
      is_windows ? [] : '-Wl,--force-group-allocation',
      ['-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive'],
    ],
  )
  library_parts = {
    'sources': custom_target(
      input: whole_core,
      output: 'cleave.o',
      command: [find_program('objcopy'), '--wildcard', '--keep-global-symbol=clv_*', '@INPUT@', '@OUTPUT@'],
    ),
  }
endif

static_cleave = static_library(
  'cleave',
  kwargs: library_parts,
  dependencies: core_needs,
  link_language: 'c',
  pic: true,
  install: installs,
)
cleave_dep = declare_dependency(link_with: static_cleave, include_directories: '../include')
meson.override_dependency('cleave', cleave_dep)
if not installs
  subdir_done()
endif

cleave_library = static_cleave
if host_machine.system() != 'emscripten'
  shared_cleave = shared_library(
    'cleave',
    kwargs: library_parts,
    dependencies: core_needs,
    link_language: 'c', # it has no sources, so Meson would take the C++ compiler and its OpenMP
    version: meson.project_version(),
    install: true,
  )
  cleave_library = shared_cleave
endif
install_subdir(
  '../include/cleave',
  install_dir: get_option('includedir'),
  exclude_files: with_program ? [] : 'io.h',
)
install_subdir('../docs', install_dir: get_option('datadir') / 'doc/cleave', strip_directory: true)
pkgconfig = import('pkgconfig')
pkgconfig.generate(
  cleave_library,
  name: 'Cleave',
  filebase: 'cleave',
  libraries_private: host_machine.system() == 'emscripten' ? [] : ['-lm', '-fopenmp'],
  description: 'BSP trees and convex cells of 3D polygons',
)
if not with_program
  subdir_done()
endif

# libcleave-io: the readers. They need the core's inner names, so they have a hidden copy of it, and
# the two libraries must be of one version.
shared_io = shared_library(
  'cleave-io',
  '../src/document/level_open.c',
  c_args: strict_warnings,
  dependencies: document,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'cleave-io.map',
  link_depends: 'cleave-io.map',
  version: meson.project_version(),
  install: true,
)
pkgconfig.generate(
  name: 'Cleave IO',
  filebase: 'cleave-io',
  libraries: ['-L${libdir}', '-lcleave-io'],
  requires: 'cleave = ' + meson.project_version(),
  description: 'Opens levels and meshes of many formats for Cleave',
)
