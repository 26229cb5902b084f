core_sources += files('brush.c', 'finish.c', 'interpolate.c', 'merge.c', 'plan.c', 'scene.c', 'shapes.c', 'terrain.c', 'terrain_ground.c')
core_sources += files('brush.c', 'finish.c', 'interpolate.c', 'merge.c', 'scene.c', 'shapes.c', 'terrain.c', 'terrain_ground.c')
core_sources += files('lights.c', 'machinery.c', 'mover.c', 'volume.c')
