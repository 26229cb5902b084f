core_sources += files('contact.c', 'polygon.c', 'separate.c', 'triangulate.c')
