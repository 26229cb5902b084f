#include "render/fog.h"

// A surface in the side of a volume lies in it, though its depth is rounded. In local units, of
// which a level has about one.
#define BOUNDS_SLACK 1e-4

// No local distance is longer, and products of these stay within a float.
#define FARTHEST 1e9

// Four of the shader's `fogs`.
typedef struct fog_row {
    float least[3], falloff, most[3], sky;
    float surface[4];
    float color[3], density;
} fog_row;

static clv_contents liquid_at(const brush_set *set, clv_vec3 point)
{
    clv_contents found = CLV_CONTENTS_EMPTY;
    for (const brush *solid = set->brushes.items;
         set->brushes.count > 0 && solid < set->brushes.items + set->brushes.count; solid++) {
        if (solid->contents > found && solid->contents <= CLV_CONTENTS_LAVA &&
            solid->role < BRUSH_ILLUSION && box_distance(solid->bounds, point) == 0 &&
            brush_contains(set, solid, point, 0)) {
            found = solid->contents;
        }
    }
    return found;
}

static double rank_of(const fog_volume *volume, clv_vec3 eye)
{
    return volume->falloff == FOG_TINT ? -1 : box_distance(volume->bounds, eye);
}

// Keeps the list in order, and drops its farthest if it is full.
static void insert(frame_fog *fog, const fog_volume *added, clv_vec3 eye)
{
    size_t at = 0;
    while (at < fog->count && rank_of(fog->volumes[at], eye) >= rank_of(added, eye)) {
        at++;
    }
    if (fog->count < MOST_FOGS) {
        for (size_t i = fog->count++; i > at; i--) {
            fog->volumes[i] = fog->volumes[i - 1];
        }
        fog->volumes[at] = added;
    } else if (at > 0) {
        for (size_t i = 1; i < at; i++) {
            fog->volumes[i - 1] = fog->volumes[i];
        }
        fog->volumes[at - 1] = added;
    }
}

frame_fog frame_fog_of(const clv_source *source, const frame_settings *settings)
{
    frame_fog fog = {.count = 0};
    if (source->fogs.count == 0 || settings->camera.orthographic || settings->unlit ||
        settings->xray || settings->light_alone ||
        settings->inspection.colors != COLOR_BY_MATERIAL) {
        return fog;
    }
    clv_vec3 eye = settings->camera.eye;
    clv_contents liquid = liquid_at(&source->brushwork, eye);
    for (size_t i = 0; i < source->fogs.count; i++) {
        const fog_volume *volume = &source->fogs.items[i];
        if (!box_is_empty(volume->bounds) &&
            (volume->liquid == CLV_CONTENTS_EMPTY ||
             (volume->liquid == liquid && box_distance(volume->bounds, eye) == 0))) {
            insert(&fog, volume, eye);
        }
    }
    return fog;
}

static float sky_share(const fog_volume *volume, clv_vec3 eye)
{
    return box_distance(volume->bounds, eye) == 0 ? volume->sky : 0;
}

static float shown_color(const fog_volume *volume, size_t channel, const frame_settings *settings)
{
    return (float)pow(clamp(volume->color[channel], 0, 1),
                      settings->gamma > 0 ? 1 / settings->gamma : 1);
}

static fog_row row_of(const fog_volume *volume, const frame_settings *settings, double scale)
{
    clv_vec3 eye = settings->camera.eye;
    fog_row row = {.falloff = (float)volume->falloff,
                   .sky = sky_share(volume, eye),
                   .density = (float)lesser(
                       volume->density / (volume->falloff == FOG_TINT ? 1 : scale), FARTHEST)};
    clv_vec3 least = vec3_sub(volume->bounds.min, eye), most = vec3_sub(volume->bounds.max, eye);
    for (int k = 0; k < 3; k++) {
        row.least[k] =
            (float)clamp(vec3_along(least, k) * scale - BOUNDS_SLACK, -FARTHEST, FARTHEST);
        row.most[k] = (float)clamp(vec3_along(most, k) * scale + BOUNDS_SLACK, -FARTHEST, FARTHEST);
        row.color[k] = shown_color(volume, (size_t)k, settings);
    }
    vec3_to_floats(volume->surface.normal, row.surface);
    row.surface[3] = (float)(-plane_distance(volume->surface, eye) * scale);
    return row;
}

void frame_fog_send(const frame_fog *fog, const frame_settings *settings, const local_frame *frame,
                    GLuint program)
{
    if (fog->count == 0) {
        return;
    }
    fog_row rows[MOST_FOGS];
    for (size_t i = 0; i < fog->count; i++) {
        rows[i] = row_of(fog->volumes[i], settings, frame->scale);
    }
    glUniform4fv(glGetUniformLocation(program, "fogs"), 4 * (GLsizei)fog->count,
                 (const float *)rows);
    glUniform1i(glGetUniformLocation(program, "fog_count"), (GLint)fog->count);

    const clv_camera *camera = &settings->camera;
    camera_axes axes = camera_axes_of(camera);
    double pixel = 2 * camera_half_height(camera) / settings->height;
    clv_vec3 across = vec3_scale(axes.right, pixel * camera_stretch(camera));
    clv_vec3 up = vec3_scale(axes.up, pixel);
    float columns[3][3];
    vec3_to_floats(across, columns[0]);
    vec3_to_floats(up, columns[1]);
    vec3_to_floats(vec3_add_scaled(vec3_add_scaled(axes.forward, across, -settings->width / 2.0),
                                   up, -settings->height / 2.0),
                   columns[2]);
    glUniformMatrix3fv(glGetUniformLocation(program, "pixel_to_sight"), 1, GL_FALSE, columns[0]);
}

void frame_fog_cover(const frame_fog *fog, const frame_settings *settings, float color[3])
{
    for (size_t i = 0; i < fog->count; i++) {
        float share = sky_share(fog->volumes[i], settings->camera.eye);
        for (size_t k = 0; k < 3; k++) {
            color[k] += share * (shown_color(fog->volumes[i], k, settings) - color[k]);
        }
    }
}
