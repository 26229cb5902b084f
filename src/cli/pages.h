// The program's own tuning of the C library's heap.
#ifndef CLI_PAGES_H
#define CLI_PAGES_H

// A third of the time that a small level takes would go on faulting in 4 KB pages. This asks for
// the start of the heap to be of huge ones, and kept.
void pages_prepare_heap(void);

#endif
