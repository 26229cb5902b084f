gl2ps = cc.find_library('gl2ps', has_headers: 'gl2ps.h', required: false)
if gl2ps.found()
  gl2ps = declare_dependency(
    sources: 'gl2ps.c',
    compile_args: '-DWITH_GL2PS',
    dependencies: [gl2ps, dependency('gl')],
  )
endif

executable(
  'bench',
  'main.c',
  'measure.c',
  'models.c',
  'report.c',
  'archives.c',
  'compile.c',
  'doom.c',
  'frames.c',
  'growth.c',
  'maps.c',
  'movers.c',
  'order.c',
  'pictures.c',
  'scaling.c',
  'terrain.c',
  'walls.c',
  'vectors.c',
  'worlds.c',
  build_by_default: false,
  dependencies: [support, level, render, writers, gl2ps],
)
