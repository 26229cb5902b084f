// The real levels in which ways are tested, and small ones from text.
#ifndef WAY_PLACES_H
#define WAY_PLACES_H

#include <cleave/cleave.h>

typedef enum real_place {
    LQDM3,
    DUNGEON,
    MAP01,
} real_place;

clv_level *open_place(real_place which);

// The objects of a level file, with ' for ".
clv_level *open_objects(const char *objects);

// 1,000, or a tenth of that under a sanitizer, which makes the walker many times slower.
size_t pair_count(void);

double way_length(clv_way way);

#endif
