#include "formats/export/model.h"

#include "formats/common/png.h"
#include "geometry/point_table.h"

// Within this of a cosine of -1, the formula below would divide by nearly 0.
#define UPSIDE_DOWN_SLACK 1e-12

transform turn_upright(clv_vec3 up)
{
    // Rodrigues' formula, without an angle, so that a quarter turn is exact.
    up = vec3_normalize(up);
    if (up.y < UPSIDE_DOWN_SLACK - 1) {
        return transform_scaling((clv_vec3){1, -1, -1});
    }
    clv_vec3 about = vec3_cross(up, vec3_axis(1)), axes[3];
    for (int i = 0; i < 3; i++) {
        axes[i] =
            vec3_add_scaled(vec3_add_scaled(vec3_cross(about, vec3_axis(i)), vec3_axis(i), up.y),
                            about, vec3_along(about, i) / (1 + up.y));
    }
    return (transform){.x = axes[0], .y = axes[1], .z = axes[2]};
}

static void object_free(model_object *object)
{
    g_free(object->name);
    ARRAY_FREE(object->neighbours);
}

void model_part_free(model_part *part)
{
    ARRAY_FREE(part->vertices);
    ARRAY_FREE(part->corners);
    ARRAY_FREE(part->sizes);
    index_table_free(&part->known);
}

void model_free(model *made)
{
    for (size_t i = 0; i < made->objects.count; i++) {
        object_free(&made->objects.items[i]);
    }
    for (size_t i = 0; i < made->parts.count; i++) {
        model_part_free(&made->parts.items[i]);
    }
    if (made->image_numbers) {
        g_hash_table_destroy(made->image_numbers);
    }
    ARRAY_FREE(made->materials);
    ARRAY_FREE(made->images);
    ARRAY_FREE(made->objects);
    ARRAY_FREE(made->parts);
    ARRAY_FREE(made->part_of_material);
    ARRAY_FREE(made->groups);
    index_table_free(&made->meshes);
}

bool model_open_object(model *made, char *name)
{
    if (ARRAY_PUSH(made->objects, (model_object){.name = name,
                                                 .first_part = made->parts.count,
                                                 .group = NO_INDEX,
                                                 .entity = NO_INDEX})) {
        return true;
    }
    g_free(name);
    return false;
}

void model_close_object(model *made)
{
    model_object *object = &made->objects.items[made->objects.count - 1];
    object->part_count = made->parts.count - object->first_part;
    for (size_t i = object->first_part; i < made->parts.count; i++) {
        index_table_free(&made->parts.items[i].known);
    }
    if (object->part_count == 0) {
        object_free(&ARRAY_POP(made->objects));
    }
}

model_part *model_part_for(model *made, uint32_t material_index)
{
    while (made->part_of_material.count <= material_index) {
        if (!ARRAY_PUSH(made->part_of_material, NO_INDEX)) {
            return NULL;
        }
    }
    uint32_t *index = &made->part_of_material.items[material_index];
    if (*index == NO_INDEX || *index < made->objects.items[made->objects.count - 1].first_part) {
        if (!ARRAY_PUSH(made->parts, (model_part){.material = material_index})) {
            return NULL;
        }
        *index = (uint32_t)made->parts.count - 1;
    }
    return &made->parts.items[*index];
}

bool vertices_look_alike(const vertex *a, const vertex *b)
{
    return a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1] && a->lightmap_uv[0] == b->lightmap_uv[0] &&
           a->lightmap_uv[1] == b->lightmap_uv[1] &&
           memcmp(a->color, b->color, sizeof a->color) == 0;
}

static bool vertices_equal(const vertex *a, const vertex *b)
{
    return vec3_equal(a->position, b->position) &&
           vec3_equal(vec3_from_floats(a->normal), vec3_from_floats(b->normal)) &&
           vertices_look_alike(a, b);
}

bool model_add_vertex(const model *made, model_part *part, vertex at, uint32_t *index)
{
    at = vertex_moved(at, &made->turn);
    at.position = vec3_scale(at.position, made->scale);
    const model_object *object = &made->objects.items[made->objects.count - 1];
    at = object->is_placed ? vertex_moved(at, &object->to_own) : at;
    for (size_t i = 0; i < 2; i++) {
        at.uv[i] = isfinite(at.uv[i]) ? at.uv[i] : 0;
        at.lightmap_uv[i] = isfinite(at.lightmap_uv[i]) ? at.lightmap_uv[i] : 0;
    }
    index_search search = {.hash =
                               hash_point(hash_point(0, at.position), vec3_from_floats(at.normal))};
    while ((*index = index_table_next(&part->known, &search)) != NO_INDEX) {
        if (vertices_equal(&part->vertices.items[*index], &at)) {
            return true;
        }
    }
    *index = (uint32_t)part->vertices.count;
    part->has_normals |= !vec3_is_zero(vec3_from_floats(at.normal));
    part->has_colors |= (at.color[0] & at.color[1] & at.color[2] & at.color[3]) != UINT8_MAX;
    return ARRAY_PUSH(part->vertices, at) && index_table_add(&part->known, search.hash, *index);
}

bool model_part_add_face(model_part *part, const uint32_t *corners, size_t count)
{
    bool done = true;
    if (count > 3 || part->sizes.count > 0) {
        for (size_t faces = model_part_face_count(part); done && part->sizes.count < faces;) {
            done = ARRAY_PUSH(part->sizes, 3);
        }
        done = done && ARRAY_PUSH(part->sizes, (uint32_t)count);
    }
    return done && ARRAY_APPEND(part->corners, corners, count);
}

bool model_add_image(model *made, const image *picture, bool with_alpha, uint32_t *index,
                     clv_error *error)
{
    size_t channels = with_alpha ? 4 : 3, width = (size_t)picture->width;
    size_t count = width * (size_t)picture->height;
    g_autofree uint8_t *packed = g_try_malloc_n(count, channels);
    if (!packed) {
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(packed + channels * i, picture->pixels + 4 * i, channels);
    }
    g_autoptr(GBytes) file = encode_png(picture->width, picture->height, with_alpha,
                                        (int)(channels * width), packed, error);
    if (!file) {
        return false;
    }
    if (!made->image_numbers) {
        made->image_numbers = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                    (GDestroyNotify)g_bytes_unref, g_free);
    }
    const uint32_t *known = g_hash_table_lookup(made->image_numbers, file);
    *index = known ? *known : (uint32_t)made->images.count;
    if (known) {
        return true;
    }
    g_hash_table_insert(made->image_numbers, g_bytes_ref(file), g_memdup2(index, sizeof *index));
    return ARRAY_PUSH(made->images, file) || FAIL_MEMORY(error);
}
