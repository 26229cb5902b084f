core_sources += files('finish.c', 'interpolate.c', 'merge.c', 'scene.c', 'shapes.c')
