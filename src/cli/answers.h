// The answers to `cleave query`.
#ifndef CLI_ANSWERS_H
#define CLI_ANSWERS_H

#include "cli/commands.h"
#include "inspect/ways.h"

enum {
    MOST_NUMBERS = 10
};

typedef struct query_context {
    const clv_level *level;
    struct world *whole; // or NULL; it then answers, and not the level's own tree and cells
    double time;
    const clv_movers *movers;
    way_guide *guide;
    double numbers[MOST_NUMBERS];
    clv_error *error;
} query_context;

typedef struct query {
    const char *name;
    json_t *(*answer)(const query_context *context); // NULL after a failure
    const char *numbers;
    unsigned number_count;
    bool needs_cells;
} query;

// It ends with one that has no name.
extern const query queries[];

#endif
