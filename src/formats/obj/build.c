// From an OBJ file's separate lists to shared vertices, smooth normals and materials.
#include "base/hash.h"
#include "base/index_table.h"
#include "formats/obj/obj.h"

// What tells two corners at one position apart. Fields that do not apply are NO_INDEX or 0.
typedef struct corner_key {
    uint32_t position, uv, normal, smoothing;
    uint32_t mapped_by; // the material, if it moves texture coordinates
} corner_key;

// Numbers the distinct keys from 0. Most positions have one key, which is found without hashing.
typedef struct key_set {
    ARRAY(corner_key) keys;
    uint32_t *first_plus_one; // by position
    index_table others;
} key_set;

// A material of the file, and the source's materials that are made from it. `variants` is indexed
// by whether vertex alpha blends it, then by whether vertex colours replace its default grey. Each
// is 0 until it is made.
typedef struct used_material {
    bool is_made, moves_uvs, lacks_uvs;
    mtl_material made;
    uint32_t variants[2][2];
} used_material;

typedef struct builder {
    reader *in;
    const obj_file *file;
    double color_scale;
    used_material *materials;
    key_set vertices; // numbered as in the source
    key_set smooth_points;
    point_array smooth_normals; // by smooth point, not yet of unit length

    // The face in hand.
    index_array indices;
    point_array points;
} builder;

// NO_INDEX when out of memory.
static uint32_t number_of(key_set *set, corner_key key)
{
    uint32_t first = set->first_plus_one[key.position] - 1, added = (uint32_t)set->keys.count;
    if (first == NO_INDEX) {
        set->first_plus_one[key.position] = added + 1;
        return ARRAY_PUSH(set->keys, key) ? added : NO_INDEX;
    }
    uint64_t hash = hash_mix(hash_mix(key.position, (uint64_t)key.uv << 32 | key.normal),
                             (uint64_t)key.smoothing << 32 | key.mapped_by);
    index_search search = {.hash = hash};
    for (uint32_t i = first; i < added; i = index_table_next(&set->others, &search)) {
        if (memcmp(&set->keys.items[i], &key, sizeof key) == 0) {
            return i;
        }
    }
    bool done = ARRAY_PUSH(set->keys, key) && index_table_add(&set->others, hash, added);
    return done ? added : NO_INDEX;
}

static void free_key_set(key_set *set)
{
    ARRAY_FREE(set->keys);
    free(set->first_plus_one);
    index_table_free(&set->others);
}

static uint32_t smooth_point_of(builder *work, uint32_t position, uint32_t smoothing)
{
    return number_of(&work->smooth_points,
                     (corner_key){.position = position, .smoothing = smoothing});
}

// Weighted by the angle at each corner, so that the result does not depend on how faces are cut.
static bool add_to_smooth_normals(builder *work, const obj_face *face, const obj_corner *corners)
{
    size_t count = face->corner_count;
    if (!ARRAY_RESIZE(work->points, count)) {
        return false;
    }
    clv_vec3 *points = work->points.items;
    for (size_t i = 0; i < count; i++) {
        points[i] = work->file->positions.items[corners[i].position];
    }
    clv_vec3 normal = vec3_normalize(polygon_area_vector(winding_of(work->points)));
    for (size_t i = 0; i < count; i++) {
        uint32_t point = smooth_point_of(work, corners[i].position, face->smoothing);
        if (point == NO_INDEX || (point == work->smooth_normals.count &&
                                  !ARRAY_PUSH(work->smooth_normals, (clv_vec3){0, 0, 0}))) {
            return false;
        }
        clv_vec3 ahead = vec3_sub(points[ring_next(i, count)], points[i]);
        clv_vec3 behind = vec3_sub(points[(i + count - 1) % count], points[i]);
        double angle = atan2(vec3_length(vec3_cross(ahead, behind)), vec3_dot(ahead, behind));
        if (isfinite(angle + vec3_length(normal))) {
            clv_vec3 *sum = &work->smooth_normals.items[point];
            *sum = vec3_add_scaled(*sum, normal, angle);
        }
    }
    return true;
}

