// Gathering the boundary faces of meshes, floor plans, brushes and terrain into one set.
#include "compile/cells/boundaries.h"

#include "compile/brushes/csg.h"
#include "level/plan_volume.h"

// A game's compiler rounds its faces this far from the brushes that they came from.
#define COMPILED_FACE_TOLERANCES 8

bool boundaries_add(boundary_set *set, boundary face, const uint32_t *joints, size_t count)
{
    face.first_corner = (uint32_t)set->corners.count;
    face.corner_count = (uint32_t)count;
    return ARRAY_APPEND(set->corners, joints, count) && ARRAY_PUSH(set->faces, face);
}

bool boundaries_add_winding(boundary_set *set, boundary face, winding shape)
{
    face.first_corner = (uint32_t)set->corners.count;
    face.corner_count = (uint32_t)shape.count;
    bool done = true;
    for (size_t i = 0; done && i < shape.count; i++) {
        done = ARRAY_PUSH(set->corners, (uint32_t)set->points.count) &&
               ARRAY_PUSH(set->points, shape.points[i]);
    }
    return done && ARRAY_PUSH(set->faces, face);
}

bool boundary_points(const boundary_set *set, const boundary *face, point_array *points)
{
    if (!ARRAY_RESIZE(*points, (size_t)face->corner_count)) {
        return false;
    }
    for (size_t i = 0; i < face->corner_count; i++) {
        points->items[i] = set->points.items[set->corners.items[face->first_corner + i]];
    }
    return true;
}

clv_vec3 boundary_area_vector(const boundary_set *set, const boundary *face)
{
    clv_vec3 hub = boundary_point(set, face, 0), sum = {0, 0, 0};
    for (size_t i = 2; i < face->corner_count; i++) {
        sum = vec3_add(sum, vec3_cross(vec3_sub(boundary_point(set, face, i - 1), hub),
                                       vec3_sub(boundary_point(set, face, i), hub)));
    }
    return vec3_scale(sum, 0.5);
}

double boundary_measure(const boundary_set *set, const boundary *face, clv_vec3 apex, double *area)
{
    const uint32_t *joints = set->corners.items + face->first_corner;
    const clv_vec3 *points = set->points.items;
    double volume = 0;
    for (size_t i = 2; i < face->corner_count; i++) {
        clv_vec3 hub = points[joints[0]];
        clv_vec3 spanned =
            vec3_cross(vec3_sub(points[joints[i - 1]], hub), vec3_sub(points[joints[i]], hub));
        volume += vec3_dot(spanned, vec3_sub(hub, apex)) / 6;
        *area += vec3_length(spanned) / 2;
    }
    return volume;
}

static bool add_cutting_face(void *set, winding face)
{
    return boundaries_add_winding(set, (boundary){.polygon = NO_INDEX, .only_cuts = true}, face);
}

static bool add_brush_faces(boundary_set *set, progress *meter)
{
    const clv_cells *cells = set->cells;
    face_list faces = face_list_empty(cells->heap);
    csg_input world = {&cells->scene->source->brushwork, &cells->brushes, cells->scene->tolerance,
                       WORLD_MODEL};
    bool done = csg_find_faces(&world, FACES_BETWEEN_CONTENTS, &faces, meter) &&
                faces_merge(&faces, world.set);
    for (size_t i = 0; done && i < faces.faces.count; i++) {
        done = add_cutting_face(set, faces.faces.items[i].shape);
    }
    face_list_free(&faces);
    return done;
}

// Most faces of a level that a game's compiler made are the sides of its brushes.
static bool lies_on_brush(const clv_cells *cells, winding face)
{
    const brush_set *brushwork = &cells->scene->source->brushwork;
    double margin = COMPILED_FACE_TOLERANCES * cells->tolerance;
    clv_vec3 centre = polygon_centre(face);
    clv_box near = box_grown((clv_box){centre, centre}, margin);
    for (uint32_t cursor = 0, i;
         (i = box_index_next(&cells->brushes, near, &cursor)) != NO_INDEX;) {
        const brush *solid = &brushwork->brushes.items[i];
        if (solid->role < BRUSH_ILLUSION && solid->contents >= CLV_CONTENTS_SKY &&
            brush_contains(brushwork, solid, centre, margin)) {
            return true;
        }
    }
    return false;
}

