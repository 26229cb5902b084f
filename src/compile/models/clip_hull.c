// A box that touches no brush is wholly inside the level or wholly outside, so the level's own
// cells tell which faces of the grown brushes look outward. The tree is built once, from the rest.
#include "compile/models/model.h"

typedef struct grown_model {
    const brush_model *model;
    brush_set set;
    box_index index;
    plane_array planes; // of the set's sides
    csg_input brushes;
} grown_model;

static bool add_grown(grown_model *grown, const obstacle_set *obstacles, const grown_solid *solid,
                      polyhedron shape[2])
{
    brush_set *set = &grown->set;
    bool done = obstacle_shape(obstacles, solid, &shape[0], &shape[1]) &&
                ARRAY_PUSH(set->brushes, (brush){CLV_CONTENTS_SOLID, BRUSH_STRUCTURAL,
                                                 .first_side = (uint32_t)set->sides.count,
                                                 .side_count = (uint32_t)shape->faces.count,
                                                 .bounds = solid->bounds});
    for (size_t i = 0; done && i < shape->faces.count; i++) {
        const polyhedron_face *face = &shape->faces.items[i];
        brush_side side = {obstacles->planes.items[solid->first_plane + face->label],
                           .first_point = (uint32_t)set->points.count + face->first_point,
                           .point_count = face->point_count};
        done = ARRAY_PUSH(set->sides, side) && ARRAY_PUSH(grown->planes, side.plane);
    }
    return done && ARRAY_APPEND(set->points, shape->points.items, shape->points.count);
}

static bool grow_brushes(grown_model *grown, clv_box by, clv_error *error)
{
    const brush_set *own = grown->model->brushes.set;
    const clv_allocator *heap = own->brushes.heap;
    obstacle_set obstacles =
        obstacles_empty(heap, by, model_space(grown->model, by), grown->model->tolerance);
    polyhedron shape[] = {polyhedron_empty(heap), polyhedron_empty(heap)};
    bool done = true;
    for (size_t i = 0; done && i < own->brushes.count; i++) {
        done = !brush_stops_sweeps(&own->brushes.items[i]) ||
               (obstacles_add_brush(&obstacles, own, &own->brushes.items[i], NULL) &&
                add_grown(grown, &obstacles, &obstacles.all.items[obstacles.all.count - 1], shape));
    }
    done = (done && csg_index_brushes(&grown->set, &grown->index)) ||
           obstacles_fail(&obstacles, error);
    polyhedron_free(&shape[0]);
    polyhedron_free(&shape[1]);
    obstacles_free(&obstacles);
    return done;
}

static bool find_faces(const grown_model *grown, hull_faces *faces)
{
    face_list list = face_list_empty(faces->all.heap);
    bool done = csg_find_faces(&grown->brushes, FACES_BETWEEN_CONTENTS, &list, &(progress){0});
    for (size_t i = 0; done && i < list.faces.count; i++) {
        const csg_face *face = &list.faces.items[i];
        done = model_is_outside_at(grown->model, polygon_centre(face->shape)) ||
               hull_faces_add(faces, (hull_face){face->side, .is_detail = true}, face->shape);
    }
    face_list_free(&list);
    return done;
}

static uint32_t number_leaf(void *context, const hull_leaf *found)
{
    const grown_model *grown = context;
    bool is_solid = csg_densest_at(&grown->brushes, found->centre,
                                   BOUNDARY_CUT_TOLERANCES * grown->brushes.tolerance) ||
                    model_is_outside_at(grown->model, found->centre);
    return is_solid ? HULL_SOLID : 0;
}

bool clip_hull_build(hull *made, const brush_model *model, clv_box by, clv_error *error)
{
    const clv_allocator *heap = model->brushes.set->brushes.heap;
    grown_model grown = {model,
                         {.brushes.heap = heap, .sides.heap = heap, .points.heap = heap},
                         {.nodes.heap = heap},
                         {.heap = heap},
                         {&grown.set, &grown.index, model->brushes.tolerance, WORLD_MODEL}};
    hull_faces faces = {.all.heap = heap, .points.heap = heap};
    *made = (hull){0};
    bool done = grow_brushes(&grown, by, error) &&
                (find_faces(&grown, &faces) || FAIL_MEMORY(error)) &&
                hull_divide(made, &faces,
                            &(hull_rules){model_space(model, by), model->tolerance,
                                          grown.planes.items, number_leaf, &grown},
                            error);
    ARRAY_FREE(faces.all);
    ARRAY_FREE(faces.points);
    ARRAY_FREE(grown.planes);
    box_index_free(&grown.index);
    brush_set_free(&grown.set);
    return done;
}
