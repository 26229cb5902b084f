// Runs the checks of a map, and holds it to the limits of the games.
#include "formats/doom/check/check.h"

#include "base/union_find.h"
#include "formats/doom/check/meter.h"
#include "formats/doom/thing_traits.h"
#include "geometry/point_table.h"

enum {
    // Original Doom reads indices as signed numbers of 16 bits, and has arrays of fixed sizes.
    MOST_INDICES = 32767,
    MOST_BLOCKMAP_BYTES = 65536,
    MOST_SCROLLERS = 64,
    MOST_DEATHMATCH_STARTS = 10,
    SCROLLS_LEFT = 48,
    LAST_SECTOR_SPECIAL = 17,
    // Every port holds a distance in 16.16 fixed point.
    LONGEST_DISTANCE = 32767,
};

static void find_ranges(map_checker *work)
{
    for (uint32_t i = 0; i < work->map->sectors.count; i++) {
        for (int flat = FLOOR; flat <= CEILING; flat++) {
            for (int end = 0; end < 2; end++) {
                work->ranges[i][flat][end] = work->sure_ranges[i][flat][end] =
                    lookup_height(&work->lookup, i, flat);
            }
        }
    }
    for (size_t i = 0; i < work->rules->parts.count; i++) {
        const machine *part = &work->rules->machinery.machines.items[i];
        double *range = work->ranges[part->index][part->kind == MACHINE_CEILING];
        range[0] += part->home.z;
        range[1] += part->far.z;
    }
    for (size_t i = 0; i < work->rules->effects.count; i++) {
        const rule_effect *move = &work->rules->effects.items[i];
        if (move->kind == EFFECT_MOVE) {
            const machine *part = &work->rules->machinery.machines.items[move->target];
            int flat = part->kind == MACHINE_CEILING;
            double *range = work->sure_ranges[part->index][flat];
            double goal = lookup_height(&work->lookup, part->index, flat) +
                          rules_goal(work->rules, move->target, move->motion, 0, NULL);
            range[0] = lesser(range[0], goal);
            range[1] = greater(range[1], goal);
        }
    }
}

static bool can_open(const map_checker *work, uint32_t a, uint32_t b)
{
    return lesser(work->ranges[a][CEILING][1], work->ranges[b][CEILING][1]) >
           greater(work->ranges[a][FLOOR][0], work->ranges[b][FLOOR][0]);
}

// Groups the linedefs into the pieces that the map is drawn in. Lines that share a corner are one
// piece, and so are an island and what lies round it.
static uint32_t *find_pieces(map_checker *work)
{
    const doom_map *map = work->map;
    const linedef *lines = work->lookup.plan->lines.items;
    uint32_t count = (uint32_t)map->lines.count, *pieces = sets_create(NULL, count);
    must(pieces != NULL);
    g_autofree clv_vec3 *corners = g_new(clv_vec3, 2 * (size_t)count);
    index_table known = {0};
    for (uint32_t i = 0, first; i < 2 * count; i++) {
        corners[i] = plan_at(lines[i / 2].ends[i % 2], 0);
        must(points_find_or_add(&known, corners, i, &first));
        sets_join(pieces, i / 2, first / 2);
    }
    index_table_free(&known);
    // Lines are counted from 1 here.
    g_autofree uint32_t *eastmost = g_new0(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *best = &eastmost[sets_find(pieces, i)];
        *best = !*best || linedef_bounds(&lines[i]).max.x > linedef_bounds(&lines[*best - 1]).max.x
                    ? i + 1
                    : *best;
    }
    for (uint32_t i = 0; i < count; i++) {
        const plan_point *ends = eastmost[i] ? lines[eastmost[i] - 1].ends : NULL;
        uint32_t round =
            ends ? lookup_side_east_of(&work->lookup, ends[ends[1].x > ends[0].x]) : NO_INDEX;
        if (round != NO_INDEX && lookup_sector_of(&work->lookup, round) != NO_INDEX) {
            sets_join(pieces, i, round / 2);
        }
    }
    return pieces;
}

// The sets are of the linedefs, and then of the sectors.
static void mark_played(map_checker *work, uint32_t *sets[2], bool *marks[2], plan_point point)
{
    uint32_t side = lookup_side_east_of(&work->lookup, point);
    if (side != NO_INDEX && lookup_sector_of(&work->lookup, side) != NO_INDEX) {
        marks[0][sets_find(sets[0], side / 2)] = true;
        marks[1][sets_find(sets[1], lookup_sector_of(&work->lookup, side))] = true;
    }
}

// Control sectors and monsters' closets lie apart from the rest, and no player sees them. A closet
// may yet share a sector with a room, so that sound gets there.
static void find_played_sides(map_checker *work)
{
    const doom_map *map = work->map;
    g_autofree uint32_t *pieces = find_pieces(work), *rooms = sets_create(NULL, map->sectors.count);
    must(rooms != NULL);
    g_autofree bool *of_pieces = g_new0(bool, map->lines.count),
                    *of_rooms = g_new0(bool, map->sectors.count);
    uint32_t *sets[] = {pieces, rooms};
    bool *marks[] = {of_pieces, of_rooms}, has_start = false;
    for (uint32_t i = 0; i < map->lines.count; i++) {
        uint32_t a = lookup_sector_of(&work->lookup, 2 * i),
                 b = lookup_sector_of(&work->lookup, 2 * i + 1);
        if (a != NO_INDEX && b != NO_INDEX && can_open(work, a, b)) {
            sets_join(rooms, a, b);
        }
    }
    for (size_t i = 0; i < map->things.count; i++) {
        const map_thing *thing = &map->things.items[i];
        if (thing_traits_of(thing->type).kind == FIGURE_START) {
            has_start = true;
            mark_played(work, sets, marks, (plan_point){thing->x, thing->y});
        }
    }
    for (size_t i = 0; i < work->rules->machinery.triggers.count; i++) {
        const trigger *at = &work->rules->machinery.triggers.items[i];
        if (at->effect == CLV_EFFECT_TELEPORT) {
            mark_played(work, sets, marks, (plan_point){at->vector.x, at->vector.y});
        }
    }
    for (uint32_t side = 0; side < 2 * map->lines.count; side++) {
        uint32_t sector = lookup_sector_of(&work->lookup, side);
        work->is_played[side] =
            sector != NO_INDEX && (!has_start || (of_pieces[sets_find(pieces, side / 2)] &&
                                                  of_rooms[sets_find(rooms, sector)]));
    }
}

