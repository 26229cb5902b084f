#include "write/svg/paint.h"

#include "scene/interpolate.h"

#include <glib.h>

// The places on a face at which its images are read.
enum {
    SAMPLES = 32
};

#define GOLDEN_RATIO 1.618033988749895

void painter_create(painter *made, const clv_scene *scene, const frame_settings *frame)
{
    *made = (painter){.frame = frame,
                      .axes = camera_axes_of(&frame->camera),
                      .cell_means = scene->ground ? terrain_cell_means(scene) : NULL};
    still_looks_create(&made->looks, scene, frame->time);
}

void painter_free(painter *made)
{
    still_looks_free(&made->looks);
    g_free(made->cell_means);
}

static paint finished_paint(const frame_settings *frame, blend_mode blend, rgba color)
{
    color.rgb = vec3_min(color.rgb, (clv_vec3){1, 1, 1});
    if (frame->xray) {
        // Only holes stay open.
        color.alpha = frame->xray_opacity * (blend == BLEND_OPAQUE ? color.alpha : 1);
    }
    if (frame->xray || blend <= BLEND_ALPHA) {
        blend = color_byte(color.alpha) == UINT8_MAX ? BLEND_OPAQUE : BLEND_ALPHA;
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
static bool repeats_texture(const painter *artist, const material *look, const whole_face *face)
{
    clv_box uvs = box_empty();
    for (size_t k = 0; k < face->corners.count; k++) {
        const float *uv = face->corners.items[k].uv;
        uvs = box_with_point(uvs, (clv_vec3){uv[0], uv[1], 0});
    }
    return look->sky || faces_are_carved(artist->looks.scene) ||
           (look->wrap[0] != WRAP_CLAMP && box_radius(uvs) > 1);
}

// Sets the mean light of its lightmap too.
static rgba mean_over_face(painter *artist, const whole_face *face, clv_vec3 normal,
                           clv_vec3 *light)
{
    const material *look = &artist->looks.materials[face->material];
    bool reads_texture = look->texture != NO_INDEX && !repeats_texture(artist, look, face);
    bool reads_light = look->lightmap != NO_INDEX && !look->sky;
    vertex samples[SAMPLES];
    size_t count = reads_texture || reads_light ? sample_face(face, normal, samples) : 0;
    color_sum sum = {0};
    *light = reads_light ? (clv_vec3){0, 0, 0} : (clv_vec3){1, 1, 1};
    for (vertex *at = samples; at < samples + count; at++) {
        if (reads_texture) {
            look_place_uv(look, at, artist->axes.right, artist->axes.up);
            color_sum_add(&sum, look, look_color_at(&artist->looks, look, at->uv[0], at->uv[1]));
        }
        if (reads_light) {
            *light = vec3_add_scaled(*light, look_lightmap_at(&artist->looks, look, at),
                                     1 / (double)count);
        }
    }
    return reads_texture ? color_sum_mean(&sum) : look_mean(&artist->looks, face->material);
}

// As surface.frag has it, but the lamp shines straight ahead, so that one plane has one shade.
static double shade_of(const painter *artist, clv_vec3 normal)
{
    const camera *lens = &artist->frame->camera;
    return lesser(0.52 + 0.06 * vec3_dot(normal, vec3_normalize(lens->up)) +
                      0.17 * vec3_dot(normal, camera_sun(lens)) +
                      0.34 * fabs(vec3_dot(normal, artist->axes.forward)),
                  1);
}

static clv_vec3 brightened(clv_vec3 color)
{
    return (clv_vec3){2.5 * color.x / (1 + 1.5 * color.x), 2.5 * color.y / (1 + 1.5 * color.y),
                      2.5 * color.z / (1 + 1.5 * color.z)};
}

paint paint_face(painter *artist, const whole_face *face, bool from_front)
{
    const material *look = &artist->looks.materials[face->material];
    bool unlit = artist->frame->unlit;
    double share = 1 / (double)face->corners.count;
    clv_vec3 normal = {0, 0, 0}, light;
    rgba tint = {{0, 0, 0}, 0};
    for (size_t k = 0; k < face->corners.count; k++) {
        rgba own = look_tint_at(look, &face->corners.items[k], unlit);
        tint = (rgba){vec3_add_scaled(tint.rgb, own.rgb, share), tint.alpha + own.alpha * share};
        normal = vec3_add(normal, vec3_from_floats(face->corners.items[k].normal));
    }
    normal = vec3_scale(vec3_is_zero(normal) ? face->plane.normal : vec3_normalize(normal),
                        from_front ? 1 : -1);
    rgba color = mean_over_face(artist, face, normal, &light);
    color.rgb = filtered_by(color.rgb, tint.rgb);
    color.alpha *= material_is_translucent(look) ? tint.alpha : 1;
    if (!unlit && !look->sky) {
        bool has_own_light = look->unlit || look->sector_light || look->lightmap != NO_INDEX;
        color.rgb =
            vec3_scale(filtered_by(color.rgb, light), has_own_light ? 1 : shade_of(artist, normal));
        color.rgb =
            look->overbright && look->lightmap == NO_INDEX ? brightened(color.rgb) : color.rgb;
    }
    return finished_paint(artist->frame, look->blend, color);
}

paint paint_terrain(const painter *artist, const terrain_triangle *triangle)
{
    const terrain *ground = artist->looks.scene->ground;
    two_lights mean = {0};
    for (size_t k = 0; k < 3; k++) {
        grid_point at = terrain_grid_point(ground, triangle->corners[k]);
        two_lights own =
            terrain_lights_at(ground, (uint32_t)clamp(at.row + 0.5, 0, ground->rows),
                              (uint32_t)clamp(at.column + 0.5, 0, ground->columns), triangle->step);
        mean = (two_lights){mean.primary + own.primary / 3, mean.secondary + own.secondary / 3};
    }
    terrain_light shown = artist->frame->unlit ? LIGHT_NEITHER : artist->frame->terrain_light;
    mean.primary = shown == LIGHT_BOTH || shown == LIGHT_PRIMARY ? mean.primary : 1;
    mean.secondary = shown == LIGHT_BOTH || shown == LIGHT_SECONDARY ? mean.secondary : 0;
    clv_vec3 color = lit_by(artist->cell_means[terrain_triangle_tile(ground, triangle)], mean);
    return finished_paint(artist->frame, BLEND_OPAQUE, (rgba){color, 1});
}
