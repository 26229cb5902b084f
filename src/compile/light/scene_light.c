#include "compile/light/scene_light.h"

#include "compile/light/charts.h"

#include <float.h>

// The texel is by default such that the polygons have about so many samples.
#define USUAL_SAMPLES 250000

enum {
    // Along a side. A larger terrain is lit, and casts its shadows, as a coarser one.
    MOST_TERRAIN_TILES = 256,
    MOST_TERRAIN_SAMPLES = 1024,
};

#define UNBAKED_BYTE 100

static bool takes_light(const light_plan *plan, const clv_material *material)
{
    bool is_listed = plan->receivers.count == 0;
    for (size_t i = 0; i < plan->receivers.count; i++) {
        is_listed |= strcmp(plan->receivers.items[i], material->name) == 0;
    }
    return is_listed && !material->sky && !material->unlit && !material->sphere_mapped &&
           material->lightmap == NO_INDEX &&
           (plan->sky_is_a_face || !material_is_translucent(material));
}

static uint32_t brush_of_polygon(const clv_scene *scene, size_t index)
{
    size_t loose = scene_loose_count(scene);
    return index < loose
               ? NO_INDEX
               : brush_of_side(&scene->source->brushwork,
                               scene->links.items[scene->link_of_face.items[index - loose]].side);
}

static bool add_polygons(scene_light *made, bool *is_lit, double *area)
{
    const clv_scene *scene = made->scene;
    const clv_source *source = scene->source;
    vertex_array corners = {.heap = scene->heap};
    bool done = true;
    for (size_t i = 0; done && i < scene->mesh.polygons.count; i++) {
        const polygon *face = &scene->mesh.polygons.items[i];
        uint32_t owner = brush_of_polygon(scene, i);
        done = ARRAY_RESIZE(corners, face->corner_count);
        for (size_t k = 0; done && k < corners.count; k++) {
            corners.items[k] = *scene_corner(scene, face, k);
        }
        done =
            done && bake_input_add(&made->input, *face, corners.items,
                                   (bake_face){light_rule_of_brush(&source->lighting, owner),
                                               owner == NO_INDEX
                                                   ? WORLD_MODEL
                                                   : source->brushwork.brushes.items[owner].model,
                                               NO_INDEX});
        is_lit[i] = takes_light(&source->lighting, scene_material_of(scene, i));
        *area += done && is_lit[i] ? vec3_length(face_normal(corners.items, corners.count)) / 2 : 0;
    }
    ARRAY_FREE(corners);
    return done;
}

static clv_vec3 node_point(const terrain *ground, uint32_t row, uint32_t column)
{
    return terrain_point(ground, row, column, terrain_height(ground, row, column));
}

static vertex node_vertex(const terrain *ground, uint32_t row, uint32_t column, uint32_t step)
{
    vertex made = vertex_at(node_point(ground, row, column));
    clv_vec3 east = vec3_sub(node_point(ground, row, terrain_column_after(ground, column, step)),
                             node_point(ground, row, column < step ? 0 : column - step));
    clv_vec3 north = vec3_sub(node_point(ground, row < step ? 0 : row - step, column),
                              node_point(ground, terrain_row_after(ground, row, step), column));
    clv_vec3 normal = vec3_cross(east, north);
    vec3_to_floats(normal.z > 0 && isfinite(vec3_length(normal)) ? vec3_normalize(normal)
                                                                 : vec3_axis(2),
                   made.normal);
    return made;
}

static bool add_terrain_triangles(bake_input *input, const terrain *ground, bool is_lit)
{
    uint32_t step = (uint32_t)ceil(greater(ground->rows, ground->columns) / MOST_TERRAIN_TILES);
    bake_face traits = {light_rule_of_brush(&input->source->lighting, NO_INDEX), WORLD_MODEL,
                        NO_INDEX};
    bool done = true;
    for (uint32_t row = 0; row < ground->rows; row += step) {
        for (uint32_t column = 0; done && column < ground->columns; column += step) {
            uint32_t south = terrain_row_after(ground, row, step),
                     east = terrain_column_after(ground, column, step);
            const vertex ring[] = {
                node_vertex(ground, row, column, step), node_vertex(ground, south, column, step),
                node_vertex(ground, south, east, step), node_vertex(ground, row, east, step),
                node_vertex(ground, row, column, step)};
            for (size_t half = 0; done && half < 2; half++) {
                if (!terrain_is_hole(ground, row, column) &&
                    isfinite(vec3_length(face_normal(ring + 2 * half, 3)))) {
                    done = (!is_lit || ARRAY_PUSH(input->members, (uint32_t)input->faces.count)) &&
                           bake_input_add(input,
                                          (polygon){.corner_count = 3,
                                                    .material = DEFAULT_MATERIAL,
                                                    .collision.thin = true},
                                          ring + 2 * half, traits);
                }
            }
        }
    }
    return done;
}