// A map that needs a port is not held to original Doom's limits.
static bool is_for_original(const doom_map *map)
{
    const lump *nodes = lump_among(map->lumps, map->lump_count, "NODES");
    bool is_original = !map->has_hexen_specials && strcmp(map->source->format, "doom") == 0 &&
                       !(nodes && (span_starts_with(nodes->bytes, "XNOD") ||
                                   span_starts_with(nodes->bytes, "ZNOD") ||
                                   span_starts_with(nodes->bytes, "xNd4")));
    for (size_t i = 0; is_original && i < map->lines.count; i++) {
        is_original = !line_action_of(map, &map->lines.items[i]).is_past_doom;
    }
    for (size_t i = 0; is_original && i < map->sectors.count; i++) {
        is_original = map->sectors.items[i].special <= LAST_SECTOR_SPECIAL;
    }
    return is_original;
}

static void hold_to(const map_checker *work, size_t count, size_t most, const char *what,
                    severity level)
{
    if (count > most) {
        problems_add(work->problems, (problem){PROBLEM_ENGINE_LIMIT, .level = level},
                     "the map has %zu %s, and original Doom takes %zu", count, what, most);
    }
}

static size_t size_of_lump(const doom_map *map, const char *name)
{
    const lump *found = lump_among(map->lumps, map->lump_count, name);
    return found ? found->bytes.size : 0;
}

static void check_counts(const map_checker *work)
{
    const doom_map *map = work->map;
    size_t scrollers = 0, starts = 0;
    for (size_t i = 0; i < map->lines.count; i++) {
        scrollers += map->lines.items[i].special == SCROLLS_LEFT;
    }
    for (size_t i = 0; i < map->things.count; i++) {
        starts += map->things.items[i].type == DEATHMATCH_START;
    }
    hold_to(work, map->vertices.count, MOST_INDICES, "vertices", SEVERITY_ERROR);
    hold_to(work, map->lines.count, MOST_INDICES, "linedefs", SEVERITY_ERROR);
    hold_to(work, map->sides.count, MOST_INDICES, "sidedefs", SEVERITY_ERROR);
    hold_to(work, map->sectors.count, MOST_INDICES, "sectors", SEVERITY_ERROR);
    hold_to(work, size_of_lump(map, "SEGS") / SEG_BYTES, MOST_INDICES, "segs", SEVERITY_ERROR);
    hold_to(work, scrollers, MOST_SCROLLERS, "scrolling walls", SEVERITY_ERROR);
    // Only the start of each of its lists must lie within the limit.
    hold_to(work, size_of_lump(map, "BLOCKMAP"), MOST_BLOCKMAP_BYTES, "bytes of BLOCKMAP",
            SEVERITY_WARNING);
    hold_to(work, starts, MOST_DEATHMATCH_STARTS, "deathmatch starts", SEVERITY_WARNING);
}

static void check_size(const map_checker *work)
{
    clv_box bounds = work->lookup.bounds;
    if (box_is_empty(bounds)) {
        return;
    }
    problem found = problem_at(PROBLEM_ENGINE_LIMIT, SEVERITY_ERROR, (map_object){0}, bounds.max);
    clv_vec3 furthest = vec3_max(vec3_abs(bounds.min), vec3_abs(bounds.max));
    if (greater(furthest.x, furthest.y) > LONGEST_DISTANCE + 1) {
        problems_add(work->problems, found,
                     "the map reaches %g from the origin, and the games take %d",
                     greater(furthest.x, furthest.y), LONGEST_DISTANCE);
    } else if (2 * box_radius(bounds) > LONGEST_DISTANCE) {
        found.level = SEVERITY_WARNING;
        problems_add(work->problems, found,
                     "the map is %.0f across, and distances over %d overflow in the games",
                     2 * box_radius(bounds), LONGEST_DISTANCE);
    }
}

void map_check(const doom_map *map, material_set *materials, game_findings *findings)
{
    map_checker work = {map,
                        lookup_open(map, map->source->plans.items),
                        materials,
                        &map->source->rules,
                        &findings->problems,
                        g_malloc_n(map->sectors.count, sizeof *work.ranges),
                        g_malloc_n(map->sectors.count, sizeof *work.ranges),
                        g_new0(bool, 2 * map->lines.count)};
    find_ranges(&work);
    find_played_sides(&work);
    check_lines(&work);
    check_sectors(&work);
    check_walls(&work);
    check_things(&work);
    check_size(&work);
    findings->is_for_original = is_for_original(map);
    if (findings->is_for_original) {
        check_counts(&work);
    }
    if (strcmp(map->source->format, "doom") == 0) {
        findings->meter = meter_create(map, materials->info.sky_flat);
        findings->destroy_meter = meter_destroy;
    }
    lookup_close(&work.lookup);
    g_free(work.ranges);
    g_free(work.sure_ranges);
    g_free(work.is_played);
}
