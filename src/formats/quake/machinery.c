// These serve a tour of the level, and do not follow the game's rules: every door opens when the
// walker approaches, whatever key or button it needs.
#include "formats/quake/machinery.h"

// How near the walker must come to start a door or a lift, along each axis.
#define APPROACH ((clv_vec3){72, 72, 8})

// A door is a lift if it is at least this wide both ways, and the cosine of its move with the
// vertical is above this.
#define NARROWEST_LIFT 48.0
#define LIFT_COSINE 0.99
// A speed, a distance or an angle is clamped to this size, so that a mover stays within the
// coordinate limit.
#define LARGEST_KEY_VALUE 1e6

// A platform is called by a body this far in from its edge.
#define PLATFORM_MARGIN 25.0

#define FEET_BELOW_ORIGIN 24.0
#define WAIT_SECONDS 2.0
#define LONGEST_SECONDS 4.0

enum {
    DOOR_STARTS_OPEN = 1,
    TURNS_BACKWARDS = 2,
    TURNS_ABOUT_X = 64,
    TURNS_ABOUT_Y = 128,
    SECRET_GOES_LEFT = 2,
    SECRET_GOES_DOWN = 4,
};

void entity_machinery_open(entity_machinery *work, reader *in, const map_text *parsed)
{
    bool is_tall = strcmp(in->source->format, "bsp30") == 0;
    in->source->machinery.body =
        (clv_body){.height = is_tall ? 72 : 56,
                   .width = strcmp(in->source->format, "bsp46") == 0 ? 30 : 32,
                   .eye = is_tall ? 64 : 46,
                   .step = 18,
                   .speed = 240,
                   .jump = 45,
                   .gravity = 800};
    *work = (entity_machinery){in, g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = parsed->entities.count; i-- > 0;) {
        map_entity *thing = &parsed->entities.items[i];
        if (*entity_text(thing, "targetname") && entity_has_vector(thing, "origin")) {
            g_hash_table_insert(work->by_target_name, (char *)entity_text(thing, "targetname"),
                                thing);
        }
    }
}

