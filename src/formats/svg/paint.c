#include "formats/svg/paint.h"

#include "level/interpolate.h"
#include "shading_rules.h"

// The places on a face at which its images are read.
enum {
    SAMPLES = 32
};

#define GOLDEN_RATIO 1.618033988749895

bool flat_shader_create(flat_shader *made, const clv_scene *scene, const frame_settings *frame)
{
    *made = (flat_shader){.frame = frame,
                          .axes = camera_axes_of(&frame->camera),
                          .atlas_means = g_ptr_array_new_with_free_func(g_free)};
    bool done = true;
    for (size_t i = 0; done && i < scene->source->terrains.count; i++) {
        clv_vec3 *means = terrain_atlas_means(scene->source, &scene->source->terrains.items[i]);
        g_ptr_array_add(made->atlas_means, means);
        done = means != NULL;
    }
    frozen_materials_create(&made->materials, scene, frame->time);
    return done;
}

void flat_shader_free(flat_shader *made)
{
    frozen_materials_free(&made->materials);
    g_ptr_array_unref(made->atlas_means);
}

static paint finished_paint(const frame_settings *frame, clv_blend blend, rgba color)
{
    color.rgb = vec3_min(color.rgb, (clv_vec3){1, 1, 1});
    for (int k = 0; frame->gamma > 0 && k < 3; k++) {
        color.rgb = vec3_with(color.rgb, k, pow(vec3_along(color.rgb, k), 1 / frame->gamma));
    }
    if (frame->xray) {
        // Only holes stay open.
        color.alpha = frame->xray_opacity * (blend == CLV_BLEND_OPAQUE ? color.alpha : 1);
    }
    if (frame->xray || blend <= CLV_BLEND_ALPHA) {
        blend = color_byte(color.alpha) == UINT8_MAX ? CLV_BLEND_OPAQUE : CLV_BLEND_ALPHA;
    }
    return (paint){color, blend};
}

// Spreads the places evenly over the face, and gives each the normal.
static size_t sample_face(const whole_face *face, clv_vec3 normal, vertex samples[SAMPLES])
{
    const vertex *corners = face->corners.items;
    double share = polygon_area(winding_of(face->points)) / SAMPLES, passed = 0;
    size_t count = 0;
    for (size_t k = 2; k < face->corners.count; k++) {
        const vertex *const fan[] = {&corners[0], &corners[k - 1], &corners[k]};
        clv_vec3 points[] = {fan[0]->position, fan[1]->position, fan[2]->position};
        double area = polygon_area((winding){points, 3}), next;
        for (; count < SAMPLES && (next = ((double)count + 0.5) * share - passed) < area; count++) {
            clv_vec3 rim = vec3_lerp(points[1], points[2], fmod((double)count * GOLDEN_RATIO, 1));
            vertex_model model = vertex_model_of(fan[0], fan[1], fan[2]);
            samples[count] = vertex_within(&model, vec3_lerp(points[0], rim, sqrt(next / area)));
            vec3_to_floats(normal, samples[count].normal);
        }
        passed += area;
    }
    samples[0] = count > 0 ? samples[0] : corners[0];
    return MAX(count, 1);
}

// Whether the face has the mean of its whole texture, so that its neighbours match it.
static bool repeats_texture(const flat_shader *shader, const clv_material *material,
                            const whole_face *face)
{
    clv_box uvs = box_empty();
    for (size_t k = 0; k < face->corners.count; k++) {
        const float *uv = face->corners.items[k].uv;
        uvs = box_with_point(uvs, (clv_vec3){uv[0], uv[1], 0});
    }
    return material->sky || faces_are_generated(shader->materials.scene) ||
           (material->wrap[0] != CLV_WRAP_CLAMP && box_radius(uvs) > 1);
}

// The face's mean colour. `light` gets the mean of its lightmap.
static rgba mean_over_face(flat_shader *shader, const whole_face *face, clv_vec3 normal,
                           clv_vec3 *light)
{
    const clv_material *material = &shader->materials.materials[face->material];
    bool reads_texture = material->texture != NO_INDEX && !repeats_texture(shader, material, face);
    bool reads_light = material->lightmap != NO_INDEX && !material->sky;
    vertex samples[SAMPLES];
    size_t count = reads_texture || reads_light ? sample_face(face, normal, samples) : 0;
    color_sum sum = {0};
    *light = reads_light ? (clv_vec3){0, 0, 0} : (clv_vec3){1, 1, 1};
    for (vertex *at = samples; at < samples + count; at++) {
        if (reads_texture) {
            material_place_uv(material, at, shader->axes.right, shader->axes.up);
            color_sum_add(&sum, material,
                          material_color_at(&shader->materials, material, at->uv[0], at->uv[1]));
        }
        if (reads_light) {
            *light = vec3_add_scaled(*light, material_lightmap_at(&shader->materials, material, at),
                                     1 / (double)count);
        }
    }
    return reads_texture ? color_sum_mean(&sum) : material_mean(&shader->materials, face->material);
}

