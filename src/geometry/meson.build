core_sources += files('contact.c', 'cover.c', 'polygon.c', 'separate.c', 'triangulate.c')
core_sources += files('box_index.c', 'half_spaces.c', 'junctions.c', 'polyhedron.c')
