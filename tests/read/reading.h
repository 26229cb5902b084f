// What the readers' tests share.
#ifndef TESTS_READ_READING_H
#define TESTS_READ_READING_H

#include "formats/common/bytes.h"
#include "formats/formats.h"
#include "support/check.h"
#include "support/files.h"

#include <glib.h>
#include <stb_image_write.h>
#include <stdio.h>

#define TRIANGLE_VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

// A scene that is destroyed at the end of its block.
G_DEFINE_AUTOPTR_CLEANUP_FUNC(clv_source, source_destroy)

static inline const clv_material *material_of(const clv_source *source, size_t polygon_index)
{
    return &source->materials.items[source->mesh.polygons.items[polygon_index].material];
}

static inline clv_source *read_path(const char *path)
{
    clv_error error = {0};
    clv_source *source = read_source(path, NULL, &error);
    require(source, "%s", error.message);
    return source;
}

static inline clv_source *read_text(const char *name, const char *text)
{
    return read_path(scratch_text(name, text));
}

static inline void assert_refused(const char *path, clv_status code, const char *part)
{
    clv_error error = {0};
    assert_null(read_source(path, NULL, &error));
    assert_contains(error.message, part);
    assert_true(g_str_has_prefix(error.message, path));
    assert_int_equal(error.code, code);
}

// One row of RGBA pixels.
static inline void scratch_png(const char *name, int width, const char *pixels)
{
    assert_true(stbi_write_png(scratch_path(name), width, 1, 4, pixels, 0));
}

static inline const vertex *corner_of(const clv_source *source, size_t face, size_t corner)
{
    require(face < source->mesh.polygons.count, "there is no polygon %zu", face);
    return mesh_corner(&source->mesh, &source->mesh.polygons.items[face], corner);
}

static inline clv_vec3 facing_of(const clv_source *source, size_t face)
{
    clv_vec3 first = corner_of(source, face, 0)->position;
    return vec3_normalize(vec3_cross(vec3_sub(corner_of(source, face, 1)->position, first),
                                     vec3_sub(corner_of(source, face, 2)->position, first)));
}

// What the faces enclose, if they are closed and face outward.
static inline double signed_volume(const clv_source *source)
{
    double volume = 0;
    clv_vec3 origin = corner_of(source, 0, 0)->position;
    for (size_t i = 0; i < source->mesh.polygons.count; i++) {
        clv_vec3 first = corner_of(source, i, 0)->position;
        for (size_t k = 2; k < source->mesh.polygons.items[i].corner_count; k++) {
            clv_vec3 fan[] = {first, corner_of(source, i, k - 1)->position,
                              corner_of(source, i, k)->position};
            volume += vec3_dot(polygon_area_vector((winding){fan, 3}), vec3_sub(first, origin)) / 3;
        }
    }
    return volume;
}

// The colour is 0xRRGGBBAA.
#define assert_vertex_color(source, face, corner, rgba)                                            \
    assert_int_equal(GUINT32_SWAP_LE_BE(u32_at(corner_of(source, face, corner)->color)), rgba)

static inline const image *image_of(const clv_source *source, size_t face)
{
    uint32_t index = material_of(source, face)->texture;
    require(index < source->images.count, "polygon %zu has no texture", face);
    return &source->images.items[index];
}

static inline void assert_uv(const vertex *corner, double u, double v)
{
    assert_near(corner->uv[0], u, 1e-6);
    assert_near(corner->uv[1], v, 1e-6);
}

static inline void assert_color(const clv_material *material, double red, double green, double blue)
{
    assert_near_point(vec3_from_floats(material->color), red, green, blue, 1e-6);
}

static inline void assert_blend(const clv_material *material, clv_blend blend, double opacity,
                                double cutoff)
{
    assert_int_equal(material->blend, blend);
    assert_near(material->opacity, opacity, 1e-6);
    assert_near(material->cutoff, cutoff, 1e-6);
}

static inline void assert_warning(const clv_source *source, size_t index, warning_code code,
                                  const char *part)
{
    require(index < source->warnings.all.count, "there is no warning %zu", index);
    assert_contains(source->warnings.all.items[index].message, part);
    assert_int_equal(source->warnings.all.items[index].code, code);
}

#endif
