// Casts a picking ray against terrain, the tree's fragments and movers.
#include "inspect/pick.h"

#include "collide/terrain.h"

typedef struct picker {
    const pick_ray *line;
    double tolerance;
    contact first;
    pick found;
} picker;

// Records the hit and returns true if the face is drawn and is the nearest so far. Of coincident
// faces the last is drawn on top, so a later face wins a tie within the tolerance.
static bool comes_first(picker *search, winding face, clv_plane plane, const clv_material *material)
{
    const pick_ray *line = search->line;
    bool is_drawn = !(line->from_above && material->overhead) &&
                    (line->sees_backs || material_shows_back(material) ||
                     plane_distance(plane, line->start) > 0);
    contact met = NO_CONTACT;
    if (!is_drawn ||
        !segment_meets_polygon(line->start, line->end, face, plane, search->tolerance, &met) ||
        met.fraction >
            search->first.fraction + search->tolerance / vec3_distance(line->start, line->end)) {
        return false;
    }
    search->first = met;
    return true;
}

static void pick_fragments(picker *search, const clv_tree *tree)
{
    moving_box ray = {.start = search->line->start, .end = search->line->end};
    for (uint32_t index = 0; index < tree->nodes.count;) {
        if (!box_comes_near(&ray, tree->boxes.items[index], search->tolerance,
                            search->first.fraction)) {
            index = node_subtree_end(tree, index);
            continue;
        }
        const node *at = &tree->nodes.items[index++];
        for (uint32_t i = at->first_fragment; i < at->first_fragment + at->fragment_count; i++) {
            const fragment *part = &tree->fragments.items[i];
            const bool *hidden = search->line->hides_polygon;
            if (!(hidden && hidden[part->polygon]) &&
                comes_first(search, tree_fragment_winding(tree, part),
                            tree->planes.items[part->polygon],
                            scene_material_of(tree->scene, part->polygon))) {
                search->found = (pick){PICKED_FRAGMENT, i, .polygon = part->polygon};
            }
        }
    }
}

static void pick_movers(picker *search, const pose_set *set)
{
    for (uint32_t index = 0; index < set->scene->source->movers.count; index++) {
        const pose *posed = &set->poses.items[index];
        for (uint32_t i = posed->triangles.first;
             i < posed->triangles.first + posed->triangles.count; i++) {
            clv_vec3 points[3];
            pose_points(set, posed, i, points);
            winding face = {points, 3};
            clv_plane plane = polygon_plane(face);
            if (!vec3_is_zero(plane.normal) &&
                comes_first(search, face, plane, posed_material(set, i))) {
                search->found =
                    (pick){PICKED_MOVER, index, .polygon = set->triangles.items[i].polygon,
                           .thing = &set->scene->source->movers.items[index]};
            }
        }
    }
}

pick pick_surface(const clv_tree *tree, const pose_set *poses, const pick_ray *line)
{
    const clv_scene *scene = tree->scene;
    picker search = {line, scene->tolerance, NO_CONTACT, {.kind = PICKED_NOTHING}};
    for (uint32_t i = 0; i < scene->source->terrains.count; i++) {
        uint32_t triangle = terrain_trace(&scene->source->terrains.items[i], line->start, line->end,
                                          scene->tolerance, &search.first);
        if (triangle != NO_INDEX) {
            search.found = (pick){PICKED_TERRAIN, .index = triangle, .terrain = i};
        }
    }
    pick_fragments(&search, tree);
    if (poses) {
        pick_movers(&search, poses);
    }
    search.found.point = vec3_lerp(line->start, line->end, lesser(search.first.fraction, 1));
    return search.found;
}
