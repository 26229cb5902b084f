core_sources += files('arena.c', 'array.c', 'error.c', 'index_table.c', 'progress.c')
