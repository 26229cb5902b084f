// Traces a polygon back to its line, named part, instance, sector and linedef.
#include "inspect/provenance.h"

static double distance_to_line(const linedef *line, clv_vec3 point)
{
    clv_vec3 start = plan_at(line->ends[0], point.z);
    clv_vec3 run = vec3_sub(plan_at(line->ends[1], point.z), start);
    double along = vec3_dot(vec3_sub(point, start), run) / vec3_dot(run, run);
    return vec3_distance(point, vec3_add_scaled(start, run, clamp(along, 0, 1)));
}

uint32_t linedef_in(const floor_plan *plan, clv_plane plane, clv_vec3 point)
{
    uint32_t nearest = NO_INDEX;
    double least = HUGE_VAL;
    for (uint32_t i = 0; plane.normal.z == 0 && i < plan->lines.count; i++) {
        const linedef *line = &plan->lines.items[i];
        if (!vec3_is_zero(line->plane.normal) &&
            fabs(plan_distance(plane, line->ends[0])) <= plan->tolerance &&
            fabs(plan_distance(plane, line->ends[1])) <= plan->tolerance &&
            distance_to_line(line, point) < least) {
            least = distance_to_line(line, point);
            nearest = i;
        }
    }
    return nearest;
}

static void find_in_plan(const clv_scene *scene, const plan_layout *layout, uint32_t polygon_index,
                         clv_vec3 point, provenance *found)
{
    const floor_plan *plan = found->plan = layout->plan;
    uint32_t home = layout_home_of(layout, polygon_index);
    if (home & LEAF_BIT) {
        found->sector = layout->leaves.items[home & ~LEAF_BIT].sector;
        return;
    }
    found->linedef = linedef_in(plan, layout->nodes.items[home].plane, plan_own_point(plan, point));
    point_array corners = {0};
    if (found->linedef != NO_INDEX && mesh_polygon_points(&scene->mesh, polygon_index, &corners)) {
        const linedef *line = &plan->lines.items[found->linedef];
        bool faces_left = vec3_dot(polygon_area_vector(winding_of(corners)),
                                   transform_normal(&plan->place, line->plane.normal)) < 0;
        found->sector = line->sides[faces_left].sector;
    }
    ARRAY_FREE(corners);
}

// Either index may be NO_INDEX.
static bool range_holds(geometry_range range, uint32_t polygon_index, uint32_t brush_index)
{
    return polygon_index - range.first_polygon < range.polygon_count ||
           brush_index - range.first_brush < range.brush_count;
}

static void find_names(const clv_source *source, uint32_t polygon_index, uint32_t brush_index,
                       provenance *found)
{
    for (size_t i = 0; !found->part && i < source->parts.count; i++) {
        found->part = range_holds(source->parts.items[i].range, polygon_index, brush_index)
                          ? &source->parts.items[i]
                          : NULL;
    }
    for (size_t i = 0; !found->placed && i < source->instances.count; i++) {
        const instance *placed = &source->instances.items[i];
        found->placed = *placed->name && placed->kind != INSTANCE_GROUP &&
                                range_holds(placed->range, polygon_index, brush_index)
                            ? placed
                            : NULL;
    }
}

// The first polygon that uses one of the machine's vertices, or NO_INDEX.
static uint32_t polygon_of_model(const polygon_mesh *mesh, const machine *model)
{
    for (uint32_t i = 0; i < mesh->polygons.count; i++) {
        if (mesh->corners.items[mesh->polygons.items[i].first_corner] - model->first_vertex <
            model->vertex_count) {
            return i;
        }
    }
    return NO_INDEX;
}

provenance provenance_of_polygon(const clv_scene *scene, uint32_t polygon_index, clv_vec3 point)
{
    const polygon *face = &scene->mesh.polygons.items[polygon_index];
    uint32_t read = scene_input_at(scene, polygon_index, point);
    uint32_t loose = (uint32_t)scene_loose_count(scene);
    const brush_set *set = &scene->source->brushwork;
    uint32_t brush_index = read < loose ? NO_INDEX : brush_of_side(set, read - loose);
    uint32_t line = read < loose ? face->line : set->brushes.items[brush_index].line;
    provenance found = {.number = scene_number_of_input(scene, read),
                        .line = line,
                        .sector = NO_INDEX,
                        .linedef = NO_INDEX,
                        .material = scene_material_of(scene, polygon_index)->name};
    find_names(scene->source, read < loose ? read : NO_INDEX, brush_index, &found);
    const plan_layout *layout = scene_layout_of(scene, polygon_index);
    if (layout) {
        find_in_plan(scene, layout, polygon_index, point, &found);
    }
    return found;
}

provenance provenance_of_mover(const clv_scene *scene, const machine *driver, const mover *thing,
                               uint32_t polygon_index)
{
    const polygon *face = thing->body ? &thing->body->mesh.polygons.items[polygon_index] : NULL;
    uint32_t material = thing->materials.items[face ? face->material : 0];
    provenance found = {.number = NO_INDEX,
                        .line = face ? face->line : 0,
                        .sector = NO_INDEX,
                        .linedef = NO_INDEX,
                        .material = scene->source->materials.items[material].name};
    const brush_set *set = &scene->source->brushwork;
    if (driver && driver->kind == MACHINE_MODEL) {
        found.line = driver->brush_count > 0 ? set->brushes.items[driver->index].line : found.line;
        find_names(scene->source, polygon_of_model(&scene->source->mesh, driver),
                   driver->brush_count > 0 ? driver->index : NO_INDEX, &found);
    } else if (driver && driver->kind != MACHINE_MOVER) {
        found.sector = driver->index;
    }
    return found;
}
