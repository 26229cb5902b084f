#include "formats/quake/check_brushes.h"

#include "base/hash.h"
#include "formats/common/problems.h"

// Compilers round to about a tenth of this, and lose the faces of what is thinner.
#define SLIVER_THICKNESS 0.5

// Corners that round alike to this many parts of a unit are the same.
#define CORNER_GRID 16

// The least distance from a side's plane to the furthest corner behind it.
static double thickness_of(const brush_set *set, const brush *solid)
{
    const brush_side *sides = &set->sides.items[solid->first_side],
                     *last = sides + solid->side_count - 1;
    double least = HUGE_VAL;
    for (const brush_side *side = sides; side <= last; side++) {
        double depth = 0;
        for (size_t i = sides->first_point;
             depth < least && i < last->first_point + last->point_count; i++) {
            depth = greater(depth, -plane_distance(side->plane, set->points.items[i]));
        }
        least = lesser(least, depth);
    }
    return least;
}

// It does not depend on the order of the sides. Brushes of two models may well coincide.
static uint64_t hash_of(const brush_set *set, const brush *solid)
{
    uint64_t sum = hash_mix(hash_mix(solid->model, solid->role), solid->contents);
    for (uint32_t i = 0; i < solid->side_count; i++) {
        winding side = brush_side_winding(set, &set->sides.items[solid->first_side + i]);
        for (size_t k = 0; k < side.count; k++) {
            uint64_t hash = 0;
            for (int axis = 0; axis < 3; axis++) {
                hash =
                    hash_double(hash, round(CORNER_GRID * vec3_along(side.points[k], axis)) + 0.0);
            }
            sum += hash;
        }
    }
    return sum;
}

static bool has_mixed_contents(const surface *sides, size_t count)
{
    bool has_liquid = false, has_solid = false;
    for (size_t i = 0; i < count; i++) {
        has_liquid |= substance_is_liquid(sides[i].substance);
        has_solid |= sides[i].substance <= SUBSTANCE_SKY && !sides[i].is_hidden;
    }
    return has_liquid && has_solid;
}

void check_last_brush(const reader *in, index_table *seen, size_t number, const surface *sides,
                      size_t side_count)
{
    const brush_set *set = &in->source->brushwork;
    const brush *solid = &set->brushes.items[set->brushes.count - 1];
    problem_list *problems = &reader_findings(in)->problems;
    problem found =
        problem_at(PROBLEM_DUPLICATE_BRUSH, SEVERITY_WARNING,
                   (map_object){"brush", (uint32_t)number, solid->line}, box_centre(solid->bounds));
    index_search search = {.hash = hash_of(set, solid)};
    uint32_t twin;
    while ((twin = index_table_next(seen, &search)) != NO_INDEX &&
           hash_of(set, &set->brushes.items[twin]) != search.hash) {
    }
    if (twin != NO_INDEX) {
        problems_add(problems, found, "the brush at line %u is the same as that at line %u",
                     solid->line, set->brushes.items[twin].line);
    } else {
        must(index_table_add(seen, search.hash, (uint32_t)set->brushes.count - 1));
    }
    double thickness = thickness_of(set, solid);
    if (thickness < SLIVER_THICKNESS) {
        found.code = PROBLEM_SLIVER_BRUSH;
        problems_add(problems, found, "the brush at line %u is only %.3g thick", solid->line,
                     thickness);
    }
    if (solid->model == WORLD_MODEL && has_mixed_contents(sides, side_count)) {
        found.code = PROBLEM_MIXED_CONTENTS;
        problems_add(problems, found, "the brush at line %u has both liquid and solid sides",
                     solid->line);
    }
}
