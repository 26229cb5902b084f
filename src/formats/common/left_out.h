// Counts of what a reader leaves out, for one warning of each kind.
#ifndef FORMATS_COMMON_LEFT_OUT_H
#define FORMATS_COMMON_LEFT_OUT_H

#include "formats/reader.h"

// A zeroed list is empty.
typedef struct left_out_list {
    GHashTable *counts; // by description
} left_out_list;

// The description follows "left out", as "HATCH entities" does.
void left_out_add(left_out_list *list, const char *description, size_t count);
void left_out_add_all(left_out_list *list, const left_out_list *other, size_t times);

// In alphabetical order.
void left_out_warn(const left_out_list *list, clv_source *source);
void left_out_free(left_out_list *list);

#endif
