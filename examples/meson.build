if not installs
  subdir_done()
endif
executable(
  'sort_triangles',
  'sort_triangles.c',
  link_language: 'c',
  c_args: strict_warnings,
  dependencies: cleave_dep,
)

if with_program
  engine = executable(
    'engine',
    'engine.c',
    link_language: 'c',
    c_args: strict_warnings,
    include_directories: '../include',
    link_with: [shared_cleave, shared_io],
    dependencies: [dependency('glfw3'), dependency('gl'), cc.find_library('m')],
  )
endif