// `charts` gets each terrain's, or NO_INDEX.
static bool add_terrains(bake_input *input, index_array *charts, double *samples, clv_error *error)
{
    const clv_source *source = input->source;
    bool done = true;
    for (size_t i = 0; done && i < source->terrains.count; i++) {
        const terrain *ground = &source->terrains.items[i];
        size_t first = input->members.count;
        double side = greater(ground->rows * ground->scale.y, ground->columns * ground->scale.x);
        done = (add_terrain_triangles(input, ground, source->lighting.receivers.count == 0) &&
                ARRAY_PUSH(*charts, first < input->members.count ? (uint32_t)input->charts.count
                                                                 : NO_INDEX)) ||
               FAIL_MEMORY(error);
        done =
            done && (first == input->members.count ||
                     charts_add(input, first, 2, greater(input->texel, side / MOST_TERRAIN_SAMPLES),
                                false, samples, error));
    }
    return done;
}

static bool gather(scene_light *made, index_array *terrain_charts, clv_error *error)
{
    const clv_scene *scene = made->scene;
    const clv_source *source = scene->source;
    bake_input *input = &made->input;
    bool *is_lit = HEAP_NEW(scene->heap, bool, scene->mesh.polygons.count);
    double area = 0, samples = 0, asked = source->lighting.basic.texel;
    bool done = (is_lit && add_polygons(made, is_lit, &area) && bake_input_smooth(input)) ||
                FAIL_MEMORY(error);
    input->texel =
        asked > 0 ? asked : sqrt(greater(area > 0 ? area : scene->area, DBL_MIN) / USUAL_SAMPLES);
    done = done && charts_cover(input, is_lit, source->mesh.polygons.count, &samples, error) &&
           add_terrains(input, terrain_charts, &samples, error) &&
           (bake_input_add_hidden_sides(input, NULL) || FAIL_MEMORY(error));
    heap_free(scene->heap, is_lit);
    return done;
}

static bool make_lit_source(scene_light *made)
{
    const light_chart *charts = made->input.charts.items;
    bool done = true;
    for (size_t i = 0; done && i < made->input.charts.count; i++) {
        if (charts[i].is_back) {
            made->maps.maps.items[made->maps.maps.count - 1].has_back = true;
        } else {
            done =
                ARRAY_PUSH(made->maps.maps,
                           (lightmap){.light.place.size = {charts[i].size[0], charts[i].size[1]}});
        }
        done = done && ARRAY_PUSH(made->map_of_chart, (uint32_t)made->maps.maps.count - 1);
    }
    clv_scene *scene = made->scene;
    const clv_source *source = scene->source;
    clv_source lit = *source;
    lit.materials.items = NULL;
    lit.images.items = NULL;
    lit.materials.count = lit.materials.capacity = lit.images.count = lit.images.capacity = 0;
    lit.flickers = (flicker_set){.parts.heap = scene->heap, .bytes.heap = scene->heap};
    image picture = {.name = BAKED_LIGHT};
    done = done && lightmaps_arrange(&made->maps, &picture) &&
           ARRAY_APPEND(lit.materials, source->materials.items, source->materials.count) &&
           ARRAY_APPEND(lit.images, source->images.items, source->images.count) &&
           ARRAY_PUSH(lit.images, picture) &&
           (scene->lit_source = heap_copy(scene->heap, &lit, sizeof lit));
    if (!done) {
        heap_free(scene->heap, picture.pixels);
        ARRAY_FREE(lit.materials);
        ARRAY_FREE(lit.images);
        return false;
    }
    memset(picture.pixels, UNBAKED_BYTE, 4 * (size_t)picture.width * (size_t)picture.height);
    scene->source = scene->lit_source;
    return true;
}

// `twins` has, for each of the original materials, its copy that reads the light, or 0.
static bool find_twin(const scene_light *made, uint32_t *twins, uint32_t *material)
{
    clv_source *lit = made->scene->lit_source;
    if (twins[*material] == 0) {
        clv_material twin = lit->materials.items[*material];
        twin.lightmap = (uint32_t)lit->images.count - 1;
        twin.lightmap_gain = LIGHTMAP_GAIN;
        twin.lightmap_back =
            material_shows_back(&twin)
                ? (float)made->maps.back_rows / (float)lit->images.items[twin.lightmap].height
                : 0;
        twin.sector_light = false;
        twins[*material] = (uint32_t)lit->materials.count;
        if (!ARRAY_PUSH(lit->materials, twin)) {
            return false;
        }
    }
    *material = twins[*material];
    return true;
}

// What takes a chart's own place to the image's texels.
static double texel_offset(const scene_light *made, uint32_t chart, int axis)
{
    return made->input.charts.items[chart].rows[axis].offset + 0.5 +
           made->maps.maps.items[made->map_of_chart.items[chart]].light.place.corner[axis];
}

