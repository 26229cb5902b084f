#include "walk/intrusion.h"

#include "support/brute_force.h"
#include "support/check.h"

enum {
    MOST_CORNERS = 256
};

static uint32_t mover_holding(const walk_world *set, uint32_t brush_index, uint32_t vertex_index)
{
    const machine_set *machinery = &set->scene->source->machinery;
    for (size_t i = 0; i < machinery->machines.count; i++) {
        const machine *at = &machinery->machines.items[i];
        if (at->kind == MACHINE_MODEL && (brush_index - at->index < at->brush_count ||
                                          vertex_index - at->first_vertex < at->vertex_count)) {
            return set->mover_of_machine[i];
        }
    }
    return NO_INDEX;
}

static void add_face(referee *judge, winding face, uint32_t mover_index)
{
    obstacle made = {face, NULL, box_of_points(face.points, face.count), mover_index};
    assert_true(ARRAY_PUSH(judge->all, made));
}

referee referee_create(const clv_walker *walker)
{
    referee judge = {walker, .reach = box_empty()};
    const walk_world *set = &walker->world;
    const clv_scene *level = set->scene;
    for (size_t i = 0; level->layouts.count == 0 && i < scene_loose_count(level); i++) {
        uint32_t corner = level->mesh.corners.items[level->mesh.polygons.items[i].first_corner];
        if (!level->mesh.polygons.items[i].collision.passable) {
            add_face(&judge, tree_polygon_winding(set->tree, i),
                     mover_holding(set, NO_INDEX, corner));
        }
    }
    for (uint32_t i = 0; i < level->source->brushwork.brushes.count; i++) {
        const brush *solid = &level->source->brushwork.brushes.items[i];
        if (solid->role == BRUSH_CLIP ||
            (solid->role < BRUSH_ILLUSION && solid->contents >= CLV_CONTENTS_SKY)) {
            obstacle made = {.solid = solid, solid->bounds, mover_holding(set, i, NO_INDEX)};
            assert_true(ARRAY_PUSH(judge.all, made));
        }
    }
    for (uint32_t i = 0; i < level->source->movers.count; i++) {
        const rigid_body *body = set->poses.poses.items[i].body;
        for (size_t k = 0; body && k < body->tree->scene->mesh.polygons.count; k++) {
            add_face(&judge, tree_polygon_winding(body->tree, k), i);
        }
    }
    return judge;
}

void referee_free(referee *judge)
{
    ARRAY_FREE(judge->all);
    ARRAY_FREE(judge->near);
}

// By cutting away what is beyond each of the box's sides.
static bool face_enters(winding face, const transform *place, clv_box box)
{
    clv_vec3 points[2][MOST_CORNERS + 6];
    size_t count = face.count;
    assert_true(count <= MOST_CORNERS);
    for (size_t i = 0; i < count; i++) {
        points[0][i] = transform_point(place, face.points[i]);
    }
    for (int side = 0; side < 6; side++) {
        const clv_vec3 *from = points[side % 2];
        double sign = side % 2 ? 1 : -1, limit = vec3_along(side % 2 ? box.max : box.min, side / 2);
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            clv_vec3 start = from[i], end = from[(i + 1) % count];
            double first = sign * (vec3_along(start, side / 2) - limit),
                   second = sign * (vec3_along(end, side / 2) - limit);
            if (first < 0) {
                points[!(side % 2)][kept++] = start;
            }
            if ((first < 0) != (second < 0)) {
                points[!(side % 2)][kept++] = vec3_lerp(start, end, first / (first - second));
            }
        }
        count = kept;
    }
    return count > 0;
}

static bool brush_enters(const brush_set *set, const brush *solid, const transform *place,
                         clv_box box)
{
    transform back = transform_inverse(place);
    bool holds_centre = true;
    for (uint32_t i = 0; i < solid->side_count; i++) {
        const brush_side *side = &set->sides.items[solid->first_side + i];
        holds_centre &= plane_distance(side->plane, transform_point(&back, box_centre(box))) < 0;
        if (face_enters(brush_side_winding(set, side), place, box)) {
            return true;
        }
    }
    return holds_centre;
}

static bool sector_fits(const walk_world *set, uint32_t sector, clv_box box)
{
    if (sector == NO_INDEX) {
        return false;
    }
    const plan_flat *flats = set->scene->source->plans.items->sectors.items[sector].flats;
    double heights[] = {flats[FLOOR].height, flats[CEILING].height};
    for (size_t i = 0; i < set->scene->source->machinery.machines.count; i++) {
        const machine *at = &set->scene->source->machinery.machines.items[i];
        if (at->kind >= MACHINE_FLOOR && at->index == sector) {
            heights[at->kind == MACHINE_CEILING] +=
                set->poses.poses.items[set->mover_of_machine[i]].place.origin.z;
        }
    }
    return heights[FLOOR] <= box.min.z && heights[CEILING] >= box.max.z;
}

