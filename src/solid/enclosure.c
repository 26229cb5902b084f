#include "solid/enclosure.h"

#include "geometry/exact.h"

uint32_t scene_input_material(const clv_scene *scene, uint32_t input)
{
    const brush_side *side = scene_side_of(scene, input);
    uint32_t material = side                ? side->material
                        : input != NO_INDEX ? scene->mesh.polygons.items[input].material
                                            : NO_INDEX;
    return material == NO_INDEX ? DEFAULT_MATERIAL : material;
}

// How often the faces wind round a point, counted along a line to the edge of the bounds.
static int winding_at(const boundary_set *set, const box_index *boxes, clv_vec3 point)
{
    clv_box bounds = set->cells->bounds;
    exact_grid grid = exact_grid_for(bounds);
    clv_box line = {point, vec3_with(point, 0, bounds.max.x)};
    exact_point inner = exact_snap_point(grid, line.min), outer = exact_snap_point(grid, line.max);
    line = box_grown(line, set->cells->tolerance);
    int sum = 0;
    for (uint32_t cursor = 0, i; (i = box_index_next(boxes, line, &cursor)) != NO_INDEX;) {
        const boundary *face = &set->faces.items[i];
        for (size_t k = 2; k < face->corner_count; k++) {
            const exact_point fan[] = {exact_snap_point(grid, boundary_point(set, face, 0)),
                                       exact_snap_point(grid, boundary_point(set, face, k - 1)),
                                       exact_snap_point(grid, boundary_point(set, face, k))};
            sum += face->weight * exact_crossing(fan, outer, inner);
        }
    }
    return sum;
}

typedef struct face_search {
    const boundary_set *set;
    box_index boxes;
} face_search;

static int count_windings(void *context, clv_vec3 point)
{
    const face_search *search = context;
    return winding_at(search->set, &search->boxes, point);
}

static bool drop_rooms(boundary_set *set)
{
    face_search search = {set, {.nodes.heap = set->faces.heap}};
    point_array shape = {.heap = set->faces.heap};
    bool done = true;
    for (uint32_t i = 0; done && set->inward.count > 0 && i < set->faces.count; i++) {
        done = boundary_points(set, &set->faces.items[i], &shape) &&
               (shape.count == 0 ||
                box_index_add(&search.boxes, box_of_points(shape.items, shape.count), i));
    }
    done = done && box_index_build(&search.boxes) &&
           boundaries_drop_rooms(set, count_windings, &search);
    box_index_free(&search.boxes);
    ARRAY_FREE(shape);
    return done;
}

static bool add_brushes(boundary_set *set)
{
    const clv_scene *scene = set->cells->scene;
    const brush_set *brushwork = &scene->source->brushwork;
    bool done = true;
    for (size_t i = 0; done && !brushwork->is_compiled && i < brushwork->brushes.count; i++) {
        const brush *solid = &brushwork->brushes.items[i];
        if (solid->role >= BRUSH_ILLUSION || solid->contents != CLV_CONTENTS_SOLID) {
            continue;
        }
        for (uint32_t k = solid->first_side; done && k < solid->first_side + solid->side_count;
             k++) {
            boundary face = {.shell = set->shell_count,
                             .polygon = (uint32_t)scene_loose_count(scene) + k,
                             .weight = 1};
            done = boundaries_add_winding(
                set, face, brush_side_winding(brushwork, &brushwork->sides.items[k]));
        }
        set->shell_count++;
    }
    return done;
}

static void turn_outward(boundary_set *set, boundary *face)
{
    uint32_t *ring = set->corners.items + face->first_corner;
    for (size_t i = 1; face->weight < 0 && i < face->corner_count - i; i++) {
        SWAP(uint32_t, ring[i], ring[face->corner_count - i]);
    }
    face->weight = 1;
}

static bool encloses(const boundary *face)
{
    return face->weight != 0 && face->corner_count >= 3;
}

// Keeps the faces that enclose something, and sorts them by their shells with a counting sort.
static bool sort_faces(enclosure *made)
{
    boundary_set *set = &made->surface;
    const clv_allocator *heap = set->faces.heap;
    uint32_t *places = HEAP_NEW(heap, uint32_t, set->shell_count + 1);
    boundary *all = heap_copy(heap, set->faces.items, set->faces.count * sizeof *all);
    bool done = places && all;
    for (size_t i = 0; done && i < set->faces.count; i++) {
        if (encloses(&all[i])) {
            places[all[i].shell + 1]++;
        } else if (all[i].stops && !all[i].only_cuts && all[i].polygon != NO_INDEX) {
            done = ARRAY_PUSH(made->sheets, all[i].polygon);
        }
    }
    for (size_t i = 0; done && i < set->shell_count; i++) {
        places[i + 1] += places[i];
    }
    for (size_t i = 0; done && i < set->faces.count; i++) {
        if (encloses(&all[i])) {
            turn_outward(set, &all[i]);
            set->faces.items[places[all[i].shell]++] = all[i];
        }
    }
    set->faces.count = done ? places[set->shell_count] : 0;
    heap_free(heap, places);
    heap_free(heap, all);
    return done;
}

bool enclosure_find(enclosure *made, const clv_scene *scene, bool with_brushes)
{
    clv_box bounds = box_is_empty(scene->bounds) ? (clv_box){.min.x = 0} : scene->bounds;
    *made =
        (enclosure){scene, .sheets.heap = scene->heap,
                    .settings = {scene, scene->heap, bounds, box_grown(bounds, box_radius(bounds)),
                                 scene->tolerance, .warnings = warnings_empty(scene->heap)}};
    made->surface = boundaries_empty(&made->settings);
    if (!boundaries_add_meshes(&made->surface) || !drop_rooms(&made->surface)) {
        return false;
    }
    boundaries_warn(&made->surface);
    return (!with_brushes || add_brushes(&made->surface)) && sort_faces(made);
}

void enclosure_free(enclosure *freed)
{
    boundaries_free(&freed->surface);
    ARRAY_FREE(freed->sheets);
    warnings_free(&freed->settings.warnings);
}
