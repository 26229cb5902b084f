// The light of a compiled level. Each face is a chart, with the very samples that the engine
// expects.
#include "compile/light/bake.h"
#include "compile/options.h"
#include "compile/tree/build.h"
#include "formats/quake/compile/compile.h"
#include "formats/quake/styles.h"

// The file holds no size for a lightmap, so this rounds as engines do: they sum in doubles, and
// keep the result in a float.
static light_chart chart_of(const game_face *face, winding shape, clv_vec3 origin, uint32_t member)
{
    light_chart made = {.first_member = member, .member_count = 1};
    for (int k = 0; k < 2; k++) {
        const float *row = face->mapping.rows[k];
        double least = HUGE_VAL, most = -HUGE_VAL;
        for (size_t i = 0; i < shape.count; i++) {
            double place = (float)(vec3_dot(shape.points[i], vec3_from_floats(row)) + row[3]) /
                           (double)LIGHTMAP_TEXELS;
            least = lesser(least, floor(place));
            most = greater(most, ceil(place));
        }
        clv_vec3 axis = vec3_scale(vec3_from_floats(row), 1.0 / LIGHTMAP_TEXELS);
        made.rows[k] =
            (texture_axis){axis, (double)row[3] / LIGHTMAP_TEXELS - least - vec3_dot(axis, origin)};
        made.size[k] = (uint32_t)(most - least) + 1;
    }
    return made;
}

static bool add_face(bake_input *input, const game_model *model, const game_face *face,
                     bake_face traits, clv_vec3 origin)
{
    const brush_side *side = &model->brushes.sides.items[face->placed.side];
    winding shape = points_in_range(&model->points, face->placed.corners);
    vertex corners[MOST_FACE_CORNERS];
    for (size_t i = 0; i < shape.count; i++) {
        corners[i] = vertex_at(vec3_add(shape.points[i], origin));
        for (int k = 0; k < 2; k++) {
            corners[i].uv[k] =
                (float)(vec3_dot(side->uv[k].axis, shape.points[i]) + side->uv[k].offset);
        }
    }
    traits.chart = face->mapping.is_unlit ? NO_INDEX : (uint32_t)input->charts.count;
    return (face->mapping.is_unlit ||
            (ARRAY_PUSH(input->charts,
                        chart_of(face, shape, origin, (uint32_t)input->members.count)) &&
             ARRAY_PUSH(input->members, (uint32_t)input->faces.count))) &&
           bake_input_add(input,
                          (polygon){.corner_count = (uint32_t)shape.count,
                                    .material = side->material,
                                    .collision = side->collision},
                          corners, traits);
}

static bool gather(bake_input *input, const game_level *made, clv_error *error)
{
    const clv_source *source = input->source;
    point_array origins = {0};
    bool done = true;
    for (uint32_t i = 0; done && i < made->model_count; i++) {
        const game_model *model = &made->models[i];
        done = ARRAY_PUSH(origins, made->project->models.items[i].origin);
        for (size_t k = 0; done && k < model->faces.count; k++) {
            const game_face *face = &model->faces.items[k];
            const light_rule *rule = light_rule_of_brush(
                &source->lighting, brush_of_side(&source->brushwork, face->placed.side));
            done = add_face(input, model, face, (bake_face){rule, i, NO_INDEX}, origins.items[i]);
        }
    }
    done = done && bake_input_smooth(input) && bake_input_add_hidden_sides(input, origins.items);
    ARRAY_FREE(origins);
    double samples = 0;
    for (size_t i = 0; i < input->charts.count; i++) {
        samples += input->charts.items[i].size[0] * input->charts.items[i].size[1];
    }
    return (done || FAIL_MEMORY(error)) && bake_check_size(input, samples, error);
}

static uint32_t cluster_at(const void *context, clv_vec3 point)
{
    const pvs_graph *graph = context;
    uint32_t region = partition_leaf_at(&graph->nodes, graph->root, point);
    return region < graph->region_count ? region : NO_INDEX;
}

// A face's layers that are black are left out.
static bool store_face(level_light *light, baked_patch patch)
{
    face_lighting made = {{NO_STYLE, NO_STYLE, NO_STYLE, NO_STYLE}, NO_INDEX};
    size_t size = 3 * (size_t)patch.size[0] * patch.size[1], count = 0;
    bool done = true;
    for (size_t i = 0; done && i < patch.layer_count; i++) {
        const uint8_t *layer = patch.pixels + i * size;
        if (*layer != 0 || memcmp(layer, layer + 1, size - 1) != 0) {
            made.first_sample =
                count == 0 ? (uint32_t)(light->colors.count / 3) : made.first_sample;
            made.styles[count++] = (uint8_t)patch.styles[i];
            done = ARRAY_APPEND(light->colors, layer, size);
        }
    }
    return done && ARRAY_PUSH(light->faces, made);
}

bool game_level_bake(game_level *made, clv_light_effort effort, const clv_tree_options *options,
                     clv_error *error)
{
    const light_plan *plan = &made->project->source->lighting;
    if (effort == CLV_LIGHT_NONE || (!plan->is_wanted && vec3_is_zero(plan->floor))) {
        return true;
    }
    bake_input input = bake_input_empty(made->project->source);
    input.texel = plan->basic.texel;
    input.has_backs = true;
    input.sight =
        (bake_sight){made->seen.side > 0 ? &made->seen : NULL, cluster_at, &made->clusters.graph};
    progress meter = tree_options_meter(options);
    baker *oven = gather(&input, made, error) ? baker_create(&input, error) : NULL;
    bool done =
        oven && baker_run(oven, effort, NULL,
                          tree_resolve_options(made->level.scene, options).threads, &meter, error);
    for (size_t i = 0;
         done && i < input.faces.count && input.mesh.polygons.items[i].material != NO_INDEX; i++) {
        uint32_t chart = input.faces.items[i].chart;
        done = store_face(&made->light,
                          chart == NO_INDEX ? (baked_patch){0} : baker_patch(oven, chart)) ||
               FAIL_MEMORY(error);
    }
    // The game shows a level with no light at all at full brightness.
    done = done && (made->light.colors.count > 0 ||
                    ARRAY_APPEND(made->light.colors, ((const uint8_t[]){0, 0, 0}), 3) ||
                    FAIL_MEMORY(error));
    if (done) {
        warnings_append(&made->level.warnings, baker_warnings(oven));
    }
    baker_destroy(oven);
    bake_input_free(&input);
    return done && progress_finish(&meter, error);
}

GByteArray *game_level_colors(const game_level *made)
{
    const uint8_t *colors = made->light.colors.items;
    for (size_t at = 0; at < made->light.colors.count; at += 3) {
        if (colors[at] != colors[at + 1] || colors[at] != colors[at + 2]) {
            GByteArray *file = g_byte_array_append(g_byte_array_new(), (const uint8_t *)LIT_HEADER,
                                                   sizeof LIT_HEADER);
            return g_byte_array_append(file, colors, (guint)made->light.colors.count);
        }
    }
    return NULL;
}
