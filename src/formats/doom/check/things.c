// Things that are unknown, in the void, in walls or in each other.
#include "formats/doom/check/check.h"
#include "formats/doom/thing_traits.h"

// A monster moves by steps of about this, and one that is clear after a step walks free.
#define STRIDE 8.0

static plan_point centre_of(const map_figure *thing)
{
    clv_vec3 centre = box_centre(thing->bounds);
    return (plan_point){centre.x, centre.y};
}

static problem problem_of(const map_figure *thing, problem_code code)
{
    return problem_at(code, thing->kind == FIGURE_START ? SEVERITY_ERROR : SEVERITY_WARNING,
                      thing->object, box_centre(thing->bounds));
}

// What is in the way of a thing at a point.
typedef struct blocker {
    const char *kind;
    uint32_t index;
} blocker;

// Sectors count as they are at their most open, since a thing may be meant to wait for one.
static blocker blocker_at(map_checker *work, const box_index *solids, const map_figure *thing,
                          plan_point point)
{
    clv_vec3 half = box_half_size(thing->bounds);
    clv_box square = box_grown((clv_box){plan_at(point, 0), plan_at(point, 0)}, half.x);
    const box_index *lines = lookup_lines(&work->lookup);
    for (uint32_t cursor = 0, i; (i = box_index_next(lines, square, &cursor)) != NO_INDEX;) {
        const linedef *line = &work->lookup.plan->lines.items[i];
        uint32_t a = line->sides[0].sector, b = line->sides[1].sector;
        if (linedef_crosses_square(line, point, half.x) &&
            (a == NO_INDEX || b == NO_INDEX || !line->is_passable ||
             lesser(work->ranges[a][CEILING][1], work->ranges[b][CEILING][1]) <
                 greater(work->ranges[a][FLOOR][0], work->ranges[b][FLOOR][0]) + 2 * half.z)) {
            return (blocker){"linedef", i};
        }
    }
    for (uint32_t cursor = 0, i; (i = box_index_next(solids, square, &cursor)) != NO_INDEX;) {
        const map_figure *other = &work->rules->figures.items[i];
        plan_point apart = plan_sub(centre_of(other), point);
        if (other != thing &&
            greater(fabs(apart.x), fabs(apart.y)) < half.x + box_half_size(other->bounds).x) {
            return (blocker){"thing", other->object.index};
        }
    }
    return (blocker){0};
}

static void check_room(map_checker *work, const box_index *solids, const map_figure *thing,
                       uint32_t sector)
{
    double room = work->ranges[sector][CEILING][1] - work->ranges[sector][FLOOR][0];
    double height = 2 * box_half_size(thing->bounds).z;
    if (room < height) {
        problems_add(work->problems, problem_of(thing, PROBLEM_STUCK_ENTITY),
                     "%s (thing %u) is %g high, and is stuck in sector %u, which is %g",
                     thing->name, thing->object.index, height, sector, room);
        return;
    }
    plan_point centre = centre_of(thing);
    blocker met = blocker_at(work, solids, thing, centre);
    for (int i = 0; met.kind && i < 8; i++) {
        plan_point moved = {centre.x + STRIDE * cos(i * PI / 4),
                            centre.y + STRIDE * sin(i * PI / 4)};
        met = blocker_at(work, solids, thing, moved).kind ? met : (blocker){0};
    }
    if (met.kind) {
        problems_add(work->problems, problem_of(thing, PROBLEM_STUCK_ENTITY),
                     "%s (thing %u) is stuck in %s %u", thing->name, thing->object.index, met.kind,
                     met.index);
    }
}

// A thing that stands just on a wall's line is not in the void.
static bool is_beside_a_sector(map_checker *work, plan_point point)
{
    bool is_beside = false;
    for (int i = 0; i < 4; i++) {
        is_beside |=
            lookup_sector_at(&work->lookup, (plan_point){point.x + (i & 1) - 0.5,
                                                         point.y + (i >> 1) - 0.5}) != NO_INDEX;
    }
    return is_beside;
}

static void check_types(const map_checker *work)
{
    static const bool in_none[SKILLS] = {0};
    for (size_t i = 0; i < work->map->things.count; i++) {
        const map_thing *thing = &work->map->things.items[i];
        thing_traits traits = thing_traits_of(thing->type);
        problem found = problem_at(PROBLEM_UNKNOWN_CLASS, SEVERITY_WARNING, thing_object(i),
                                   (clv_vec3){thing->x, thing->y, 0});
        if (map_thing_is_unknown(thing->type) && !work->map->has_hexen_specials) {
            problems_add(work->problems, found,
                         "thing %zu has type %g, which Doom II does not have", i, thing->type);
        } else if (traits.kind != FIGURE_START && traits.kind != FIGURE_OTHER &&
                   memcmp(thing->in_skills, in_none, sizeof in_none) == 0) {
            found.code = PROBLEM_BAD_ENTITY;
            problems_add(work->problems, found, "%s (thing %zu) is there at no skill", traits.name,
                         i);
        }
    }
}

void check_things(map_checker *work)
{
    const game_rules *rules = work->rules;
    box_index solids = {0};
    for (uint32_t i = 0; i < rules->figures.count; i++) {
        clv_box flat = rules->figures.items[i].bounds;
        flat.min.z = flat.max.z = 0;
        // Starts are not there together, and nor is a doll.
        must(!rules->figures.items[i].is_solid || rules->figures.items[i].kind == FIGURE_START ||
             box_index_add(&solids, flat, i));
    }
    must(box_index_build(&solids));
    for (size_t i = 0; i < rules->figures.count; i++) {
        const map_figure *thing = &rules->figures.items[i];
        uint32_t sector = lookup_sector_at(&work->lookup, centre_of(thing));
        if (sector == NO_INDEX && thing->kind != FIGURE_OTHER &&
            !is_beside_a_sector(work, centre_of(thing))) {
            problems_add(work->problems, problem_of(thing, PROBLEM_ENTITY_IN_VOID),
                         "%s (thing %u) is in the void", thing->name, thing->object.index);
        } else if (sector != NO_INDEX &&
                   (thing->kind == FIGURE_START || thing->kind == FIGURE_MONSTER)) {
            check_room(work, &solids, thing, sector);
        }
    }
    box_index_free(&solids);
    check_types(work);
}
