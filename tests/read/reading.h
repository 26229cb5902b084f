// What the readers' tests share.
#ifndef TESTS_READ_READING_H
#define TESTS_READ_READING_H

#include "read/read.h"
#include "support/check.h"
#include "support/files.h"

#include <glib.h>
#include <stb_image_write.h>
#include <stdio.h>

#define TRIANGLE_VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

// A scene that is destroyed at the end of its block.
G_DEFINE_AUTOPTR_CLEANUP_FUNC(clv_scene, clv_scene_destroy)

static inline clv_scene *read_path(const char *path)
{
    clv_error error = {0};
    clv_scene *scene = read_scene(path, NULL, &error);
    require(scene, "%s", error.message);
    return scene;
}

static inline clv_scene *read_text(const char *name, const char *text)
{
    return read_path(scratch_text(name, text));
}

static inline void assert_refused(const char *path, clv_status code, const char *part)
{
    clv_error error = {0};
    assert_null(read_scene(path, NULL, &error));
    assert_contains(error.message, part);
    assert_true(g_str_has_prefix(error.message, path));
    assert_int_equal(error.code, code);
}

// One row of RGBA pixels.
static inline void scratch_png(const char *name, int width, const char *pixels)
{
    assert_true(stbi_write_png(scratch_path(name), width, 1, 4, pixels, 0));
}

static inline const vertex *corner_of(const clv_scene *scene, size_t face, size_t corner)
{
    require(face < scene->polygons.count, "there is no polygon %zu", face);
    return scene_corner(scene, &scene->polygons.items[face], corner);
}

static inline clv_vec3 facing_of(const clv_scene *scene, size_t face)
{
    clv_vec3 first = corner_of(scene, face, 0)->position;
    return vec3_normalize(vec3_cross(vec3_sub(corner_of(scene, face, 1)->position, first),
                                     vec3_sub(corner_of(scene, face, 2)->position, first)));
}

static inline const image *image_of(const clv_scene *scene, size_t face)
{
    uint32_t index = scene_material_of(scene, face)->texture;
    require(index < scene->images.count, "polygon %zu has no texture", face);
    return &scene->images.items[index];
}

static inline void assert_uv(const vertex *corner, double u, double v)
{
    assert_near(corner->uv[0], u, 1e-6);
    assert_near(corner->uv[1], v, 1e-6);
}

static inline void assert_color(const material *look, double red, double green, double blue)
{
    assert_near_point(vec3_from_floats(look->color), red, green, blue, 1e-6);
}

static inline void assert_blend(const material *look, blend_mode blend, double opacity,
                                double cutoff)
{
    assert_int_equal(look->blend, blend);
    assert_near(look->opacity, opacity, 1e-6);
    assert_near(look->cutoff, cutoff, 1e-6);
}

static inline void assert_warning(const clv_scene *scene, size_t index, warning_code code,
                                  const char *part)
{
    require(index < scene->warnings.count, "there is no warning %zu", index);
    assert_contains(scene->warnings.items[index].message, part);
    assert_int_equal(scene->warnings.items[index].code, code);
}

#endif
