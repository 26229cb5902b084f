// What mappers do on purpose that a plain partition would spoil. Each trick is put to the compiler
// in its own terms: a line to keep whole, a line to cut along first, or the region on a side.
#include "formats/doom/nodes/outline.h"

// Each ray is tested against every line. Past so many tests, no more tricks are looked for.
#define MOST_RAY_TESTS 200000000U

// The thing types of Hexen and of ZDoom. The types of the spawn spots follow the anchor's.
enum {
    HEXEN_ANCHOR = 3000,
    HEXEN_LAST_SPOT = 3002,
    ZDOOM_ANCHOR = 9300,
    ZDOOM_LAST_SPOT = 9303,
};

typedef struct trick_search {
    map_outline *map;
    size_t tests;
} trick_search;

// From a point along an axis, in the direction of `sign`.
typedef struct axis_ray {
    plan_point start;
    bool is_along_y;
    double sign;
    uint32_t own_line; // which it ignores
} axis_ray;

static bool refers_to_itself(const outline_line *line)
{
    return line->sectors[0] == line->sectors[1];
}

// How far the ray goes to the line, or infinity. `side` gets the one that it meets. An end on the
// ray counts as to one side of it, so a chain of lines is crossed once at a vertex.
static double distance_to(axis_ray ray, const sided_line *line, uint32_t *side)
{
    plan_point from = plan_sub(line->ends[0], ray.start), to = plan_sub(line->ends[1], ray.start);
    if (ray.is_along_y) {
        from = (plan_point){from.y, -from.x};
        to = (plan_point){to.y, -to.x};
    }
    if ((from.y > 0) == (to.y > 0)) {
        return HUGE_VAL;
    }
    double distance = ray.sign * (from.x + (to.x - from.x) * from.y / (from.y - to.y));
    *side = (to.y > from.y) == (ray.sign > 0);
    return distance > SEG_TREE_MARGIN ? distance : HUGE_VAL;
}

// The sector that the ray starts in, going by the first line that is not self-referencing.
static uint32_t sector_ahead(trick_search *search, axis_ray ray, double *distance)
{
    const map_outline *map = search->map;
    uint32_t sector = NO_INDEX, side = 0;
    *distance = HUGE_VAL;
    search->tests += map->lines.count;
    for (size_t i = 0; search->tests < MOST_RAY_TESTS && i < map->lines.count; i++) {
        double reach = distance_to(ray, &map->for_compiler.items[i], &side);
        if (reach < *distance && i != ray.own_line && !refers_to_itself(&map->lines.items[i])) {
            *distance = reach;
            sector = map->lines.items[i].sectors[side];
        }
    }
    return sector;
}

static axis_ray ray_from_side(const map_outline *map, uint32_t side)
{
    const plan_point *ends = map->for_compiler.items[side / 2].ends;
    clv_vec3 normal = cut_plane(cut_along(&map->for_compiler, side)).normal;
    bool is_along_y = fabs(normal.y) > fabs(normal.x);
    return (axis_ray){plan_lerp(ends[0], ends[1], 0.5), is_along_y,
                      (is_along_y ? normal.y : normal.x) > 0 ? 1 : -1, side / 2};
}

// Both sides of a self-referencing sector's lines name that sector. The outer side really faces the
// sector round it, which a ray reaches after an even number of those lines.
static void find_outer_side(trick_search *search, uint32_t side)
{
    map_outline *map = search->map;
    axis_ray ray = ray_from_side(map, side);
    double distance;
    uint32_t own = outline_sector_of(map, side), around = sector_ahead(search, ray, &distance);
    if (around == NO_INDEX || around == own) {
        return;
    }
    bool is_outside = true;
    for (uint32_t i = 0, met; i < map->lines.count; i++) {
        if (i != ray.own_line && distance_to(ray, &map->for_compiler.items[i], &met) < distance) {
            uint32_t crossed = map->lines.items[i].sectors[0];
            if (crossed != own && crossed != around) {
                return; // one such sector is inside another
            }
            is_outside ^= crossed == own;
        }
    }
    map->for_compiler.items[side / 2].regions[side % 2] = is_outside ? around : own;
}

// What meets at a vertex, apart from self-referencing lines.
typedef struct junction {
    int walls_out_less_in; // 0 where walls run on, as round any void
    uint32_t sectors_seen; // a bit for each sector's number, modulo 32
} junction;

// A one-sided window is a wall with a sector behind it, and so has a loose end. A line with one
// sector on both sides is no trick if it starts at that sector's outline, as a trip wire does.
static void find_windows_and_outer_sides(trick_search *search)
{
    map_outline *map = search->map;
    g_autofree junction *junctions = g_new0(junction, map->vertices.count + 1);
    for (size_t i = 0; i < 2 * map->lines.count; i++) {
        const outline_line *line = &map->lines.items[i / 2];
        if (!refers_to_itself(line) && line->sectors[i % 2] != NO_INDEX) {
            junction *from = &junctions[line->vertices[i % 2]];
            junction *to = &junctions[line->vertices[!(i % 2)]];
            from->walls_out_less_in++;
            to->walls_out_less_in--;
            from->sectors_seen |= 1U << line->sectors[i % 2] % 32;
            to->sectors_seen |= 1U << line->sectors[i % 2] % 32;
        }
    }
    for (uint32_t i = 0; i < map->lines.count; i++) {
        const outline_line *line = &map->lines.items[i];
        sided_line *sided = &map->for_compiler.items[i];
        junction from = junctions[line->vertices[0]], to = junctions[line->vertices[1]];
        double distance;
        if (line->sectors[0] == NO_INDEX ||
            (sided->ends[0].x == sided->ends[1].x && sided->ends[0].y == sided->ends[1].y)) {
            continue;
        }
        if (line->sectors[1] == NO_INDEX && (from.walls_out_less_in || to.walls_out_less_in) &&
            sector_ahead(search, ray_from_side(map, 2 * i + 1), &distance) != NO_INDEX) {
            sided->care = CARE_CUT_FIRST;
        } else if (refers_to_itself(line) &&
                   !((from.sectors_seen | to.sectors_seen) >> line->sectors[0] % 32 & 1)) {
            find_outer_side(search, 2 * i);
            find_outer_side(search, 2 * i + 1);
        }
    }
}

