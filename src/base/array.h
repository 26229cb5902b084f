// Growable arrays. A zeroed array is empty, and a failed growth leaves it unchanged.
// The macros evaluate their arguments more than once.
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

#define NO_INDEX CLV_NO_INDEX

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof(fixed_array)[0])

#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        type swapped = (a);                                                                        \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
        const clv_allocator *heap;                                                                 \
    }

typedef ARRAY(uint32_t) index_array;

// Sorts the indices into rising order, and drops the repeats.
void indices_sort_unique(index_array *indices);

// Returns the larger block and updates `capacity`, or returns `items` and leaves it.
void *array_grow(const clv_allocator *heap, void *items, size_t *capacity, size_t needed,
                 size_t item_size);

// Makes room for `needed` items in all. False when out of memory.
#define ARRAY_RESERVE(array, needed)                                                               \
    (((array).items && (needed) <= (array).capacity) ||                                            \
     ((array).items = array_grow((array).heap, (array).items, &(array).capacity, (needed),         \
                                 sizeof *(array).items),                                           \
      (array).items && (needed) <= (array).capacity))

// Sets the count. New items are not initialised.
#define ARRAY_RESIZE(array, new_count)                                                             \
    (ARRAY_RESERVE(array, new_count) && ((array).count = (new_count), true))

#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array).count + 1) &&                                                    \
     ((array).items[(array).count] = (__VA_ARGS__), (array).count++, true))

// `source` must not point into the array.
#define ARRAY_APPEND(array, source, added)                                                         \
    ((added) == 0 ||                                                                               \
     (ARRAY_RESERVE(array, (array).count + (added)) &&                                             \
      (memcpy((array).items + (array).count, (source), (added) * sizeof *(array).items),           \
       (array).count += (added), true)))

#define ARRAY_POP(array) ((array).items[--(array).count])

#define ARRAY_FREE(array)                                                                          \
    (heap_free((array).heap, (array).items), (array).items = NULL,                                 \
     (array).count = (array).capacity = 0)

// HEAP_NEW for code outside the core, to be freed with free().
#define ALLOCATE(type, count) ((type *)calloc((count) > 0 ? (count) : 1, sizeof(type)))

#endif