// The first chart that uses a vertex keeps it, and each other gets a copy. `users` has that chart,
// plus 1.
static bool place_corners(const scene_light *made, const polygon *face, uint32_t chart,
                          uint32_t *users)
{
    clv_scene *scene = made->scene;
    const image *picture = &scene->source->images.items[scene->source->images.count - 1];
    for (uint32_t *corner = scene->mesh.corners.items + face->first_corner,
                  *end = corner + face->corner_count;
         corner < end; corner++) {
        vertex at = scene->mesh.vertices.items[*corner];
        for (int k = 0; k < 2; k++) {
            at.lightmap_uv[k] =
                (float)((vec3_dot(made->input.charts.items[chart].rows[k].axis, at.position) +
                         texel_offset(made, chart, k)) /
                        (k == 0 ? picture->width : picture->height));
        }
        if (scene->source->materials.items[face->material].sector_light) {
            memset(at.color, UINT8_MAX, 3);
        }
        if (users[*corner] == 0 || users[*corner] == chart + 1) {
            users[*corner] = chart + 1;
            scene->mesh.vertices.items[*corner] = at;
        } else if (ARRAY_PUSH(scene->mesh.vertices, at)) {
            *corner = (uint32_t)scene->mesh.vertices.count - 1;
        } else {
            return false;
        }
    }
    return true;
}

static bool own_mesh(clv_scene *scene)
{
    if (scene->owns_mesh) {
        return true;
    }
    polygon_mesh shared = scene->mesh;
    scene->mesh = mesh_empty(scene->heap);
    scene->owns_mesh = true;
    return mesh_append(&scene->mesh, &shared, 0, 0, NULL);
}

static bool attach(scene_light *made, const index_array *terrain_charts)
{
    clv_scene *scene = made->scene;
    uint32_t *twins = HEAP_NEW(scene->heap, uint32_t, scene->source->materials.count);
    uint32_t *users = HEAP_NEW(scene->heap, uint32_t, scene->mesh.vertices.count);
    bool done = twins && users && own_mesh(scene) && make_lit_source(made);
    for (size_t i = 0; done && i < scene->mesh.polygons.count; i++) {
        polygon *face = &scene->mesh.polygons.items[i];
        uint32_t chart = made->input.faces.items[i].chart;
        done = chart == NO_INDEX ||
               (place_corners(made, face, chart, users) && find_twin(made, twins, &face->material));
    }
    for (size_t i = 0;
         done && scene->source->lighting.receivers.count == 0 && i < terrain_charts->count; i++) {
        uint32_t chart = terrain_charts->items[i];
        terrain_lightmap added = {.material = DEFAULT_MATERIAL};
        for (int k = 0; chart != NO_INDEX && k < 2; k++) {
            added.scale[k] = vec3_along(made->input.charts.items[chart].rows[k].axis, k);
            added.offset[k] = texel_offset(made, chart, k);
        }
        done = find_twin(made, twins, &added.material) &&
               ARRAY_PUSH(scene->lit_source->terrain_lightmaps, added);
    }
    heap_free(scene->heap, twins);
    heap_free(scene->heap, users);
    return done;
}

bool scene_light_lay_out(scene_light *made, clv_scene *scene, clv_error *error)
{
    *made = (scene_light){scene, bake_input_empty(scene->source), .maps.maps.heap = scene->heap,
                          .map_of_chart.heap = scene->heap};
    index_array terrain_charts = {.heap = scene->heap};
    bool done =
        gather(made, &terrain_charts, error) &&
        (made->input.charts.count == 0 || attach(made, &terrain_charts) || FAIL_MEMORY(error));
    ARRAY_FREE(terrain_charts);
    return done;
}

void scene_light_free(scene_light *made)
{
    bake_input_free(&made->input);
    lightmaps_free(&made->maps);
    ARRAY_FREE(made->map_of_chart);
}

bool scene_light_store(const scene_light *made, const baker *oven)
{
    clv_source *lit = made->scene->lit_source;
    if (!lit) {
        return true;
    }
    lit->flickers.parts.count = lit->flickers.bytes.count = 0;
    bool done = true;
    for (size_t i = 0; done && i < baker_patch_count(oven); i++) {
        baked_patch patch = baker_patch(oven, i);
        const light_chart *chart = &made->input.charts.items[patch.chart];
        const light_rectangle *whole =
            &made->maps.maps.items[made->map_of_chart.items[patch.chart]].light.place;
        layered_light light = {.layer_count = patch.layer_count,
                               .image = (uint32_t)lit->images.count - 1};
        for (uint32_t k = 0; k < 2; k++) {
            light.place.corner[k] = whole->corner[k] + patch.corner[k] +
                                    (k == 1 && chart->is_back ? made->maps.back_rows : 0);
            light.place.size[k] = patch.size[k];
            light.place.rims |= ((patch.corner[k] == 0) |
                                 (uint32_t)(patch.corner[k] + patch.size[k] == chart->size[k]) << 1)
                                << 2 * k;
        }
        for (size_t k = 0; k < patch.layer_count; k++) {
            light.patterns[k] = patch.styles[k] < lit->lighting.patterns.count
                                    ? lit->lighting.patterns.items[patch.styles[k]]
                                    : NULL;
        }
        done = patch.layer_count == 0 || flickers_paint_new(&lit->flickers, light, patch.pixels,
                                                            &lit->images.items[light.image]);
    }
    return done;
}