// The headlamp shines straight ahead here, so that one plane has one shade.
static double shade_of(const flat_shader *shader, clv_vec3 normal)
{
    frame_light light = frame_light_of(shader->frame);
    return default_light(vec3_dot(normal, light.sky), vec3_dot(normal, light.sun),
                         vec3_dot(normal, shader->axes.forward));
}

static clv_vec3 brightened(clv_vec3 color)
{
    return filtered_by(color, (clv_vec3){overbright_gain(color.x, 1), overbright_gain(color.y, 1),
                                         overbright_gain(color.z, 1)});
}

paint paint_face(flat_shader *shader, const whole_face *face, bool from_front)
{
    const clv_material *material = &shader->materials.materials[face->material];
    bool unlit = shader->frame->unlit;
    double share = 1 / (double)face->corners.count;
    clv_vec3 normal = {0, 0, 0}, light;
    rgba tint = {{0, 0, 0}, 0};
    for (size_t k = 0; k < face->corners.count; k++) {
        rgba own = material_tint_at(shader->materials.scene->source, material,
                                    &face->corners.items[k], unlit);
        tint = (rgba){vec3_add_scaled(tint.rgb, own.rgb, share), tint.alpha + own.alpha * share};
        normal = vec3_add(normal, vec3_from_floats(face->corners.items[k].normal));
    }
    normal = vec3_scale(vec3_is_zero(normal) ? face->plane.normal : vec3_normalize(normal),
                        from_front ? 1 : -1);
    rgba color = mean_over_face(shader, face, normal, &light);
    color.rgb = filtered_by(color.rgb, tint.rgb);
    color.alpha *= material_is_translucent(material) ? tint.alpha : 1;
    if (!unlit && !material->sky) {
        bool has_own_light =
            material->unlit || material->sector_light || material->lightmap != NO_INDEX;
        color.rgb =
            vec3_scale(filtered_by(color.rgb, light), has_own_light ? 1 : shade_of(shader, normal));
        color.rgb = material->overbright && material->lightmap == NO_INDEX ? brightened(color.rgb)
                                                                           : color.rgb;
    }
    return finished_paint(shader->frame, material->blend, color);
}

paint paint_cap(flat_shader *shader, uint32_t material_index, clv_vec3 normal)
{
    const clv_material *material = &shader->materials.materials[material_index];
    rgba color = material_mean(&shader->materials, material_index);
    color = material_is_translucent(material) ? as_alpha_blended(material->blend, color)
                                              : (rgba){color.rgb, 1};
    if (!shader->frame->unlit) {
        color.rgb = vec3_scale(color.rgb, material->unlit ? 1 : shade_of(shader, normal));
        color.rgb = material->overbright ? brightened(color.rgb) : color.rgb;
    }
    return finished_paint(shader->frame, CLV_BLEND_ALPHA, color);
}

paint paint_terrain(const flat_shader *shader, const terrain_triangle *triangle)
{
    const terrain *ground = &shader->materials.scene->source->terrains.items[triangle->terrain];
    const clv_vec3 *means = g_ptr_array_index(shader->atlas_means, triangle->terrain);
    terrain_colors mean = {0};
    for (size_t k = 0; k < 3; k++) {
        grid_point at = terrain_grid_point(ground, triangle->corners[k]);
        terrain_colors own =
            terrain_lights_at(ground, (uint32_t)clamp(at.row + 0.5, 0, ground->rows),
                              (uint32_t)clamp(at.column + 0.5, 0, ground->columns), triangle->step);
        mean = (terrain_colors){mean.primary + own.primary / 3, mean.secondary + own.secondary / 3};
    }
    terrain_light shown = shader->frame->unlit ? LIGHT_NEITHER : shader->frame->terrain_light;
    mean.primary = shown == LIGHT_BOTH || shown == LIGHT_PRIMARY ? mean.primary : 1;
    mean.secondary = shown == LIGHT_BOTH || shown == LIGHT_SECONDARY ? mean.secondary : 0;
    grid_point middle = terrain_grid_point(ground, polygon_centre((winding){triangle->corners, 3}));
    clv_vec3 color = lit_by(terrain_dressed(shader->materials.scene->source, ground, means,
                                            means[terrain_triangle_tile(ground, triangle)], middle,
                                            triangle->step / 2.0),
                            mean);
    return finished_paint(shader->frame, CLV_BLEND_OPAQUE, (rgba){color, 1});
}
