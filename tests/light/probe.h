// Reading the baked light off a level, as a renderer would.
#ifndef LIGHT_PROBE_H
#define LIGHT_PROBE_H

#include "document/document.h"
#include "support/check.h"
#include "support/files.h"

// What one step of a stored byte is worth.
#define ONE_STEP (2.0 / 255)

#define UP ((clv_vec3){0, 0, 1})

static inline document opened_and_lit(const char *path)
{
    document opened;
    require_ok(document_open(&opened, path, &(read_options){0}, &error) &&
               document_need_light(&opened, CLV_LIGHT_FULL, &(clv_tree_options){0}, &error));
    return opened;
}

static inline clv_vec3 blended_texels(const image *picture, clv_vec3 uv)
{
    double x = uv.x * picture->width - 0.5, y = uv.y * picture->height - 0.5;
    clv_vec3 sum = {0, 0, 0};
    for (int i = 0; i < 4; i++) {
        double column = floor(x) + (i & 1), row = floor(y) + (i >> 1);
        const uint8_t *texel = picture->pixels + 4 * (size_t)(row * picture->width + column);
        sum = vec3_add_scaled(sum, (clv_vec3){texel[0], texel[1], texel[2]},
                              (1 - fabs(x - column)) * (1 - fabs(y - row)) / 255);
    }
    return sum;
}

// On the side of a surface that faces this way.
static inline clv_vec3 light_at(const document *opened, clv_vec3 point, clv_vec3 facing)
{
    const clv_scene *scene = opened->level.scene;
    for (size_t i = 0; i < scene->mesh.polygons.count; i++) {
        const polygon *face = &scene->mesh.polygons.items[i];
        const clv_material *material = scene_material_of(scene, i);
        for (size_t k = 2; material->lightmap != NO_INDEX && k < face->corner_count; k++) {
            const vertex *corners[] = {scene_corner(scene, face, 0),
                                       scene_corner(scene, face, k - 1),
                                       scene_corner(scene, face, k)};
            clv_vec3 area = vec3_cross(vec3_sub(corners[1]->position, corners[0]->position),
                                       vec3_sub(corners[2]->position, corners[0]->position));
            double cosine = vec3_dot(vec3_normalize(area), facing);
            bool holds = (material_shows_back(material) ? fabs(cosine) : cosine) > 0.999 &&
                         fabs(vec3_dot(facing, vec3_sub(point, corners[0]->position))) < 1e-4;
            clv_vec3 uv = {0, cosine < 0 ? material->lightmap_back : 0, 0};
            for (size_t c = 0; holds && c < 3; c++) {
                double share =
                    vec3_dot(area, vec3_cross(vec3_sub(corners[(c + 1) % 3]->position, point),
                                              vec3_sub(corners[(c + 2) % 3]->position, point))) /
                    vec3_dot(area, area);
                holds = share > -1e-9;
                uv = vec3_add_scaled(
                    uv, (clv_vec3){corners[c]->lightmap_uv[0], corners[c]->lightmap_uv[1], 0},
                    share);
            }
            if (holds) {
                return vec3_scale(
                    blended_texels(&scene->source->images.items[material->lightmap], uv),
                    material->lightmap_gain);
            }
        }
    }
    require(false, "nothing is lit at %g %g %g", point.x, point.y, point.z);
}

static inline double floor_light(const document *opened, double x, double y)
{
    return light_at(opened, (clv_vec3){x, y, 0}, UP).x;
}

#endif
