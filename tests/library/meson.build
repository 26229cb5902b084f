workloads = declare_dependency(sources: files('workloads.c'))
counted_malloc = declare_dependency(link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc')
test_programs += {
  'library/layers': [],
  'library/memory': [workloads, counted_malloc],
  'library/threads': [workloads, dependency('threads')],
}
