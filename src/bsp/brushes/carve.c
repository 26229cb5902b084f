#include "bsp/brushes/carve.h"

#include "bsp/brushes/csg.h"
#include "bsp/cells/cells.h"
#include "geometry/junctions.h"

// A face is cut wherever an opaque brush touches it, so all of it looks into the same space.
static bool faces_outside(const clv_cells *cells, const carved_face *face)
{
    const brush_set *set = &cells->scene->brushwork;
    clv_vec3 probe =
        vec3_add_scaled(polygon_centre(face->shape), set->sides.items[face->side].plane.normal,
                        2 * cells->tolerance);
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

static bool add_face(clv_scene *scene, const carved_face *face, winding shape, clv_error *error)
{
    brush_set *set = &scene->brushwork;
    const brush_side *side = &set->sides.items[face->side];
    size_t first = scene->vertices.count;
    if (!clv_scene_add_face(scene, shape.points, shape.count, error)) {
        return false;
    }
    polygon *added = &scene->polygons.items[scene->polygons.count - 1];
    added->material = side->material;
    added->line = set->brushes.items[face->brush].line;
    for (int k = 0; k < 2; k++) {
        // Less whole repeats, so that floats hold them well however far out the face is.
        double repeats = floor(vec3_dot(side->uv[k].axis, shape.points[0]) + side->uv[k].offset);
        for (size_t i = 0; i < shape.count; i++) {
            scene->vertices.items[first + i].uv[k] =
                (float)(vec3_dot(side->uv[k].axis, shape.points[i]) + side->uv[k].offset - repeats);
        }
    }
    return ARRAY_PUSH(set->link_of_face, face->link) || FAIL_MEMORY(error);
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

bool scene_carve(clv_scene *scene, const clv_cells *cells, const clv_tree_options *options,
                 clv_error *error)
{
    progress meter = tree_options_meter(options);
    progress_begin_stage(&meter, 0.5);
    face_list list = face_list_empty(scene->heap);
    bool done = csg_find_faces(scene, &cells->brushes, FACES_DRAWN, &list, &meter);
    drop_outside(&list, cells);
    // The faces are flat and convex already, and within the bounds.
    scene->finished = false;
    done = ((done && faces_merge(&list, scene) &&
             ARRAY_APPEND(scene->brushwork.links, list.links.items, list.links.count)) ||
            progress_fail(&meter, error)) &&
           add_faces(scene, &list, &meter, error) && progress_finish(&meter, error);
    scene->finished = scene->is_mended = true;
    face_list_free(&list);
    return done;
}
