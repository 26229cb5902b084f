// What answers to a walker: triggers, and the doors and lifts that they start. All are plain
// records. Until someone walks, a door is as still as any wall, and its polygons are in the tree.
#ifndef SCENE_MACHINERY_H
#define SCENE_MACHINERY_H

#include "base/array.h"
#include "base/error.h"
#include "geometry/transform.h"

#include <cleave/walk.h>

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
    MACHINE_MOVER,   // `index` is one of the scene's movers
    MACHINE_MODEL,   // `brush_count` brushes from `index`, and the polygons of some vertices
    MACHINE_FLOOR,   // of the sector `index`
    MACHINE_CEILING, // likewise
} machine_kind;

// What it does once it has gone from home to the far end.
typedef enum machine_habit {
    HABIT_DOOR,    // stays while triggered, waits, and returns
    HABIT_SHUTTLE, // waits, returns, and waits again before it can be started
    HABIT_ONCE,    // stays
} machine_habit;

typedef struct machine {
    machine_kind kind;
    uint32_t index, brush_count;
    uint32_t first_vertex, vertex_count;
    uint32_t channel; // of the triggers that start it: the index of any one machine on it
    machine_habit habit;
    clv_vec3 home, far;   // offsets from where it is drawn
    clv_vec3 pivot, turn; // on the way it turns about this vector, by its length in radians
    double seconds, wait;
} machine;

typedef enum trigger_effect {
    EFFECT_NONE,
    EFFECT_TELEPORT, // to `vector`, where the feet go; a line does so only from its right
    EFFECT_PUSH,     // sets the velocity to `vector`
    EFFECT_THROW,    // on a flight whose top is at `vector`
    EFFECT_SWIM,     // as in water, or on a ladder
} trigger_effect;

typedef struct trigger {
    char name[48];
    // A volume's lowest and highest corners. Or a line's two ends, of which the first gives the
    // bottom and the second the top: lines are only in scenes where Z is up.
    clv_vec3 ends[2];
    bool is_line;
    uint32_t channel; // or NO_INDEX
    trigger_effect effect;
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

// `progress` runs from 0 at home to 1.
transform machine_place(const machine *driver, double progress);

bool scene_add_machine(clv_scene *scene, machine added, clv_error *error);
bool scene_add_trigger(clv_scene *scene, trigger added, clv_error *error);

// For scene_merge, before it adds the other scene's movers, vertices and brushes.
bool scene_merge_machinery(clv_scene *scene, const machine_set *other, const transform *place,
                           clv_error *error);

// A volume becomes the box round its moved self.
trigger trigger_moved(trigger from, const transform *place);

#endif
