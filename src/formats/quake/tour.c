// The doors, lifts and triggers of a tour. They do not follow the game's rules: every door opens
// when the walker approaches, whatever key or button it needs, and what the game can remove goes.
#include "formats/quake/cast.h"
#include "formats/quake/roles.h"

// How near the walker must come to start a door or a lift, along each axis.
#define APPROACH ((clv_vec3){72, 72, 8})

// A door is a lift if it is at least this wide both ways, and the cosine of its move with the
// vertical is above this.
#define NARROWEST_LIFT 48.0
#define LIFT_COSINE 0.99

#define SLOWEST_DOOR 200.0
#define SECRET_DOOR_SPEED 100.0
#define WAIT_SECONDS 2.0
#define LONGEST_SECONDS 4.0

// A machine whose zone is empty is never started.
static bool add_machine(const level_cast *cast, machine made, double speed, clv_box zone)
{
    double way = vec3_distance(made.home, made.far) + vec3_length(made.turn) / radians(1);
    clv_source *source = cast->in->source;
    made.seconds = clamp(way / speed, CLV_WALK_STEP_SECONDS, LONGEST_SECONDS);
    made.wait = WAIT_SECONDS;
    made.channel = (uint32_t)source->machinery.machines.count;
    return (!(way > 0) && vec3_is_zero(made.home) && made.habit < HABIT_VANISHES) ||
           (source_add_machine(source, made, cast->in->error) &&
            (box_is_empty(zone) ||
             source_add_trigger(source, trigger_in_box(zone, made.channel), cast->in->error)));
}

static clv_box zone_round(clv_box bounds)
{
    return (clv_box){vec3_sub(bounds.min, APPROACH), vec3_add(bounds.max, APPROACH)};
}

static clv_box both_ends(clv_box bounds, const machine *made)
{
    return box_union(box_moved(bounds, transform_translation(made->home)),
                     box_moved(bounds, transform_translation(made->far)));
}

// A door that starts open would shut as the walker approached, so it shuttles like a lift.
static bool add_door(const level_cast *cast, const cast_member *member, machine made, double speed)
{
    clv_box bounds = member->bounds;
    clv_vec3 size = vec3_sub(bounds.max, bounds.min);
    bool is_lift = fabs(entity_heading(member->thing).z) > LIFT_COSINE &&
                   lesser(size.x, size.y) >= NARROWEST_LIFT;
    if (is_lift || entity_has_flag(member->thing, DOOR_STARTS_OPEN)) {
        made.habit = HABIT_SHUTTLE;
    }
    return add_machine(cast, made, made.habit == HABIT_DOOR ? greater(speed, SLOWEST_DOOR) : speed,
                       zone_round(is_lift ? both_ends(bounds, &made) : bounds));
}

// Whatever its course, each goes straight from its start to the furthest point of that.
static bool add_mover(const level_cast *cast, const cast_member *member, const member_course *path)
{
    const map_entity *thing = member->thing;
    machine made = member->shape;
    made.home = made.far = path->offsets[0];
    made.turn = path->turn;
    for (size_t i = 1; i < path->count; i++) {
        if (vec3_distance(path->offsets[i], made.home) > vec3_distance(made.far, made.home)) {
            made.far = path->offsets[i];
        }
    }
    if (entity_is(thing, "func_door")) {
        return add_door(cast, member, made, path->speed);
    }
    if (entity_is(thing, "func_plat")) {
        return add_machine(cast, made, path->speed, platform_zone(member->bounds, -made.home.z));
    }
    if (entity_is(thing, "func_train")) {
        made.habit = HABIT_SHUTTLE;
        return add_machine(cast, made, path->speed, zone_round(both_ends(member->bounds, &made)));
    }
    return add_machine(cast, made,
                       entity_is(thing, "func_door_secret") ? SECRET_DOOR_SPEED : path->speed,
                       zone_round(member->bounds));
}

static bool add_member(const level_cast *cast, const cast_member *member)
{
    const map_entity *thing = member->thing;
    if (entity_kind_of(thing) == ENTITY_TRIGGER ? member_has_shape(member)
                                                : entity_is(thing, "misc_teleporter")) {
        return !member->is_present ||
               source_add_trigger(cast->in->source, cast_trigger_of(cast, member), cast->in->error);
    }
    if (!member_has_shape(member) || !entity_kind_is_model(entity_kind_of(thing))) {
        return true;
    }
    machine made = member->shape;
    if (!member->is_present) {
        made.habit = HABIT_ABSENT;
        return add_machine(cast, made, 1, box_empty());
    }
    member_course path = cast_course_of(cast, member);
    if (path.count > 0) {
        return entity_is(thing, "func_button") || add_mover(cast, member, &path);
    }
    // A wall goes, but a floor stays to be walked on.
    clv_vec3 size = box_half_size(member->bounds);
    made.habit = HABIT_VANISHES;
    return !(entity_is(thing, "func_bossgate") ||
             (member->is_killed && entity_kind_of(thing) == ENTITY_MODEL &&
              size.z >= lesser(size.x, size.y))) ||
           add_machine(cast, made, 1, zone_round(member->bounds));
}

bool cast_add_tour(const level_cast *cast)
{
    clv_source *source = cast->in->source;
    bool is_tall = strcmp(source->format, "bsp30") == 0, done = true;
    source->machinery.body = (clv_body){.height = is_tall ? 72 : 56,
                                        .width = strcmp(source->format, "bsp46") == 0 ? 30 : 32,
                                        .eye = is_tall ? 64 : 46,
                                        .step = 18,
                                        .speed = 240,
                                        .jump = 45,
                                        .gravity = 800};
    for (size_t i = 0; done && i < cast->count; i++) {
        done = add_member(cast, &cast->members[i]);
    }
    return done;
}
