// The sides of a door's or a lift's brushes that are not drawn, such as the clip brush in a
// grating. They are no polygons of its mover, but stop the walker all the same.
#include "geometry/tolerance.h"
#include "walk/stage.h"

bool stage_find_unseen(stage *set, clv_error *error)
{
    const clv_scene *level = set->level;
    const brush_set *brushwork = &level->brushwork;
    uint32_t most_points = 0;
    set->unseen = HEAP_NEW(level->heap, unseen_part, set->cast->movers.count);
    for (size_t i = 0; set->unseen && i < level->machinery.machines.count; i++) {
        const machine *model = &level->machinery.machines.items[i];
        if (model->kind != MACHINE_MODEL || set->mover_of_machine[i] == NO_INDEX) {
            continue;
        }
        unseen_part part = {model->index, .at_rest = box_empty()};
        for (uint32_t k = model->index;
             k < brushwork->brushes.count && k - model->index < model->brush_count; k++) {
            const brush *solid = &brushwork->brushes.items[k];
            for (uint32_t n = 0; brush_stops_sweeps(solid) && n < solid->side_count; n++) {
                const brush_side *side = &brushwork->sides.items[solid->first_side + n];
                most_points = side->point_count > most_points ? side->point_count : most_points;
                if (solid->role == BRUSH_CLIP || side->material == NO_INDEX) {
                    part.end_brush = k + 1;
                    part.at_rest = box_union(part.at_rest, solid->bounds);
                }
            }
        }
        set->unseen[set->mover_of_machine[i]] = part;
    }
    set->moved_points = HEAP_NEW(level->heap, clv_vec3, most_points);
    return (set->unseen && set->moved_points) || FAIL_MEMORY(error);
}

static void meet_brush(const stage *set, const brush *solid, const transform *place,
                       const moving_box *box, contact *first)
{
    const brush_set *brushwork = &set->level->brushwork;
    double margin = SURFACE_TOLERANCES * set->tolerance;
    transform back = transform_inverse(place);
    if (brush_contains(brushwork, solid, transform_point(&back, box->start), -margin)) {
        *first = (contact){.fraction = -1};
    }
    clv_box start = {vec3_sub(box->start, box->half_size), vec3_add(box->start, box->half_size)};
    for (uint32_t i = 0; i < solid->side_count; i++) {
        const brush_side *side = &brushwork->sides.items[solid->first_side + i];
        winding face = brush_side_winding(brushwork, side);
        for (size_t k = 0; k < face.count; k++) {
            set->moved_points[k] = transform_point(place, face.points[k]);
        }
        clv_plane plane =
            plane_through(set->moved_points[0], transform_direction(place, side->plane.normal));
        if (side_of_box(plane, start, margin) != SIDE_BACK) {
            (void)box_meets_polygon(box, (winding){set->moved_points, face.count}, plane,
                                    set->tolerance, first);
        }
    }
}

bool stage_unseen_meets_box(const stage *set, uint32_t mover_index, const moving_box *box,
                            contact *first)
{
    const unseen_part *part = &set->unseen[mover_index];
    const transform *place = &set->poses.poses.items[mover_index].place;
    double before = first->fraction;
    for (uint32_t i = part->first_brush; i < part->end_brush; i++) {
        const brush *solid = &set->level->brushwork.brushes.items[i];
        if (brush_stops_sweeps(solid) && box_comes_near(box, box_moved(solid->bounds, *place),
                                                        set->tolerance, first->fraction)) {
            meet_brush(set, solid, place, box, first);
        }
    }
    return first->fraction < before;
}
