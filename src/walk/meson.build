core_sources += files('body.c', 'machines.c', 'placing.c', 'sector_parts.c', 'stage.c')
core_sources += files('stride.c', 'triggers.c', 'unseen.c', 'walker.c')
