executable(
  'bench',
  'main.c',
  'measure.c',
  'models.c',
  'report.c',
  'compile.c',
  'frames.c',
  'maps.c',
  'pictures.c',
  'terrain.c',
  build_by_default: false,
  dependencies: [support, level, render],
)
