// A closed portal stops sight, unless the surface on it can be seen through or may move away.
// Portals do not know their surfaces, so the cells on both sides of each such polygon are marked,
// and a portal between two marked cells counts as open.
#include "compile/vis/clear_portals.h"

#include "base/sort.h"

typedef enum cell_mark {
    MARK_NONE,
    MARK_GLAZED,
    MARK_MOVING, // of a sector whose floor or ceiling moves, so that all its portals may open
} cell_mark;

static bool mark_glazed(void *marks, winding part, uint32_t at)
{
    (void)part;
    ((uint8_t *)marks)[at & ~LEAF_BIT] = MARK_GLAZED;
    return true;
}

// A portal may lie a tolerance or so from its polygon, with a sliver of a cell between them.
static bool mark_beside(polygon_fall *fall, const clv_cells *cells, size_t index,
                        point_array *moved, uint8_t *marks)
{
    const polygon *face = &cells->scene->mesh.polygons.items[index];
    bool done = ARRAY_RESIZE(*moved, face->corner_count);
    clv_vec3 normal = {0, 0, 0};
    static const double steps[] = {0, -0.5, 0.5, -PLANE_THICKNESS_TOLERANCES,
                                   PLANE_THICKNESS_TOLERANCES};
    for (size_t k = 0; done && k < COUNT_OF(steps); k++) {
        for (size_t i = 0; i < moved->count; i++) {
            moved->items[i] = vec3_add_scaled(scene_corner(cells->scene, face, i)->position, normal,
                                              steps[k] * cells->tolerance);
        }
        normal = polygon_plane(winding_of(*moved)).normal;
        done = fall_polygon(fall, cells->root, winding_of(*moved), normal, mark_glazed, marks);
    }
    return done;
}

static bool mark_cells(const clv_cells *cells, uint8_t *marks)
{
    const clv_scene *scene = cells->scene;
    partition_nodes nodes = cells->nodes;
    nodes.heap = cells->heap;
    polygon_fall fall = fall_start(&nodes, CELL_CUT_TOLERANCES * cells->tolerance, false);
    point_array moved = {.heap = cells->heap};
    index_array sectors = {.heap = cells->heap};
    bool done = true;
    for (size_t i = 0; done && i < scene->mesh.polygons.count; i++) {
        const clv_material *material = scene_material_of(scene, i);
        done = (material_hides_all(material) && material->dissolved == NO_INDEX) ||
               scene->mesh.polygons.items[i].collision.passable ||
               mark_beside(&fall, cells, i, &moved, marks);
    }
    const machine_set *machinery = &scene->source->machinery;
    for (size_t i = 0; done && i < machinery->machines.count; i++) {
        done = machinery->machines.items[i].kind < MACHINE_FLOOR ||
               ARRAY_PUSH(sectors, machinery->machines.items[i].index);
    }
    indices_sort_unique(&sectors);
    for (size_t i = 0; sectors.count > 0 && i < cells->sectors.count; i++) {
        if (bsearch(&cells->sectors.items[i], sectors.items, sectors.count, sizeof(uint32_t),
                    by_index)) {
            marks[i] = MARK_MOVING;
        }
    }
    fall_free(&fall);
    ARRAY_FREE(moved);
    ARRAY_FREE(sectors);
    return done;
}

static bool can_hold_eye(const clv_cells *cells, const uint8_t *marks, uint32_t index)
{
    return contents_are_open(cells->cells.items[index].contents) || marks[index] == MARK_MOVING;
}

static bool passes_sight(const clv_cells *cells, const uint8_t *marks, const cell_portal *portal)
{
    uint32_t front = portal->cell[FRONT], back = portal->cell[BACK];
    const cell *all = cells->cells.items;
    if (all[front].contents == CLV_CONTENTS_OUTSIDE || all[back].contents == CLV_CONTENTS_OUTSIDE) {
        return false;
    }
    if (marks[front] == MARK_MOVING || marks[back] == MARK_MOVING) {
        return (can_hold_eye(cells, marks, front) || marks[front]) &&
               (can_hold_eye(cells, marks, back) || marks[back]);
    }
    return !portal->is_closed || (marks[front] && marks[back]);
}

static bool flood(const clv_cells *cells, const uint8_t *marks, uint64_t *is_entered,
                  index_array *entered, index_array *portals)
{
    bool done = true;
    for (uint32_t i = 0; done && i < cells->cells.count; i++) {
        if (can_hold_eye(cells, marks, i)) {
            bit_set(is_entered, i);
            done = ARRAY_PUSH(*entered, i);
        }
    }
    for (size_t next = 0; done && next < entered->count; next++) {
        uint32_t here = entered->items[next];
        clv_cell own = clv_cells_cell(cells, here);
        for (size_t i = 0; done && i < own.portal_count; i++) {
            const cell_portal *portal = &cells->portals.items[own.portals[i]];
            uint32_t other = portal_other_cell(portal, here);
            if (passes_sight(cells, marks, portal)) {
                done = (bit_at(is_entered, other) || ARRAY_PUSH(*entered, other)) &&
                       (portal->cell[FRONT] != here || ARRAY_PUSH(*portals, own.portals[i]));
                bit_set(is_entered, other);
            }
        }
    }
    return done;
}

bool find_clear_portals(const clv_cells *cells, index_array *entered, index_array *portals)
{
    uint8_t *marks = HEAP_NEW(cells->heap, uint8_t, cells->cells.count);
    uint64_t *is_entered = HEAP_NEW(cells->heap, uint64_t, bit_words(cells->cells.count));
    bool done = marks && is_entered && mark_cells(cells, marks) &&
                flood(cells, marks, is_entered, entered, portals);
    heap_free(cells->heap, marks);
    heap_free(cells->heap, is_entered);
    return done;
}
