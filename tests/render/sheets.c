#include "render/sheets.h"

#include "support/check.h"
#include "support/scenes.h"

frame_settings from_above(void)
{
    frame_settings frame =
        plain_frame((clv_camera){.eye = {0, 0, 1}, .up = {0, 1, 0}, .fov = 90}, SIDE, SIDE);
    frame.unlit = true;
    return frame;
}

void add_sheet(clv_scene *scene, uint32_t material, double size, double z)
{
    vertex corners[4];
    for (int i = 0; i < 4; i++) {
        double x = i == 1 || i == 2 ? size : -size, y = i >= 2 ? size : -size;
        corners[i] = vertex_at((clv_vec3){x, y, z});
        corners[i].uv[0] = corners[i].lightmap_uv[0] = (float)(1 + x) / 2;
        corners[i].uv[1] = corners[i].lightmap_uv[1] = (float)(1 - y) / 2;
    }
    require_ok(mesh_add_face(&scene->own_source->mesh,
                             (polygon){.corner_count = 4, .material = material}, corners, &error));
}

uint32_t add_texture(clv_scene *scene, int width, int height, const uint8_t (*texels)[4])
{
    size_t size = 4 * (size_t)width * (size_t)height;
    uint8_t *pixels = malloc(size);
    require(pixels, "out of memory");
    require_ok(source_add_image(scene->own_source,
                                (image){"", width, height, memcpy(pixels, texels, size)}, &error));
    uint32_t material = add_color(scene, 1, 1, 1, 1);
    scene->source->materials.items[material].texture = (uint32_t)scene->source->images.count - 1;
    return material;
}

void expect_pixel(stage *set, frame_settings frame, draw_mode mode, int x, int y, clv_vec3 expected)
{
    uint8_t *picture = stage_draw(set, frame, mode);
    const uint8_t *at = picture + 3 * ((frame.height - 1 - y) * frame.width + x);
    clv_vec3 found = {at[0], at[1], at[2]};
    free(picture);
    assert_near_point(found, expected.x, expected.y, expected.z, 2);
}
