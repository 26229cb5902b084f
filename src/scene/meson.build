core_sources += files('finish.c', 'merge.c', 'scene.c', 'shapes.c')
