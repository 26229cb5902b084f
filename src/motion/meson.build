core_sources += files(
  'poses.c',
)
