// Linedefs that are malformed or cross, and sectors that are not closed.
#include "base/sort.h"
#include "formats/doom/check/check.h"

// Past so many pairs of linedefs, no more crossings are looked for.
#define MOST_PAIRS 20000000U

static const char *fault_of(const map_checker *work, uint32_t index, severity *level)
{
    const doom_map *map = work->map;
    const map_linedef *given = &map->lines.items[index];
    const linedef *line = &work->lookup.plan->lines.items[index];
    *level = SEVERITY_ERROR;
    if (map_index(given->vertices[0], map->vertices.count) == NO_INDEX ||
        map_index(given->vertices[1], map->vertices.count) == NO_INDEX) {
        return "ends at no vertex";
    }
    if (plan_length(plan_sub(line->ends[1], line->ends[0])) == 0) {
        *level = SEVERITY_WARNING;
        return "has no length";
    }
    if (line->sides[0].sector == NO_INDEX) {
        return "has no sector in front";
    }
    if (line->sides[1].sector == NO_INDEX) {
        return given->sides[1] >= 0  ? "has a back side with no sector"
               : given->is_two_sided ? "is marked two-sided, but has no back side"
                                     : NULL;
    }
    *level = SEVERITY_WARNING;
    return given->is_two_sided ? NULL : "has a back side, but is not marked two-sided";
}

static double turn(plan_point a, plan_point b, plan_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// How the second line meets the first other than at their ends, or NULL. Sets the place.
static const char *meeting_of(const plan_point a[2], const plan_point b[2], plan_point *place)
{
    double from = turn(a[0], a[1], b[0]), to = turn(a[0], a[1], b[1]);
    if (from * to < 0 && turn(b[0], b[1], a[0]) * turn(b[0], b[1], a[1]) < 0) {
        *place = plan_lerp(b[0], b[1], from / (from - to));
        return "crosses";
    }
    plan_point run = plan_sub(a[1], a[0]);
    double along[2];
    for (int i = 0; i < 2; i++) {
        along[i] = clamp(((b[i].x - a[0].x) * run.x + (b[i].y - a[0].y) * run.y) /
                             (run.x * run.x + run.y * run.y),
                         0, 1);
    }
    *place = plan_lerp(a[0], a[1], (along[0] + along[1]) / 2);
    return from == 0 && to == 0 && along[0] != along[1] ? "overlaps" : NULL;
}

static bool is_played(const map_checker *work, uint32_t line)
{
    return work->is_played[2 * line];
}

static void check_crossings(map_checker *work, uint32_t index, size_t *pairs)
{
    const linedef *lines = work->lookup.plan->lines.items;
    const box_index *all = lookup_lines(&work->lookup);
    clv_box near = linedef_bounds(&lines[index]);
    for (uint32_t cursor = 0, i;
         (i = box_index_next(all, near, &cursor)) != NO_INDEX && ++*pairs < MOST_PAIRS;) {
        plan_point place;
        const char *meeting = i > index && is_played(work, i)
                                  ? meeting_of(lines[index].ends, lines[i].ends, &place)
                                  : NULL;
        if (meeting) {
            problem found = problem_of_side(work, PROBLEM_BAD_LINEDEF, SEVERITY_WARNING, 2 * index);
            found.position = plan_at(place, found.position.z);
            problems_add(work->problems, found, "linedef %u %s linedef %u", index, meeting, i);
        }
    }
}

void check_lines(map_checker *work)
{
    size_t pairs = 0;
    for (uint32_t i = 0; i < work->map->lines.count; i++) {
        const map_linedef *given = &work->map->lines.items[i];
        severity level;
        const char *fault = fault_of(work, i, &level);
        if (fault) {
            problems_add(work->problems, problem_of_side(work, PROBLEM_BAD_LINEDEF, level, 2 * i),
                         "linedef %u %s", i, fault);
        }
        if (is_played(work, i)) {
            check_crossings(work, i, &pairs);
        }
        line_action action = line_action_of(work->map, given);
        if (action.kind >= MOVES_DOOR && action.cause == CAUSE_NONE && !given->by_others) {
            problems_add(work->problems,
                         problem_of_side(work, PROBLEM_MISSING_ACTIVATION, SEVERITY_WARNING, 2 * i),
                         "linedef %u has special %g, but no player can set it off", i,
                         given->special);
        }
    }
}

// A side of a sector starts at one corner, which counts 1, and ends at another, which counts -1.
typedef struct side_end {
    plan_point corner;
    int count;
    uint32_t side;
} side_end;

static int by_corner(const void *a, const void *b)
{
    const plan_point *first = a, *second = b;
    return first->x != second->x ? COMPARE(first->x, second->x) : COMPARE(first->y, second->y);
}

// The first corner at which the counts do not cancel, or NULL.
static const side_end *loose_end(const side_end *ends, size_t count)
{
    int sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += ends[i].count;
        if (sum != 0 && (i + 1 == count || by_corner(&ends[i], &ends[i + 1]) != 0)) {
            return &ends[i];
        }
    }
    return NULL;
}

// A linedef with one sector on both sides cancels itself, so that trick is no fault.
void check_sectors(map_checker *work)
{
    ARRAY(side_end) ends = {0};
    for (uint32_t sector = 0; sector < work->map->sectors.count; sector++) {
        ends.count = 0;
        FOR_EACH_SIDE (&work->lookup, sector, side) {
            const plan_point *corners = work->lookup.plan->lines.items[side / 2].ends;
            must(ARRAY_PUSH(ends, (side_end){corners[side % 2], 1, side}) &&
                 ARRAY_PUSH(ends, (side_end){corners[!(side % 2)], -1, side}));
        }
        SORT(side_end, ends.items, ends.count, by_corner);
        const side_end *loose = loose_end(ends.items, ends.count);
        if (loose) {
            problem found =
                problem_of_side(work, PROBLEM_UNCLOSED_SECTOR, SEVERITY_WARNING, loose->side);
            found.object = sector_object(sector);
            found.position = plan_at(loose->corner, found.position.z);
            problems_add(work->problems, found,
                         "sector %u is not closed: linedef %u has a loose end at %g, %g", sector,
                         loose->side / 2, loose->corner.x, loose->corner.y);
        }
    }
    ARRAY_FREE(ends);
}