// `leaving` has a line that starts at each vertex.
static bool gather_polyobject(trick_search *search, int number, const uint32_t *leaving,
                              index_array *members)
{
    const map_outline *map = search->map;
    members->count = 0;
    search->tests += map->lines.count + map->things.count;
    for (uint32_t i = 0; i < map->lines.count; i++) {
        const outline_line *line = &map->lines.items[i];
        if (line->polyobject_role == NAMES_NO_POLYOBJECT || line->polyobject != number) {
            continue;
        }
        uint32_t at = i;
        do {
            if (!ARRAY_PUSH(*members, at)) {
                return false;
            }
            at = leaving[map->lines.items[at].vertices[1]];
        } while (line->polyobject_role == STARTS_POLYOBJECT && at != i && at != NO_INDEX &&
                 members->count < map->lines.count);
    }
    return true;
}

// A polyobject is drawn with the one subsector that it spawns in. So its own lines are kept whole,
// and so are copies of them at the spawn spot, and the lines of the sector that it moves in.
static bool protect_polyobject(trick_search *search, const index_array *members, plan_point shift)
{
    map_outline *map = search->map;
    plan_point centre = {0, 0};
    for (size_t i = 0; i < members->count; i++) {
        sided_line *own = &map->for_compiler.items[members->items[i]];
        own->care = CARE_KEEP_WHOLE;
        own->is_opaque = false; // it does not stay here
        sided_line copy = {.regions = {NO_INDEX, NO_INDEX}, .care = CARE_KEEP_WHOLE};
        for (size_t k = 0; k < 2; k++) {
            copy.ends[k] = (plan_point){clamp(own->ends[k].x + shift.x, INT16_MIN, INT16_MAX),
                                        clamp(own->ends[k].y + shift.y, INT16_MIN, INT16_MAX)};
        }
        centre = plan_lerp(centre, copy.ends[0], 1 / (double)(i + 1));
        if (map->for_compiler.count < 2 * map->lines.count &&
            !ARRAY_PUSH(map->for_compiler, copy)) {
            return false;
        }
    }
    double distance;
    uint32_t room = sector_ahead(search, (axis_ray){centre, false, 1, NO_INDEX}, &distance);
    for (size_t i = 0; members->count > 0 && room != NO_INDEX && i < map->lines.count; i++) {
        if (map->lines.items[i].sectors[0] == room || map->lines.items[i].sectors[1] == room) {
            map->for_compiler.items[i].care = CARE_KEEP_WHOLE;
        }
    }
    return true;
}

// The first thing of a type from `least` to `most` whose angle is the number, or is any if NULL.
static const outline_thing *find_thing(const map_outline *map, int least, int most,
                                       const int *number)
{
    for (const outline_thing *at = map->things.items; at < map->things.items + map->things.count;
         at++) {
        if (at->type >= least && at->type <= most && (!number || at->angle == *number)) {
            return at;
        }
    }
    return NULL;
}

static bool protect_polyobjects(trick_search *search)
{
    const map_outline *map = search->map;
    // In Doom, Hexen's numbers for the spots are monsters.
    bool is_hexen = find_thing(map, HEXEN_ANCHOR, HEXEN_ANCHOR, NULL) != NULL;
    int anchor_type = is_hexen ? HEXEN_ANCHOR : ZDOOM_ANCHOR;
    g_autofree uint32_t *leaving = g_new(uint32_t, map->vertices.count + 1);
    memset(leaving, 0xFF, map->vertices.count * sizeof *leaving);
    for (uint32_t i = 0; i < map->lines.count; i++) {
        leaving[map->lines.items[i].vertices[0]] = i;
    }
    index_array members = {0};
    bool done = true;
    for (size_t i = 0; done && search->tests < MOST_RAY_TESTS && i < map->things.count; i++) {
        const outline_thing *anchor = &map->things.items[i];
        if (anchor->type == anchor_type) {
            const outline_thing *spot = find_thing(
                map, anchor_type + 1, is_hexen ? HEXEN_LAST_SPOT : ZDOOM_LAST_SPOT, &anchor->angle);
            done = gather_polyobject(search, anchor->angle, leaving, &members) &&
                   (!spot ||
                    protect_polyobject(search, &members, plan_sub(spot->place, anchor->place)));
        }
    }
    ARRAY_FREE(members);
    return done;
}

bool outline_allow_for_tricks(map_outline *map)
{
    trick_search for_sides = {map, 0}, for_polyobjects = {map, 0};
    find_windows_and_outer_sides(&for_sides);
    return !map->has_hexen_specials || protect_polyobjects(&for_polyobjects);
}
