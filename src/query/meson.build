core_sources += files('clearance.c', 'layers.c', 'order.c')