static bool sum_smooth_normals(builder *work)
{
    const obj_file *file = work->file;
    const obj_corner *corners = file->corners.items;
    for (size_t i = 0; i < file->faces.count; corners += file->faces.items[i++].corner_count) {
        const obj_face *face = &file->faces.items[i];
        bool lacks_normals = false;
        for (size_t k = 0; face->smoothing != 0 && k < face->corner_count; k++) {
            lacks_normals |= corners[k].normal >= file->normals.count;
        }
        if (lacks_normals && !add_to_smooth_normals(work, face, corners)) {
            return false;
        }
    }
    return true;
}

// Colours run from 0 to 1, or to 255 in a file where any is well above 1.
static double color_scale_of(const obj_file *file)
{
    for (size_t i = 0; i < file->colors.count; i++) {
        const float *rgba = file->colors.items[i].rgba;
        if (rgba[0] >= 2 || rgba[1] >= 2 || rgba[2] >= 2) {
            return 1.0 / 255;
        }
    }
    return 1;
}

static bool has_color(const obj_file *file, uint32_t position)
{
    return position < file->colors.count && file->colors.items[position].rgba[0] >= 0;
}

static vertex make_vertex(builder *work, corner_key key, const uv_mapping *mapping)
{
    const obj_file *file = work->file;
    vertex made = vertex_at(file->positions.items[key.position]);
    if (key.uv != NO_INDEX) {
        clv_vec3 uv = file->uvs.items[key.uv];
        made.uv[0] = (float)(uv.x * mapping->scale[0] + mapping->offset[0]);
        made.uv[1] = (float)(1 - (uv.y * mapping->scale[1] + mapping->offset[1]));
    }
    if (key.normal != NO_INDEX) {
        vec3_to_floats(vec3_normalize(file->normals.items[key.normal]), made.normal);
    } else if (key.smoothing != 0) {
        uint32_t point = smooth_point_of(work, key.position, key.smoothing);
        vec3_to_floats(vec3_normalize(work->smooth_normals.items[point]), made.normal);
    }
    for (size_t i = 0; i < 4 && has_color(file, key.position); i++) {
        float value = file->colors.items[key.position].rgba[i];
        made.color[i] = i == 3 && value < 0 ? 255 : color_byte(value * work->color_scale);
    }
    return made;
}

// NO_INDEX, with one warning for the whole file, if there is no such item.
static uint32_t within(builder *work, uint32_t index, const point_array *list, const char *what)
{
    if (index != NO_INDEX && index >= list->count) {
        source_warn(work->in->source, WARNING_BAD_GEOMETRY,
                    "some faces use %s that the file lacks, and are drawn without", what);
        return NO_INDEX;
    }
    return index;
}

static bool share_vertex(builder *work, const obj_face *face, obj_corner corner, uint32_t *index)
{
    used_material *used = &work->materials[face->material];
    if (corner.uv == NO_INDEX && used->made.material.texture != NO_INDEX && !used->lacks_uvs) {
        used->lacks_uvs = true;
        source_warn(work->in->source, WARNING_BAD_GEOMETRY,
                    "some faces have a texture but no \"vt\", and show only one texel of it");
    }
    corner_key key = {
        .position = corner.position,
        .uv = within(work, corner.uv, &work->file->uvs, "texture coordinates"),
        .normal = within(work, corner.normal, &work->file->normals, "normals"),
        .mapped_by = used->moves_uvs ? face->material : NO_INDEX,
    };
    key.smoothing = key.normal == NO_INDEX ? face->smoothing : 0;
    *index = number_of(&work->vertices, key);
    if (*index == NO_INDEX) {
        return FAIL_MEMORY(work->in->error);
    }
    if (*index < work->in->source->mesh.vertices.count) {
        return true;
    }
    vertex made = make_vertex(work, key, &used->made.mapping);
    return mesh_add_vertices(&work->in->source->mesh, &made, 1, work->in->error);
}

