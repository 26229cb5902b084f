core_sources += files('polygon.c', 'triangulate.c')
