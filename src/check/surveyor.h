// What the steps of a survey share.
//
// A foothold is somewhere in a column where the body can stand or float. Footholds are found by a
// flood from the starts. Those between which the body goes both ways under one fact are one land,
// and a land's footholds in one tile are one place.
#ifndef CHECK_SURVEYOR_H
#define CHECK_SURVEYOR_H

#include "base/union_find.h"
#include "check/field.h"
#include "check/logic.h"

// The body is slimmer by this all round, so that some column lies in every opening that it passes.
// It reaches as much further again.
#define SLIMMING 3.5
#define GRID_SLACK (CELL / 2)

typedef struct foothold {
    grid_cell at;
    float z, high; // it can swim up to the second
    float top;     // of its gap
    float launch;
    uint32_t part;        // that it is on, or NO_INDEX
    uint32_t fact;        // that there is room for the body there
    uint32_t squeeze;     // what that needs beside the parts' stops, or NO_INDEX until it is known
    uint32_t last_flight; // that came down on the land which it names
    uint8_t stop;
    bool is_steep, is_harmful, has_rungs;
    bool is_in_air; // where a teleporter or the start puts the body
    bool is_found;
} foothold;

typedef enum move_kind {
    BY_WALKING,
    BY_JUMPING,
    BY_RIDING,
    BY_TELEPORT,
} move_kind;

typedef struct foothold_link {
    uint32_t from, to, fact;
    move_kind kind;
    uint32_t teleporter;
} foothold_link;

typedef struct foothold_touch {
    uint32_t from, rule, fact;
} foothold_touch;

// Where the body's feet set off a trigger, if the fact holds.
typedef struct zone {
    uint32_t trigger, fact;
    clv_box feet;
} zone;

typedef struct surveyor {
    game_logic *logic;
    const game_rules *rules;
    clv_body body;
    double climb; // by a step or a jump
    field space, sight;
    field whole; // for the body at its true width
    ARRAY(foothold) footholds;
    index_array lands, places; // the parents of disjoint sets
    index_array queue, ledges;
    ARRAY(foothold_link) links;
    ARRAY(foothold_touch) touches;
    ARRAY(zone) zones;
    uint32_t *arrivals;  // for each trigger, the foothold that it teleports to, or NO_INDEX
    index_table flights; // the links of jumps, by their place, land and fact
    uint32_t flight_count;
} surveyor;

static inline clv_vec3 foothold_position(const foothold *at)
{
    return grid_position(at->at, at->z);
}

static inline uint32_t land_of(surveyor *work, uint32_t index)
{
    return sets_find(work->lands.items, index);
}

// That the part under it is where it is.
static inline passage passage_from(const foothold *at)
{
    passage way = {.count = 0};
    if (at->part != NO_INDEX) {
        passage_limit(&way, at->part, (stop_set)1 << at->stop);
    }
    return way;
}

void footholds_add_column(surveyor *work, column *found, grid_cell at);

// A column with its footholds, which rise. NULL if there is no such column.
static inline const column *footholds_of(surveyor *work, grid_cell at)
{
    column *found = field_column(&work->space, at);
    if (found && !found->has_footholds) {
        footholds_add_column(work, found, at);
    }
    return found;
}

// Adds one in the air at a point, or beside it if the point has no room.
uint32_t footholds_add_arrival(surveyor *work, clv_vec3 feet);

// Finds whether the true body fits at a foothold.
void footholds_measure(surveyor *work, uint32_t index);

static inline foothold footholds_measured(surveyor *work, uint32_t index)
{
    if (work->footholds.items[index].squeeze == NO_INDEX) {
        footholds_measure(work, index);
    }
    return work->footholds.items[index];
}

// The fact that the body gets down to a foothold from a height in its column.
uint32_t footholds_landing_fact(surveyor *work, const column *within, const foothold *to,
                                double height, passage way, uint32_t stood_on);

// Queues its end if that is new.
void footholds_link(surveyor *work, foothold_link added);

// Links all that the queue leads to without a jump, and lists the ledges.
void footholds_flood(surveyor *work);

// They are those of one place.
void fly_from_ledges(surveyor *work, const uint32_t *ledges, size_t count);

// Lists the zones in their tiles.
void zones_create(surveyor *work);

// Records what the body sets off in a column, between two heights. It gets there from a foothold,
// and is at the height `entry` first.
void zones_touch(surveyor *work, uint32_t from, grid_cell at, const double heights[2], double entry,
                 const passage *way);

// The same for the lines between two columns. Returns whether a teleporter there always takes it.
bool zones_cross(surveyor *work, uint32_t from, grid_cell start, grid_cell end, uint32_t fact);

void zones_record(surveyor *work, uint32_t from, uint32_t trigger_index, uint32_t fact);

// Records the footholds from which each switch can be used, and each target shot.
void sight_find_touches(surveyor *work);

#endif