// Only materials that faces use are made, so that no other's textures are loaded or missed.
static bool make_material(builder *work, uint32_t number)
{
    used_material *used = &work->materials[number];
    if (used->is_made) {
        return true;
    }
    used->is_made = mtl_make_material(work->in, &work->file->library,
                                      work->file->material_names->pdata[number], &used->made);
    const uv_mapping *mapping = &used->made.mapping;
    used->moves_uvs = mapping->scale[0] != 1 || mapping->scale[1] != 1 || mapping->offset[0] != 0 ||
                      mapping->offset[1] != 0;
    return used->is_made;
}

static bool choose_variant(builder *work, used_material *used, bool colored, bool fades,
                           uint32_t *index)
{
    bool whitens = colored && used->made.is_grey;
    uint32_t *variant = &used->variants[fades][whitens];
    if (*variant == 0) {
        clv_material material = used->made.material;
        material_choose_blend(&material, fades ? ALPHA_GRADED : used->made.alpha);
        if (whitens) {
            material.color[0] = material.color[1] = material.color[2] = 1;
        }
        *variant = (uint32_t)work->in->source->materials.count;
        if (!source_add_material(work->in->source, material, work->in->error)) {
            return false;
        }
    }
    *index = *variant;
    return true;
}

static bool add_face(builder *work, const obj_face *face, const obj_corner *corners)
{
    reader *in = work->in;
    if (!make_material(work, face->material) ||
        !(ARRAY_RESIZE(work->indices, face->corner_count) || FAIL_MEMORY(in->error))) {
        return false;
    }
    bool colored = false, fades = false;
    for (size_t i = 0; i < face->corner_count; i++) {
        if (!share_vertex(work, face, corners[i], &work->indices.items[i])) {
            return false;
        }
        if (has_color(work->file, corners[i].position)) {
            colored = true;
            fades |= in->source->mesh.vertices.items[work->indices.items[i]].color[3] < 255;
        }
    }
    polygon added = {.corner_count = face->corner_count, .line = face->line};
    return choose_variant(work, &work->materials[face->material], colored, fades,
                          &added.material) &&
           mesh_add_indexed_face(&in->source->mesh, added, work->indices.items, in->error);
}

// Each of the file's faces has become the source's face of the same index.
static bool add_parts(reader *in, const obj_file *file)
{
    bool done = true;
    for (size_t i = 0; done && i < file->groups.count; i++) {
        const obj_group *group = &file->groups.items[i];
        uint32_t end =
            i + 1 < file->groups.count ? group[1].first_face : (uint32_t)file->faces.count;
        named_part part = {
            group->name,
            group->line,
            NO_INDEX,
            {.first_polygon = group->first_face, .polygon_count = end - group->first_face}};
        done =
            !*part.name || end == group->first_face || source_add_part(in->source, part, in->error);
    }
    return done;
}

bool obj_build(reader *in, const obj_file *file)
{
    builder work = {
        .in = in,
        .file = file,
        .color_scale = color_scale_of(file),
        .materials = ALLOCATE(used_material, file->material_names->len),
        .vertices.first_plus_one = ALLOCATE(uint32_t, file->positions.count),
        .smooth_points.first_plus_one = ALLOCATE(uint32_t, file->positions.count),
    };
    bool done = (work.materials && work.vertices.first_plus_one &&
                 work.smooth_points.first_plus_one && sum_smooth_normals(&work)) ||
                FAIL_MEMORY(in->error);
    const obj_corner *corners = file->corners.items;
    for (size_t i = 0; done && i < file->faces.count; i++) {
        done = add_face(&work, &file->faces.items[i], corners);
        corners += file->faces.items[i].corner_count;
    }
    free(work.materials);
    free_key_set(&work.vertices);
    free_key_set(&work.smooth_points);
    ARRAY_FREE(work.smooth_normals);
    ARRAY_FREE(work.indices);
    ARRAY_FREE(work.points);
    return done && add_parts(in, file);
}
