#include "formats/common/face_material.h"

static void set_grey(clv_material *material, float level)
{
    material->color[0] = material->color[1] = material->color[2] = level;
}

face_material face_material_grey(float level)
{
    face_material made = {.material = clv_plain_material()};
    made.material.two_sided = true;
    set_grey(&made.material, level);
    return made;
}

bool face_material_load(reader *in, face_material *surface, image_source picture)
{
    texture loaded;
    if (!texture_load(in, picture, (image_source){0}, &loaded)) {
        return false;
    }
    surface->material.texture = loaded.image;
    surface->alpha = loaded.alpha;
    set_grey(&surface->material, 1);
    return true;
}

bool face_material_apply(reader *in, face_material *surface, bool has_vertex_colors, polygon *face)
{
    vertex_paint paint = has_vertex_colors ? PAINT_OPAQUE : PAINT_NONE;
    for (size_t i = 0; paint == PAINT_OPAQUE && i < face->corner_count; i++) {
        paint = mesh_corner(&in->source->mesh, face, i)->color[3] < 255 ? PAINT_FADED : paint;
    }
    if (surface->variants[paint] == 0) {
        clv_material variant = surface->material;
        material_choose_blend(&variant, paint == PAINT_FADED ? ALPHA_GRADED : surface->alpha);
        if (has_vertex_colors) {
            set_grey(&variant, 1);
        }
        surface->variants[paint] = (uint32_t)in->source->materials.count;
        if (!source_add_material(in->source, variant, in->error)) {
            return false;
        }
    }
    face->material = surface->variants[paint];
    return true;
}
