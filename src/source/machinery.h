// Triggers that a walker sets off, and the doors and lifts that they start. All are plain
// records. A game's level has two sets: one for a tour, and one in its rules.
//
// Until someone walks, a door is as still as any wall, and its polygons are in the tree.
#ifndef SOURCE_MACHINERY_H
#define SOURCE_MACHINERY_H

#include "base/array.h"
#include "geometry/transform.h"

#include <cleave/source.h>

// In metres.
#define PERSON_HEIGHT 1.8

// A field of clv_body, as files and options name it. Each is above 0.
typedef struct body_key {
    const char *name;
    size_t offset;
    double most;
    bool is_length; // or a speed or acceleration: it scales with the height
} body_key;

// Ends with one that has no name.
extern const body_key body_keys[];

static inline double *body_value(clv_body *body, const body_key *key)
{
    return (double *)(void *)((char *)body + key->offset);
}

typedef enum machine_kind {
    MACHINE_MOVER,   // `index` is one of the source's movers
    MACHINE_MODEL,   // `brush_count` brushes from `index`, and the polygons of some vertices
    MACHINE_FLOOR,   // of the sector `index`, in the floor plan `plan`
    MACHINE_CEILING, // likewise
} machine_kind;

typedef enum machine_habit {
    HABIT_DOOR = CLV_HABIT_DOOR,
    HABIT_SHUTTLE = CLV_HABIT_SHUTTLE,
    HABIT_ONCE = CLV_HABIT_ONCE,
    HABIT_VANISHES, // when it is started
    HABIT_ABSENT,   // it is drawn, but is not there at this skill or in this mode
    HABIT_FOREVER,  // only in a game's rules
} machine_habit;

typedef struct machine {
    machine_kind kind;
    uint32_t index, brush_count, plan;
    uint32_t first_vertex, vertex_count;
    uint32_t channel; // of the triggers that start it: the index of any one machine on it
    machine_habit habit;
    clv_vec3 home, far;   // offsets from where it is drawn
    clv_vec3 pivot, turn; // on the way it turns about this vector, by its length in radians
    double seconds, wait;
} machine;

typedef struct trigger {
    char name[48];
    // A volume's lowest and highest corners. Or a line's two ends, of which the first gives the
    // bottom and the second the top: lines are only in scenes where Z is up.
    clv_vec3 ends[2];
    bool is_line;
    uint32_t channel;  // or NO_INDEX
    clv_effect effect; // a line teleports only from its right
    clv_vec3 vector, heading;
} trigger;

typedef struct machine_set {
    clv_body body; // that suits the level; what is zero is in a person's proportions
    ARRAY(machine) machines;
    ARRAY(trigger) triggers;
} machine_set;

static inline trigger trigger_in_box(clv_box box, uint32_t channel)
{
    return (trigger){.ends = {box.min, box.max}, .channel = channel};
}

// Whether it takes a body away from where it is going.
static inline bool trigger_carries(const trigger *at)
{
    return at->effect == CLV_EFFECT_TELEPORT || at->effect == CLV_EFFECT_PUSH ||
           at->effect == CLV_EFFECT_THROW;
}

// `progress` runs from 0 at home to 1.
transform machine_place(const machine *driver, double progress);

machine machine_moved(machine from, const transform *place);

// A volume becomes the box round its moved self. A mirror swaps a line's ends, so that its right
// side stays on the right.
trigger trigger_moved(trigger from, const transform *place);

#endif
