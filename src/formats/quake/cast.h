// A level's entities with their geometry and their targets, and how those that move do so.
#ifndef FORMATS_QUAKE_CAST_H
#define FORMATS_QUAKE_CAST_H

#include "formats/quake/classes.h"
#include "formats/quake/images.h"

typedef struct cast_member {
    const map_entity *thing;
    machine shape;         // its brushes, its vertices and its pivot
    clv_box bounds;        // of those, or empty
    uint32_t next_of_name; // the next that has its target name, or NO_INDEX
    bool is_present, is_targeted, is_killed;
} cast_member;

typedef struct level_cast {
    reader *in;
    const map_text *parsed;
    quake_play play;
    cast_member *members; // one for each entity
    size_t count;
    GHashTable *by_name;
} level_cast;

// The reader then gives each member its shape and its bounds.
level_cast cast_open(reader *in, const map_text *parsed, quake_play play);
void cast_close(level_cast *cast);

clv_box machine_parts_bounds(const clv_source *source, const machine *parts);

// The first member of this target name, or NO_INDEX.
uint32_t cast_first_named(const level_cast *cast, const char *name);

#define FOR_EACH_NAMED(cast, name, at)                                                             \
    for (uint32_t at = cast_first_named(cast, name); (at) != NO_INDEX;                             \
         (at) = (cast)->members[at].next_of_name)

// The first with an origin that the entity targets, or NULL.
const map_entity *cast_point_target(const level_cast *cast, const map_entity *thing);

static inline bool member_has_shape(const cast_member *member)
{
    return !box_is_empty(member->bounds) && isfinite(box_radius(member->bounds));
}

static inline clv_vec3 member_position(const cast_member *member)
{
    return member_has_shape(member) ? box_centre(member->bounds)
                                    : entity_vector(member->thing, "origin");
}

static inline map_object cast_object(const level_cast *cast, size_t index)
{
    return (map_object){"entity", (uint32_t)index, cast->members[index].thing->line};
}

// Its class, in text that lasts as long as the source.
static inline const char *cast_name_of(const level_cast *cast, size_t index)
{
    return cast->in->source->entities.items[index].class_name;
}

// The key's number, or `usual` where it is absent or 0.
double entity_number_or(const map_entity *thing, const char *key, double usual);

// An angle of -1 is up, and -2 down.
clv_vec3 entity_heading(const map_entity *thing);

enum {
    MOST_COURSE_POINTS = 64,
    DOOR_STARTS_OPEN = 1,
};

// The offsets that a door, a button, a platform or a train goes through, from where it starts.
typedef struct member_course {
    clv_vec3 offsets[MOST_COURSE_POINTS];
    double waits[MOST_COURSE_POINTS]; // of a train
    size_t count;                     // 0 for an entity that does not move
    size_t loops_to;                  // of a train: the offset that its last is, if it is less
    clv_vec3 turn;
    double speed;
} member_course;

// A platform's goes from the bottom to the top, wherever it starts.
member_course cast_course_of(const level_cast *cast, const cast_member *member);

// Where a body calls a platform.
clv_box platform_zone(clv_box bounds, double drop);

// The member's volume, with what it does to a body. It has no channel.
trigger cast_trigger_of(const level_cast *cast, const cast_member *member);

// The steps that follow once the members have their shapes. The first adds the tour. Then come the
// rules and the problems, and the models, if each was asked for.
bool cast_finish(const level_cast *cast, image_store *store);
bool cast_add_tour(const level_cast *cast);
bool cast_add_rules(const level_cast *cast);
void cast_check(const level_cast *cast);
bool cast_add_exhibits(const level_cast *cast, image_store *store);

#endif