// As the game has it, for level flats: the box must fit the sector that its middle is in, which the
// nearest line to the east gives, and those on both sides of every line that it touches.
static bool fits_plan(const walk_world *set, clv_box box)
{
    const floor_plan *plan = set->scene->source->plans.items;
    clv_vec3 middle = box_centre(box);
    transform in_place = transform_identity();
    uint32_t home = NO_INDEX;
    double nearest = HUGE_VAL;
    for (const linedef *line = plan->lines.items; line < plan->lines.items + plan->lines.count;
         line++) {
        plan_point a = line->ends[0], b = line->ends[1];
        if (lesser(a.y, b.y) > box.max.y || greater(a.y, b.y) < box.min.y) {
            continue;
        }
        clv_vec3 ends[] = {plan_at(a, middle.z), plan_at(b, middle.z)};
        if (face_enters((winding){ends, 2}, &in_place, box) &&
            !(sector_fits(set, line->sides[0].sector, box) &&
              sector_fits(set, line->sides[1].sector, box))) {
            return false;
        }
        double east = (a.y > middle.y) != (b.y > middle.y)
                          ? a.x + (b.x - a.x) * (middle.y - a.y) / (b.y - a.y) - middle.x
                          : -1;
        if (east >= 0 && east < nearest) {
            nearest = east;
            home = line->sides[b.y > a.y].sector;
        }
    }
    return sector_fits(set, home, box);
}

// Each tile is taken down to the depths, so that being under it counts.
static bool enters_terrain(const terrain *ground, clv_box box)
{
    grid_point low = terrain_grid_point(ground, box.min),
               high = terrain_grid_point(ground, box.max);
    transform in_place = transform_identity();
    box.max.z = 1e9;
    for (uint32_t row = (uint32_t)greater(high.row, 0); row <= low.row && row < ground->rows;
         row++) {
        for (uint32_t column = (uint32_t)greater(low.column, 0);
             column <= high.column && column < ground->columns; column++) {
            clv_vec3 halves[2][3];
            terrain_tile_triangles(ground, row, column, halves);
            if (face_enters((winding){halves[0], 3}, &in_place, box) ||
                face_enters((winding){halves[1], 3}, &in_place, box)) {
                return true;
            }
        }
    }
    return false;
}

const char *referee_intrusion(referee *judge, clv_box box)
{
    const walk_world *set = &judge->walker->world;
    if (box_distance(judge->reach, box.min) > 0 || box_distance(judge->reach, box.max) > 0) {
        judge->reach = box_grown(box, 2 * box_radius(box));
        judge->near.count = 0;
        for (const obstacle *at = judge->all.items; at < judge->all.items + judge->all.count;
             at++) {
            if (at->mover != NO_INDEX || boxes_overlap(at->bounds, judge->reach)) {
                assert_true(ARRAY_PUSH(judge->near, *at));
            }
        }
    }
    for (size_t i = 0; i < judge->near.count; i++) {
        const obstacle *at = &judge->near.items[i];
        bool moves = at->mover != NO_INDEX;
        transform place = moves ? set->poses.poses.items[at->mover].place : transform_identity();
        if (boxes_overlap(moves ? box_moved(at->bounds, place) : at->bounds, box) &&
            (at->solid ? brush_enters(&set->scene->source->brushwork, at->solid, &place, box)
                       : face_enters(at->face, &place, box))) {
            return moves ? "a mover" : at->solid ? "a brush" : "a polygon";
        }
    }
    return set->scene->source->plans.items && !fits_plan(set, box) ? "a sector's solid"
           : set->scene->source->terrains.items &&
                   enters_terrain(set->scene->source->terrains.items, box)
               ? "the terrain"
               : NULL;
}

bool referee_encloses(const referee *judge, clv_vec3 point)
{
    const clv_tree *tree = judge->walker->world.tree;
    if (tree->scene->source->plans.items) {
        return fits_plan(&judge->walker->world, (clv_box){point, point});
    }
    unsigned sides = 0;
    for (size_t i = 0; i < tree->scene->mesh.polygons.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double along =
                line_meets_polygon(point, vec3_axis(axis), tree_polygon_winding(tree, i), -1e-6);
            sides |= isnan(along) ? 0 : 1U << (2 * axis + (along > 0));
        }
    }
    return sides == 0x3F;
}