// Marks the vertices of doors and lifts, which stay out of the cells.
static void mark_doors(const clv_source *source, bool *is_of_door)
{
    for (size_t i = 0; i < source->machinery.machines.count; i++) {
        const machine *door = &source->machinery.machines.items[i];
        size_t end =
            door->kind == MACHINE_MODEL ? (size_t)door->first_vertex + door->vertex_count : 0;
        for (size_t k = door->first_vertex; k < end && k < source->mesh.vertices.count; k++) {
            is_of_door[k] = true;
        }
    }
}

// Thin polygons form shells of their own, so that a pane does not open the box that it touches.
// Among brushes they are curved patches, and enclose nothing.
static bool add_mesh(boundary_set *set, bool thin)
{
    const clv_scene *scene = set->cells->scene;
    const clv_source *source = scene->source;
    bool among_brushes = source->brushwork.brushes.count > 0 || source->brushwork.is_compiled;
    index_array chosen = {.heap = scene->heap};
    point_array points = {.heap = scene->heap};
    bool *is_of_door = HEAP_NEW(scene->heap, bool, source->mesh.vertices.count);
    bool done = is_of_door != NULL;
    if (done) {
        mark_doors(source, is_of_door);
    }
    for (uint32_t i = 0; done && i < source->mesh.polygons.count; i++) {
        const polygon *face = &source->mesh.polygons.items[i];
        if (face->collision.thin != thin ||
            is_of_door[source->mesh.corners.items[face->first_corner]]) {
            continue;
        }
        bool is_compiled = source->brushwork.is_compiled;
        done = (!is_compiled || mesh_polygon_points(&scene->mesh, i, &points)) &&
               ((is_compiled && lies_on_brush(set->cells, winding_of(points))) ||
                ARRAY_PUSH(chosen, i));
    }
    enclosing rule = set->whole      ? ENCLOSES_NOTHING
                     : !thin         ? ENCLOSES_ONCE_MENDED
                     : among_brushes ? ENCLOSES_NOTHING
                                     : ENCLOSES_IF_CLOSED;
    done = done && boundaries_add_polygons(set, &chosen, rule);
    heap_free(scene->heap, is_of_door);
    ARRAY_FREE(chosen);
    ARRAY_FREE(points);
    return done;
}

// Contents change across a plan's faces even where a trace passes, as at water or the sky.
static bool add_plans(boundary_set *set)
{
    const clv_scene *scene = set->cells->scene;
    index_array stopping = {.heap = scene->heap};
    point_array points = {.heap = scene->heap};
    bool done = true;
    for (size_t i = scene->source->mesh.polygons.count; done && i < scene_loose_count(scene); i++) {
        done = scene->mesh.polygons.items[i].collision.passable
                   ? mesh_polygon_points(&scene->mesh, i, &points) &&
                         add_cutting_face(set, winding_of(points))
                   : ARRAY_PUSH(stopping, (uint32_t)i);
    }
    done = done && boundaries_add_polygons(set, &stopping, ENCLOSES_NOTHING);
    for (size_t i = 0; done && i < scene->layouts.count; i++) {
        done = plan_visit_hull(scene, &scene->layouts.items[i], set->cells->bounds,
                               add_cutting_face, set);
    }
    ARRAY_FREE(stopping);
    ARRAY_FREE(points);
    return done;
}

boundary_set boundaries_empty(clv_cells *cells)
{
    const clv_allocator *heap = cells->heap;
    return (boundary_set){.cells = cells,
                          .points.heap = heap,
                          .corners.heap = heap,
                          .faces.heap = heap,
                          .inward.heap = heap,
                          .bodies.heap = heap,
                          .thinnest = HUGE_VAL};
}

bool boundaries_add_meshes(boundary_set *set)
{
    return add_mesh(set, false) && add_mesh(set, true);
}

bool boundaries_gather(boundary_set *set, clv_cells *cells, const clv_cells *whole, progress *meter,
                       clv_error *error)
{
    *set = boundaries_empty(cells);
    set->whole = whole;
    return (add_brush_faces(set, meter) && boundaries_add_meshes(set) && add_plans(set) &&
            boundaries_add_terrain(set)) ||
           progress_fail(meter, error);
}

void boundaries_free(boundary_set *set)
{
    ARRAY_FREE(set->points);
    ARRAY_FREE(set->corners);
    ARRAY_FREE(set->faces);
    ARRAY_FREE(set->inward);
    ARRAY_FREE(set->bodies);
}
