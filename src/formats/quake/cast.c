#include "formats/quake/cast.h"

// A speed, a distance or an angle is clamped to this size, so that a mover stays within the
// coordinate limit.
#define LARGEST_KEY_VALUE 1e6

// A platform is called by a body this far in from its edge, and up to this far above it.
#define PLATFORM_MARGIN 25.0
#define PLATFORM_HEADROOM 8.0

#define FEET_BELOW_ORIGIN 24.0

enum {
    TURNS_BACKWARDS = 2,
    TURNS_ABOUT_X = 64,
    TURNS_ABOUT_Y = 128,
    SECRET_GOES_LEFT = 2,
    SECRET_GOES_DOWN = 4,
};

uint32_t cast_first_named(const level_cast *cast, const char *name)
{
    const cast_member *first = g_hash_table_lookup(cast->by_name, name);
    return first ? (uint32_t)(first - cast->members) : NO_INDEX;
}

// Marks the members of a name, unless they are marked already.
static void mark_named(level_cast *cast, const char *name, bool kills)
{
    FOR_EACH_NAMED (cast, name, at) {
        bool *mark = kills ? &cast->members[at].is_killed : &cast->members[at].is_targeted;
        if (*mark) {
            break;
        }
        *mark = true;
    }
}

level_cast cast_open(reader *in, const map_text *parsed, quake_play play)
{
    size_t count = parsed->entities.count;
    level_cast cast = {in,    parsed,
                       play,  g_new(cast_member, count),
                       count, g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = count; i-- > 0;) {
        const map_entity *thing = &parsed->entities.items[i];
        const char *name = entity_text(thing, "targetname");
        cast.members[i] = (cast_member){thing,
                                        {.kind = MACHINE_MODEL},
                                        box_empty(),
                                        cast_first_named(&cast, name),
                                        .is_present = entity_is_present(thing, play)};
        if (*name) {
            g_hash_table_insert(cast.by_name, (char *)name, &cast.members[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        mark_named(&cast, entity_text(cast.members[i].thing, "target"), false);
        mark_named(&cast, entity_text(cast.members[i].thing, "killtarget"), true);
    }
    return cast;
}

void cast_close(level_cast *cast)
{
    g_free(cast->members);
    g_hash_table_destroy(cast->by_name);
}

clv_box machine_parts_bounds(const clv_source *source, const machine *parts)
{
    clv_box bounds = box_empty();
    for (size_t i = 0; i < parts->brush_count; i++) {
        bounds = box_union(bounds, source->brushwork.brushes.items[parts->index + i].bounds);
    }
    for (size_t i = 0; i < parts->vertex_count; i++) {
        bounds =
            box_with_point(bounds, source->mesh.vertices.items[parts->first_vertex + i].position);
    }
    return bounds;
}

const map_entity *cast_point_target(const level_cast *cast, const map_entity *thing)
{
    FOR_EACH_NAMED (cast, entity_text(thing, "target"), at) {
        if (cast->members[at].is_present && entity_has_vector(cast->members[at].thing, "origin")) {
            return cast->members[at].thing;
        }
    }
    return NULL;
}

double entity_number_or(const map_entity *thing, const char *key, double usual)
{
    double number = entity_number(thing, key);
    return number != 0 ? clamp(number, -LARGEST_KEY_VALUE, LARGEST_KEY_VALUE) : usual;
}

clv_vec3 entity_heading(const map_entity *thing)
{
    clv_vec3 angles = entity_vector(thing, "angles");
    double yaw = *entity_text(thing, "angle") ? entity_number(thing, "angle") : angles.y;
    if (yaw == -1 || yaw == -2) {
        return (clv_vec3){0, 0, yaw == -1 ? 1 : -1};
    }
    clv_vec3 tipped = vec3_rotate(vec3_axis(0), vec3_axis(1), radians(angles.x));
    return vec3_rotate(tipped, vec3_axis(2), radians(yaw));
}

static double size_along(clv_box bounds, clv_vec3 heading)
{
    return vec3_dot(vec3_abs(heading), vec3_sub(bounds.max, bounds.min));
}

static void slide_course(const cast_member *member, double lip, double speed, member_course *made)
{
    const map_entity *thing = member->thing;
    clv_vec3 heading = entity_heading(thing);
    bool starts_open = entity_is(thing, "func_door") && entity_has_flag(thing, DOOR_STARTS_OPEN);
    made->offsets[!starts_open] = vec3_scale(heading, size_along(member->bounds, heading) -
                                                          entity_number_or(thing, "lip", lip));
    made->count = 2;
    made->speed = entity_number_or(thing, "speed", speed);
}

// It moves aside, and then ahead.
static void secret_course(const cast_member *member, member_course *made)
{
    const map_entity *thing = member->thing;
    clv_vec3 ahead = entity_heading(thing), aside = vec3_cross(ahead, vec3_axis(2));
    aside = entity_has_flag(thing, SECRET_GOES_DOWN)   ? (clv_vec3){0, 0, -1}
            : entity_has_flag(thing, SECRET_GOES_LEFT) ? vec3_scale(aside, -1)
                                                       : aside;
    made->offsets[1] =
        vec3_scale(aside, entity_number_or(thing, "t_width", size_along(member->bounds, aside)));
    made->offsets[2] =
        vec3_add_scaled(made->offsets[1], ahead,
                        entity_number_or(thing, "t_length", size_along(member->bounds, ahead)));
    made->count = 3;
    made->speed = 50;
}

// Its lowest corner goes from each path corner to the next. A negative wait stops it for good.
static void train_course(const level_cast *cast, const cast_member *member, member_course *made)
{
    const map_entity *corners[MOST_COURSE_POINTS];
    made->speed = entity_number_or(member->thing, "speed", 100);
    made->loops_to = MOST_COURSE_POINTS;
    for (const map_entity *at = cast_point_target(cast, member->thing);
         at && made->count < MOST_COURSE_POINTS && made->loops_to == MOST_COURSE_POINTS;
         at = made->count > 1 && entity_number(at, "wait") < 0 ? NULL
                                                               : cast_point_target(cast, at)) {
        for (size_t i = 0; i < made->count; i++) {
            made->loops_to = corners[i] == at ? i : made->loops_to;
        }
        clv_vec3 corner = vec3_min(
            vec3_max(entity_vector(at, "origin"),
                     (clv_vec3){-LARGEST_KEY_VALUE, -LARGEST_KEY_VALUE, -LARGEST_KEY_VALUE}),
            (clv_vec3){LARGEST_KEY_VALUE, LARGEST_KEY_VALUE, LARGEST_KEY_VALUE});
        corners[made->count] = at;
        made->waits[made->count] = greater(entity_number_or(at, "wait", 0), 0);
        made->offsets[made->count++] = vec3_sub(corner, member->bounds.min);
    }
}

member_course cast_course_of(const level_cast *cast, const cast_member *member)
{
    const map_entity *thing = member->thing;
    member_course made = {.loops_to = MOST_COURSE_POINTS};
    if (!member_has_shape(member)) {
        return made;
    }
    if (entity_is(thing, "func_door")) {
        slide_course(member, 8, 100, &made);
    } else if (entity_is(thing, "func_button")) {
        slide_course(member, 4, 40, &made);
    } else if (entity_is(thing, "func_door_secret")) {
        secret_course(member, &made);
    } else if (entity_is(thing, "func_train")) {
        train_course(cast, member, &made);
    } else if (entity_is(thing, "func_plat")) {
        made.offsets[0].z =
            -entity_number_or(thing, "height", member->bounds.max.z - member->bounds.min.z - 8);
        made.count = 2;
        made.speed = entity_number_or(thing, "speed", 150);
    } else if (entity_is(thing, "func_door_rotating")) {
        int axis = entity_has_flag(thing, TURNS_ABOUT_X)   ? 0
                   : entity_has_flag(thing, TURNS_ABOUT_Y) ? 1
                                                           : 2;
        double angle = radians(entity_number_or(thing, "distance", 90));
        made.turn =
            vec3_scale(vec3_axis(axis), entity_has_flag(thing, TURNS_BACKWARDS) ? -angle : angle);
        made.count = 2;
        made.speed = entity_number_or(thing, "speed", 100);
    }
    made.speed = fabs(made.speed);
    return made;
}

clv_box platform_zone(clv_box bounds, double drop)
{
    clv_vec3 margin =
        vec3_min(box_half_size(bounds), (clv_vec3){PLATFORM_MARGIN, PLATFORM_MARGIN, 0});
    clv_box zone = {vec3_add(bounds.min, margin), vec3_sub(bounds.max, margin)};
    zone.min.z = bounds.max.z - greater(drop, 0);
    zone.max.z += PLATFORM_HEADROOM - lesser(drop, 0);
    return zone;
}

trigger cast_trigger_of(const level_cast *cast, const cast_member *member)
{
    const map_entity *thing = member->thing, *target = cast_point_target(cast, thing);
    clv_vec3 pad = entity_vector(thing, "origin");
    trigger made = trigger_in_box(
        entity_is(thing, "misc_teleporter") ? box_grown((clv_box){pad, pad}, 8) : member->bounds,
        NO_INDEX);
    const char *target_name = entity_text(thing, "target");
    g_snprintf(made.name, sizeof made.name, "%s%s%s", entity_text(thing, "classname"),
               *target_name ? " " : "", target_name);
    if (target && (entity_is(thing, "trigger_teleport") || entity_is(thing, "misc_teleporter"))) {
        // Only Quake's own destination marks the feet.
        made.effect = CLV_EFFECT_TELEPORT;
        made.vector = entity_vector(target, "origin");
        made.vector.z -= entity_is(target, "info_teleport_destination") ? 0 : FEET_BELOW_ORIGIN;
        made.heading = entity_heading(target);
    } else if (entity_is(thing, "trigger_push")) {
        made.effect = target ? CLV_EFFECT_THROW : CLV_EFFECT_PUSH;
        // Quake and Quake II count the speed in tens.
        double unit = strcmp(cast->in->source->format, "bsp30") == 0 ? 1 : 10;
        made.vector = target ? entity_vector(target, "origin")
                             : vec3_scale(entity_heading(thing),
                                          unit * entity_number_or(thing, "speed", 1000));
    } else if (entity_is(thing, "func_ladder")) {
        made.effect = CLV_EFFECT_SWIM;
    }
    return made;
}

bool cast_finish(const level_cast *cast, image_store *store)
{
    const reader *in = cast->in;
    if (!cast_add_tour(cast) || (reader_findings(in) && !cast_add_rules(cast))) {
        return false;
    }
    if (reader_findings(in)) {
        cast_check(cast);
    }
    return !(in->job->options.shows_entities && reader_findings(in)) ||
           cast_add_exhibits(cast, store);
}
