core_sources += files('clearance.c', 'layers.c', 'occlusion.c', 'order.c', 'facings.c', 'placing.c')
core_sources += files('terrain_patches.c', 'terrain_query.c', 'slots.c')
core_sources += files('insertion.c', 'pieces.c', 'pose_query.c', 'poses.c', 'untangle.c')
core_sources += files('locate.c', 'sweep.c', 'trace.c')
