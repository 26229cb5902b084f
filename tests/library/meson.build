workloads = declare_dependency(sources: files('made.c', 'workloads.c'))
counted_malloc = declare_dependency(link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc')
test_programs += {
  'library/arguments': [workloads, document],
  'library/drawing': [workloads, document],
  'library/layers': [],
  'library/making': [workloads, document],
  'library/storing': [workloads, document],
  'library/memory': [workloads, counted_malloc],
  'library/threads': [workloads, document, dependency('threads')],
}