void entity_machinery_close(entity_machinery *work)
{
    g_hash_table_destroy(work->by_target_name);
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

static double number_or(const map_entity *thing, const char *key, double usual)
{
    double number = entity_number(thing, key);
    return number != 0 ? clamp(number, -LARGEST_KEY_VALUE, LARGEST_KEY_VALUE) : usual;
}

static bool has_flag(const map_entity *thing, unsigned flag)
{
    return (unsigned)clamp(entity_number(thing, "spawnflags"), 0, UINT32_MAX) & flag;
}

// An angle of -1 is up, and -2 down.
static clv_vec3 heading_of(const map_entity *thing)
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

static bool add_machine(const entity_machinery *work, machine made, double speed, clv_box zone)
{
    double way = vec3_distance(made.home, made.far) + vec3_length(made.turn) / radians(1);
    clv_source *source = work->in->source;
    made.seconds = clamp(way / fabs(speed), CLV_WALK_STEP_SECONDS, LONGEST_SECONDS);
    made.wait = WAIT_SECONDS;
    made.channel = (uint32_t)source->machinery.machines.count;
    return !(way > 0) ||
           (source_add_machine(source, made, work->in->error) &&
            source_add_trigger(source, trigger_in_box(zone, made.channel), work->in->error));
}

static clv_box zone_round(clv_box bounds)
{
    return (clv_box){vec3_sub(bounds.min, APPROACH), vec3_add(bounds.max, APPROACH)};
}

static bool add_door(const entity_machinery *work, const map_entity *thing, clv_box bounds,
                     machine made)
{
    clv_vec3 heading = heading_of(thing), size = vec3_sub(bounds.max, bounds.min);
    made.far = vec3_scale(heading, size_along(bounds, heading) - number_or(thing, "lip", 8));
    if (fabs(heading.z) > LIFT_COSINE && lesser(size.x, size.y) >= NARROWEST_LIFT) {
        made.habit = CLV_HABIT_SHUTTLE;
        bounds = box_union(bounds, box_moved(bounds, transform_translation(made.far)));
    }
    // A door that starts open would shut as the walker approached, so it shuttles like a lift.
    if (has_flag(thing, DOOR_STARTS_OPEN)) {
        made.home = made.far;
        made.far = (clv_vec3){0, 0, 0};
        made.habit = CLV_HABIT_SHUTTLE;
    }
    double speed = number_or(thing, "speed", 100);
    return add_machine(work, made, made.habit == CLV_HABIT_DOOR ? greater(speed, 200) : speed,
                       zone_round(bounds));
}

// The game's secret door moves aside and then ahead. This one moves straight to the same place.
static bool add_secret_door(const entity_machinery *work, const map_entity *thing, clv_box bounds,
                            machine made)
{
    clv_vec3 ahead = heading_of(thing), aside = vec3_cross(ahead, vec3_axis(2));
    aside = has_flag(thing, SECRET_GOES_DOWN)   ? (clv_vec3){0, 0, -1}
            : has_flag(thing, SECRET_GOES_LEFT) ? vec3_scale(aside, -1)
                                                : aside;
    made.far = vec3_add(vec3_scale(aside, number_or(thing, "t_width", size_along(bounds, aside))),
                        vec3_scale(ahead, number_or(thing, "t_length", size_along(bounds, ahead))));
    return add_machine(work, made, 100, zone_round(bounds));
}

static bool add_turning_door(const entity_machinery *work, const map_entity *thing, clv_box bounds,
                             machine made)
{
    int axis = has_flag(thing, TURNS_ABOUT_X) ? 0 : has_flag(thing, TURNS_ABOUT_Y) ? 1 : 2;
    double angle = radians(number_or(thing, "distance", 90));
    made.turn = vec3_scale(vec3_axis(axis), has_flag(thing, TURNS_BACKWARDS) ? -angle : angle);
    return add_machine(work, made, number_or(thing, "speed", 100), zone_round(bounds));
}

// It is drawn at the top, waits at the bottom, and stays up while anyone is on it.
static bool add_platform(const entity_machinery *work, const map_entity *thing, clv_box bounds,
                         machine made)
{
    made.home.z = -number_or(thing, "height", bounds.max.z - bounds.min.z - 8);
    clv_vec3 margin =
        vec3_min(box_half_size(bounds), (clv_vec3){PLATFORM_MARGIN, PLATFORM_MARGIN, 0});
    clv_box zone = {vec3_add(bounds.min, margin), vec3_sub(bounds.max, margin)};
    zone.min.z = bounds.max.z + lesser(made.home.z, 0);
    zone.max.z += APPROACH.z + greater(made.home.z, 0);
    return add_machine(work, made, number_or(thing, "speed", 150), zone);
}

static bool add_trigger(const entity_machinery *work, const map_entity *thing, clv_box bounds)
{
    trigger made = trigger_in_box(bounds, NO_INDEX);
    const char *target_name = entity_text(thing, "target");
    g_snprintf(made.name, sizeof made.name, "%s%s%s", entity_text(thing, "classname"),
               *target_name ? " " : "", target_name);
    const map_entity *target = g_hash_table_lookup(work->by_target_name, target_name);
    if (target && (entity_is(thing, "trigger_teleport") || entity_is(thing, "misc_teleporter"))) {
        // Only Quake's own destination marks the feet.
        made.effect = CLV_EFFECT_TELEPORT;
        made.vector = entity_vector(target, "origin");
        made.vector.z -= entity_is(target, "info_teleport_destination") ? 0 : FEET_BELOW_ORIGIN;
        made.heading = heading_of(target);
    } else if (entity_is(thing, "trigger_push")) {
        made.effect = target ? CLV_EFFECT_THROW : CLV_EFFECT_PUSH;
        // Quake and Quake II count the speed in tens.
        double unit = strcmp(work->in->source->format, "bsp30") == 0 ? 1 : 10;
        made.vector = target
                          ? entity_vector(target, "origin")
                          : vec3_scale(heading_of(thing), unit * number_or(thing, "speed", 1000));
    } else if (entity_is(thing, "func_ladder")) {
        made.effect = CLV_EFFECT_SWIM;
    }
    return source_add_trigger(work->in->source, made, work->in->error);
}

bool entity_add_machinery(const entity_machinery *work, const map_entity *thing, clv_box bounds,
                          machine parts)
{
    static const struct {
        const char *classname;
        bool (*add)(const entity_machinery *, const map_entity *, clv_box, machine);
    } kinds[] = {{"func_door", add_door},
                 {"func_door_secret", add_secret_door},
                 {"func_door_rotating", add_turning_door},
                 {"func_plat", add_platform}};
    if (entity_is(thing, "misc_teleporter")) {
        clv_vec3 pad = entity_vector(thing, "origin");
        return add_trigger(work, thing, box_grown((clv_box){pad, pad}, 8));
    }
    if (box_is_empty(bounds) || !isfinite(box_radius(bounds))) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (entity_is(thing, kinds[i].classname)) {
            return kinds[i].add(work, thing, bounds, parts);
        }
    }
    return !(entity_is(thing, "trigger_...") || entity_is(thing, "func_ladder")) ||
           add_trigger(work, thing, bounds);
}
