// Tuning the C library's heap, and giving memory back to the system.
#ifndef PLATFORM_MEMORY_H
#define PLATFORM_MEMORY_H

#include <stddef.h>

// Asks for the start of the heap to be of huge pages, and to be kept. Otherwise a third of the time
// that a small level takes goes on faulting in 4 KB pages. Call it first thing.
void memory_prepare_heap(void);

// The same for a larger stretch, from which blocks of any size come for as long as it lasts. One
// stage of a picture or a boolean then reuses the pages of the last, at some cost in peak memory.
void memory_prepare_for_stages(void);

// Gives the heap's free pages back to the system, unless it has hardly outgrown a picture's
// stretch.
void memory_trim_heap(void);

// Drops the pages of a read-only file mapping that hold the bytes from `start` to `end`. They are
// read from the file again if they are touched.
void memory_release_mapped(const void *mapping, size_t start, size_t end);

// Under LeakSanitizer, runs the leak check now and not at exit. Call it just before an OpenGL
// context is destroyed, since what Mesa keeps would count as leaked once the driver is unloaded.
void memory_check_leaks(void);

#endif
