test_programs += {'query/order': []}
test_programs += {'query/terrain': []}
test_programs += {'query/collision': []}
counted_allocations = declare_dependency(link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc')
test_programs += {'query/insertion': [counted_allocations]}
test_programs += {'query/facings': []}
test_programs += {'query/occlusion': []}
