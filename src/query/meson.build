core_sources += files('clearance.c', 'layers.c', 'order.c')
core_sources += files('terrain_patches.c', 'terrain_query.c', 'terrain_slots.c')
core_sources += files('locate.c', 'sweep.c', 'trace.c')
