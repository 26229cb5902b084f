// Finding the sectors that have a tag, or the linedefs that have an id.
#ifndef FORMATS_DOOM_TAGS_H
#define FORMATS_DOOM_TAGS_H

#include "formats/doom/map.h"

typedef struct tagged_item {
    double tag;
    uint32_t index;
} tagged_item;

// Both are sorted by tag and then by index. A sector that has no tag is listed under 0.
GArray *map_sector_tags(const doom_map *map);
GArray *map_line_tags(const doom_map *map);

// The first with this tag, and the one after a given one. NULL when there are no more.
const tagged_item *tags_first(const GArray *tags, double tag);
const tagged_item *tags_next(const GArray *tags, const tagged_item *at);

// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name that is declared
#define FOR_EACH_TAGGED(tags, tag, at)                                                             \
    for (const tagged_item *at = tags_first(tags, tag); (at); (at) = tags_next(tags, at))
// NOLINTEND(bugprone-macro-parentheses)

#endif
