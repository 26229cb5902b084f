# The header is not tested for, because Meson would remember its absence when it configures again.
gl2ps = cc.find_library('gl2ps', required: false)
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
  'booleans.c',
  'cells.c',
  'check.c',
  'chunks.c',
  'colliders.c',
  'compile.c',
  'doom.c',
  'frames.c',
  'growth.c',
  'maps.c',
  'movers.c',
  'nodes.c',
  'occlusion.c',
  'openarena.c',
  'order.c',
  'pictures.c',
  'quake.c',
  'scaling.c',
  'start.c',
  'terrain.c',
  'vectors.c',
  'ways.c',
  'worlds.c',
  build_by_default: false,
  dependencies: [support, viewer, gl2ps, engine_level, solids],
)
