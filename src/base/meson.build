core_sources += files('arena.c', 'array.c', 'error.c', 'heap.c', 'index_table.c', 'progress.c')
