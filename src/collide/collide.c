// Runs each collision query over every kind of shape, and gives the public calls.
#include "collide/collide.h"

// When two surfaces are met at the same fraction, the earlier kind in this list wins. A game's
// compiled level numbers only its polygons, so its brushes come after them.
static const shape_kind *const kinds[] = {&brush_shapes, &polygon_shapes, &compiled_brush_shapes,
                                          &plan_shapes,  &terrain_shapes, &mover_shapes};

// The cells give the contents of meshes, brushes and floor plans. The kinds add sectors and
// terrain.
clv_location collide_locate(const collider *with, clv_vec3 point)
{
    uint32_t index = cells_find(with->cells, point);
    clv_location found = {index, with->cells->cells.items[index].contents, NO_INDEX};
#pragma GCC unroll 8 // the loop's own cost shows beside so short a query
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i]->locate) {
            kinds[i]->locate(with, point, &found);
        }
    }
    return found;
}

static probe trace_all(const collider *with, clv_vec3 start, clv_vec3 end, bool any_will_do)
{
    probe way = {{.start = start, .end = end}, any_will_do, NO_CONTACT, .polygon = NO_INDEX};
    for (size_t i = 0; i < COUNT_OF(kinds) && !(any_will_do && way.first.fraction <= 1); i++) {
        if (kinds[i]->trace) {
            kinds[i]->trace(with, &way);
        }
    }
    return way;
}

static void sweep_all(const collider *with, probe *way)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i]->sweep) {
            kinds[i]->sweep(with, way);
        }
    }
}

static clv_hit hit_of(const collider *with, const probe *way)
{
    uint32_t number = with->movers && !way->is_mover
                          ? scene_number_of_input(with->scene, way->polygon)
                          : way->polygon;
    return hit_from_contact(way->first, way->box.start, way->box.end, number);
}

clv_hit collide_trace(const collider *with, clv_vec3 start, clv_vec3 end)
{
    probe way = trace_all(with, start, end, false);
    return hit_of(with, &way);
}

bool collide_sees(const collider *with, clv_vec3 start, clv_vec3 end)
{
    return trace_all(with, start, end, true).first.fraction > 1;
}

contact collide_first_contact(const collider *with, const moving_box *box)
{
    probe way = {.box = *box, .first = NO_CONTACT, .polygon = NO_INDEX};
    sweep_all(with, &way);
    return way.first;
}

clv_hit collide_sweep(const collider *with, moving_box box)
{
    // A box may slide along a surface that it touches, but a point on the surface counts as solid.
    // So the box has a least size, which keeps its centre clear.
    double least = LEAST_BOX_TOLERANCES * with->tolerance;
    box.half_size = vec3_max(vec3_abs(box.half_size), (clv_vec3){least, least, least});
    box.radius = box.radius > 0 ? greater(box.radius, least) : 0;
    probe way = {.box = box, .first = NO_CONTACT, .polygon = NO_INDEX};

    // In a level that is one floor plan, no surface separates the outside from the solid under the
    // floors, so a box that starts outside is stuck too.
    clv_contents contents = collide_locate(with, box.start).contents;
    if (contents == CLV_CONTENTS_SOLID ||
        (contents == CLV_CONTENTS_OUTSIDE && source_is_one_plan(with->scene->source))) {
        way.first = (contact){.fraction = -1};
    }
    sweep_all(with, &way);
    return hit_of(with, &way);
}

bool collide_gather(const collider *with, obstacle_set *obstacles)
{
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(kinds); i++) {
        done = !kinds[i]->gather || kinds[i]->gather(with, obstacles);
    }
    return done;
}

clv_location clv_cells_locate(const clv_cells *cells, clv_vec3 point)
{
    return collide_locate(&(collider){.scene = cells->scene, .cells = cells}, point);
}

clv_hit clv_tree_trace(const clv_tree *tree, clv_vec3 start, clv_vec3 end)
{
    collider with = collider_of(tree, NULL, NULL);
    return collide_trace(&with, start, end);
}

bool clv_tree_sees(const clv_tree *tree, clv_vec3 start, clv_vec3 end)
{
    collider with = collider_of(tree, NULL, NULL);
    return collide_sees(&with, start, end);
}

clv_hit clv_tree_sweep(const clv_tree *tree, const clv_cells *cells, clv_vec3 half_size,
                       clv_vec3 start, clv_vec3 end)
{
    collider with = collider_of(tree, cells, NULL);
    return collide_sweep(&with, box_moving(half_size, start, end));
}
