#include "render/pictures.h"

#include "render/headless.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

static headless_context context;

int open_gl(void **state __attribute__((unused)))
{
    require_ok(headless_open(&context, &error));
    return 0;
}

int close_gl(void **state __attribute__((unused)))
{
    headless_close(&context);
    return 0;
}

stage stage_open(clv_scene *scene)
{
    stage set = {.scene = scene, .tree = checked_tree(scene, (clv_tree_options){0})};
    require_ok(set.drawer = renderer_create(scene, set.tree, &error));
    return set;
}

void stage_close(stage *set)
{
    renderer_destroy(set->drawer);
    destroy_tree_and_scene(set->tree);
}

frame_settings plain_frame(clv_camera camera, int width, int height)
{
    return (frame_settings){.camera = camera,
                            .width = width,
                            .height = height,
                            .samples = 1,
                            .background = {255, 0, 255}};
}

clv_camera random_camera(const clv_scene *scene, uint64_t *seed, bool inside)
{
    double radius = box_radius(scene->bounds);
    clv_vec3 centre = box_centre(scene->bounds);
    clv_camera camera = {.up = vec3_axis(scene->source->up_axis), .fov = DEFAULT_FOV};
    camera.eye = vec3_add_scaled(centre, random_direction(seed), (inside ? 0.35 : 1.3) * radius);
    camera.target = vec3_add(centre, random_point(seed, 0.1 * radius));
    return camera;
}

uint8_t *stage_draw(stage *set, frame_settings frame, draw_mode mode)
{
    uint8_t *pixels;
    frame.mode = mode;
    require_ok(renderer_draw(set->drawer, &frame, &set->stats, &error));
    require_ok(pixels = renderer_read(set->drawer, &error));
    return pixels;
}

bool pixel_is_wrong(const uint8_t *actual, const uint8_t *expected)
{
    return abs(actual[0] - expected[0]) > 3 || abs(actual[1] - expected[1]) > 3 ||
           abs(actual[2] - expected[2]) > 3;
}

double share_wrong(const uint8_t *picture, const uint8_t *reference, const frame_settings *frame,
                   const bool *left_out)
{
    size_t covered = 0, wrong = 0;
    for (size_t i = 0; i < (size_t)frame->width * (size_t)frame->height; i++) {
        if (!left_out || !left_out[i]) {
            covered += memcmp(reference + 3 * i, frame->background, 3) != 0;
            wrong += pixel_is_wrong(picture + 3 * i, reference + 3 * i);
        }
    }
    require(covered > 1000, "only %zu pixels show anything", covered);
    return (double)wrong / (double)covered;
}

typedef struct ray_hit {
    double depth, slack;
    uint32_t earlier; // the pixel's hit before this one, plus one
} ray_hit;

typedef struct caster {
    const frame_settings *frame;
    camera_axes axes;
    double pixel_size;
    ARRAY(ray_hit) hits;
    uint32_t *latest_hit;
    bool *coincident;
} caster;

static clv_box pixels_near(const caster *moving, winding face)
{
    clv_box all = {{0, 0, 0}, {moving->frame->width - 1, moving->frame->height - 1, 0}},
            near = box_empty();
    size_t behind = 0;
    for (size_t i = 0; i < face.count; i++) {
        clv_vec3 offset = vec3_sub(face.points[i], moving->frame->camera.eye);
        double size = vec3_dot(offset, moving->axes.forward) * moving->pixel_size;
        behind += size <= 0;
        near = box_with_point(
            near, (clv_vec3){vec3_dot(offset, moving->axes.right) / size + all.max.x / 2,
                             vec3_dot(offset, moving->axes.up) / size + all.max.y / 2, 0});
    }
    if (behind > 0) {
        return behind < face.count ? all : (clv_box){.min = {1, 1, 0}};
    }
    return (clv_box){vec3_min(vec3_max(near.min, all.min), all.max),
                     vec3_max(vec3_min(near.max, all.max), all.min)};
}

static void cast_at(caster *moving, winding face, double tolerance)
{
    const frame_settings *frame = moving->frame;
    clv_box near = pixels_near(moving, face);
    clv_vec3 normal = polygon_plane(face).normal;
    for (int y = (int)ceil(near.min.y); y <= near.max.y; y++) {
        for (int x = (int)ceil(near.min.x); x <= near.max.x; x++) {
            clv_vec3 ray = vec3_add_scaled(moving->axes.forward, moving->axes.right,
                                           (x + 0.5 - frame->width / 2.0) * moving->pixel_size);
            ray = vec3_add_scaled(ray, moving->axes.up,
                                  (y + 0.5 - frame->height / 2.0) * moving->pixel_size);
            double depth = line_meets_polygon(frame->camera.eye, ray, face, 0);
            if (!(depth > 0)) {
                continue;
            }
            size_t pixel = (size_t)y * (size_t)frame->width + (size_t)x;
            ray_hit hit = {depth, tolerance / fabs(vec3_dot(ray, normal)),
                           moving->latest_hit[pixel]};
            require(ARRAY_PUSH(moving->hits, hit), "out of memory");
            for (uint32_t i = hit.earlier; i > 0; i = moving->hits.items[i - 1].earlier) {
                const ray_hit *other = &moving->hits.items[i - 1];
                moving->coincident[pixel] |=
                    fabs(other->depth - depth) <= 2 * lesser(hit.slack, other->slack);
            }
            moving->latest_hit[pixel] = (uint32_t)moving->hits.count;
        }
    }
}

bool *coincident_pixels(const clv_tree *tree, const frame_settings *frame)
{
    size_t count = (size_t)frame->width * (size_t)frame->height;
    caster moving = {.frame = frame,
                     .axes = camera_axes_of(&frame->camera),
                     .pixel_size = 2 * camera_half_height(&frame->camera) / frame->height,
                     .latest_hit = ALLOCATE(uint32_t, count),
                     .coincident = ALLOCATE(bool, count)};
    require(moving.latest_hit && moving.coincident, "out of memory");
    for (size_t i = 0; i < tree->scene->mesh.polygons.count; i++) {
        cast_at(&moving, tree_polygon_winding(tree, i), tree->scene->tolerance);
    }
    ARRAY_FREE(moving.hits);
    free(moving.latest_hit);
    return moving.coincident;
}
