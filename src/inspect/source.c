#include "inspect/source.h"

uint32_t plan_home_of(const clv_scene *scene, uint32_t polygon_index)
{
    // The plan's polygons come last.
    const index_array *homes = scene->plan ? &scene->plan->layout.homes : NULL;
    return homes && polygon_index + homes->count >= scene->polygons.count
               ? homes->items[polygon_index + homes->count - scene->polygons.count]
               : NO_INDEX;
}

static double distance_to_line(const plan_line *line, clv_vec3 point)
{
    clv_vec3 start = plan_at(line->ends[0], point.z);
    clv_vec3 run = vec3_sub(plan_at(line->ends[1], point.z), start);
    double along = vec3_dot(vec3_sub(point, start), run) / vec3_dot(run, run);
    return vec3_distance(point, vec3_add_scaled(start, run, clamp(along, 0, 1)));
}

uint32_t plan_line_in(const clv_scene *scene, clv_plane plane, clv_vec3 point)
{
    uint32_t nearest = NO_INDEX;
    double least = HUGE_VAL;
    for (uint32_t i = 0; scene->plan && plane.normal.z == 0 && i < scene->plan->lines.count; i++) {
        const plan_line *line = &scene->plan->lines.items[i];
        if (!vec3_is_zero(line->plane.normal) &&
            fabs(plan_distance(plane, line->ends[0])) <= scene->tolerance &&
            fabs(plan_distance(plane, line->ends[1])) <= scene->tolerance &&
            distance_to_line(line, point) < least) {
            least = distance_to_line(line, point);
            nearest = i;
        }
    }
    return nearest;
}

static void find_in_plan(const clv_scene *scene, uint32_t polygon_index, clv_vec3 point,
                         polygon_source *source)
{
    const plan_layout *layout = &scene->plan->layout;
    uint32_t home = plan_home_of(scene, polygon_index);
    if (home & PLAN_LEAF_BIT) {
        source->sector = layout->leaves.items[home & ~PLAN_LEAF_BIT].sector;
        return;
    }
    source->plan_line = plan_line_in(scene, layout->nodes.items[home].line, point);
    point_array corners = {0};
    if (source->plan_line != NO_INDEX && scene_polygon_points(scene, polygon_index, &corners)) {
        const plan_line *line = &scene->plan->lines.items[source->plan_line];
        bool faces_left =
            vec3_dot(polygon_area_vector(winding_of(corners)), line->plane.normal) < 0;
        source->sector = line->sides[faces_left].sector;
    }
    ARRAY_FREE(corners);
}

static uint32_t line_of_side(const brush_set *set, uint32_t side)
{
    const brush *solid = set->brushes.items;
    while (side >= solid->first_side + solid->side_count) {
        solid++;
    }
    return solid->line;
}

// `first_vertex` may be NO_INDEX.
static const surface_owner *owner_of(const brush_set *set, uint32_t line, uint32_t first_vertex)
{
    const surface_owner *found = NULL;
    for (size_t i = 0; i < set->owners.count; i++) {
        const surface_owner *owner = &set->owners.items[i];
        if (set->is_compiled ? first_vertex != NO_INDEX && owner->first_vertex <= first_vertex
                             : owner->line <= line) {
            found = owner;
        }
    }
    return found;
}

polygon_source source_of_polygon(const clv_scene *scene, uint32_t polygon_index, clv_vec3 point)
{
    const polygon *face = &scene->polygons.items[polygon_index];
    uint32_t read = scene_source_at(scene, polygon_index, point);
    uint32_t loose = (uint32_t)scene_loose_count(scene);
    uint32_t line = read < loose ? face->line : line_of_side(&scene->brushwork, read - loose);
    polygon_source source = {
        .number = scene_number_of_source(scene, read),
        .line = line,
        .owner = owner_of(&scene->brushwork, line, scene->corners.items[face->first_corner]),
        .sector = NO_INDEX,
        .plan_line = NO_INDEX,
        .material = scene_material_of(scene, polygon_index)->name};
    if (plan_home_of(scene, polygon_index) != NO_INDEX) {
        find_in_plan(scene, polygon_index, point, &source);
    }
    return source;
}

polygon_source source_of_moving(const clv_scene *scene, const mover *thing, uint32_t polygon_index)
{
    const polygon *face = thing->body ? &thing->body->polygons.items[polygon_index] : NULL;
    uint32_t line = face ? face->line : 0;
    return (polygon_source){
        .number = NO_INDEX,
        .line = line,
        .owner = owner_of(&scene->brushwork, line, NO_INDEX),
        .sector = NO_INDEX,
        .plan_line = NO_INDEX,
        .material = scene->materials.items[thing->materials.items[face ? face->material : 0]].name};
}

polygon_source source_of_machine(const clv_scene *scene, const machine *driver, const mover *thing,
                                 uint32_t polygon_index)
{
    polygon_source source = source_of_moving(scene, thing, polygon_index);
    const brush_set *set = &scene->brushwork;
    if (driver->kind == MACHINE_MODEL) {
        source.line =
            driver->brush_count > 0 ? set->brushes.items[driver->index].line : source.line;
        source.owner = owner_of(set, source.line, driver->first_vertex);
    } else if (driver->kind != MACHINE_MOVER) {
        source.sector = driver->index;
    }
    return source;
}
