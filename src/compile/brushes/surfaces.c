// Making the drawn polygons of brushes: CSG, removal of the faces that look into the outside,
// merging, and mending of T-junctions.
#include "compile/brushes/surfaces.h"

#include "compile/options.h"
#include "geometry/junctions.h"
#include "level/cells.h"

// A face is cut wherever an opaque brush touches it, so all of it looks into the same space.
static bool faces_outside(const clv_cells *cells, const csg_face *face)
{
    const brush_set *set = &cells->scene->source->brushwork;
    clv_vec3 probe =
        vec3_add_scaled(polygon_centre(face->shape), set->sides.items[face->side].plane.normal,
                        PLANE_THICKNESS_TOLERANCES * cells->tolerance);
    return set->brushes.items[face->brush].model == WORLD_MODEL &&
           cells->cells.items[cells_find(cells, probe)].contents == CLV_CONTENTS_OUTSIDE;
}

static void drop_outside(face_list *list, const clv_cells *cells)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->faces.count; i++) {
        list->faces.items[kept] = list->faces.items[i];
        kept += !faces_outside(cells, &list->faces.items[i]);
    }
    list->faces.count = kept;
}

bool find_drawn_faces(const csg_input *given, const clv_cells *cells, face_list *found,
                      progress *meter)
{
    bool done = csg_find_faces(given, FACES_DRAWN, found, meter);
    if (cells) {
        drop_outside(found, cells);
    }
    return done && faces_merge(found, given->set);
}

static bool add_face(clv_scene *scene, const csg_face *face, winding shape, clv_error *error)
{
    const brush_set *set = &scene->source->brushwork;
    const brush_side *side = &set->sides.items[face->side];
    size_t first = scene->mesh.vertices.count;
    polygon added = {.material = side->material,
                     .line = set->brushes.items[face->brush].line,
                     .collision = side->collision};
    if (!mesh_add_winding(&scene->mesh, added, shape, error)) {
        return false;
    }
    for (int k = 0; k < 2; k++) {
        // Whole repeats are subtracted, so that floats stay precise far from the origin.
        // An even number, as a ripple is two repeats long.
        double repeats =
            2 * floor((vec3_dot(side->uv[k].axis, shape.points[0]) + side->uv[k].offset) / 2);
        for (size_t i = 0; i < shape.count; i++) {
            scene->mesh.vertices.items[first + i].uv[k] =
                (float)(vec3_dot(side->uv[k].axis, shape.points[i]) + side->uv[k].offset - repeats);
        }
    }
    return ARRAY_PUSH(scene->link_of_face, face->link) || FAIL_MEMORY(error);
}

static bool add_faces(clv_scene *scene, const face_list *list, progress *meter, clv_error *error)
{
    progress_begin_stage(meter, 1);
    junction_set junctions = junctions_empty(scene->heap, SURFACE_TOLERANCES * scene->tolerance);
    point_array mended = {.heap = scene->heap};
    bool done = true;
    for (size_t i = 0; done && i < list->faces.count; i++) {
        done = junctions_add(&junctions, list->faces.items[i].shape);
    }
    done = (done && junctions_prepare(&junctions)) || FAIL_MEMORY(error);
    for (size_t i = 0; done && i < list->faces.count; i++) {
        done =
            ((junctions_mend(&junctions, list->faces.items[i].shape, &mended) &&
              progress_tick(meter, i, list->faces.count)) ||
             progress_fail(meter, error)) &&
            (mended.count < 3 || add_face(scene, &list->faces.items[i], winding_of(mended), error));
    }
    junctions_free(&junctions);
    ARRAY_FREE(mended);
    return done;
}

bool scene_add_brush_surfaces(clv_scene *scene, const clv_cells *cells,
                              const clv_tree_options *options, clv_error *error)
{
    progress meter = tree_options_meter(options);
    progress_begin_stage(&meter, 0.5);
    face_list list = face_list_empty(scene->heap);
    csg_input all = {&scene->source->brushwork, &cells->brushes, scene->tolerance, EVERY_MODEL};
    bool done = ((find_drawn_faces(&all, cells, &list, &meter) &&
                  ARRAY_APPEND(scene->links, list.links.items, list.links.count)) ||
                 progress_fail(&meter, error)) &&
                add_faces(scene, &list, &meter, error) && progress_finish(&meter, error);
    scene->is_mended = true;
    face_list_free(&list);
    return done;
}
