#include "formats/quake/models.h"

#include "base/input_limits.h"

// Offsets and sizes in the two formats.
enum {
    MDL_SCALE = 8,
    MDL_ORIGIN = 20,
    MDL_COUNTS = 48, // of skins, their width and height, vertices and triangles
    MDL_HEADER = 84,
    MDL_TEXEL = 12,
    MDL_TRIANGLE = 16,
    MDL_FRAME_HEADER = 24,
    MDL_VERTEX = 4,
    MD3_SURFACE_COUNT = 84,
    MD3_FIRST_SURFACE = 100,
    MD3_COUNTS = 76,  // in a surface: of shaders, vertices and triangles
    MD3_OFFSETS = 88, // of its triangles, shaders, texels and vertices, and of its end
    MD3_NAME = 64,
    MD3_TRIANGLE = 12,
    MD3_VERTEX = 8, // and a texel's coordinates
    MD3_UNIT = 64,
    MD3_MOST_SURFACES = 32,
    MOST_TRIANGLES = 65536,
};

typedef struct model_reader {
    image_store *store;
    const char *path;
    byte_span file;
    polygon_mesh *mesh;
    bool is_damaged;
} model_reader;

static const uint8_t *bytes_at(model_reader *work, uint64_t offset, uint64_t size)
{
    const uint8_t *start = span_part(work->file, offset, size).start;
    work->is_damaged |= !start;
    return start;
}

static uint32_t number_at(model_reader *work, uint64_t offset)
{
    const uint8_t *start = bytes_at(work, offset, 4);
    return start ? u32_at(start) : 0;
}

// Takes the picture's pixels, of which there may be none.
static bool add_material(model_reader *work, image picture, uint32_t *index)
{
    clv_source *source = work->store->in->source;
    clv_material made = clv_plain_material();
    made.name = picture.name = work->path;
    made.texture = picture.pixels ? (uint32_t)source->images.count : NO_INDEX;
    *index = (uint32_t)source->materials.count;
    return (!picture.pixels || image_store_add(work->store, picture)) &&
           source_add_material(source, made, work->store->in->error);
}

// Both formats go clockwise round a triangle's front.
static bool add_triangle(model_reader *work, vertex corners[3], uint32_t material_index)
{
    SWAP(vertex, corners[1], corners[2]);
    polygon face = {.corner_count = 3, .material = material_index, .collision = {true, true}};
    double size = vec3_length(face_normal(corners, 3));
    return !(size > 0 && size < LIMIT_BRUSH_COORDINATE) ||
           mesh_add_face(work->mesh, face, corners, work->store->in->error);
}

// Skins and frames may each be a group, which has a count and a time for each member. This steps to
// the first member, and returns their number.
static uint32_t enter_group(model_reader *work, uint64_t *offset, size_t before_times)
{
    bool is_group = number_at(work, *offset) != 0;
    uint32_t count = is_group ? number_at(work, *offset + 4) : 1;
    *offset += 4 + (is_group ? 4 + before_times + 4 * (uint64_t)count : 0);
    return count;
}

static vertex mdl_corner(const uint8_t *header, const uint8_t *packed, const uint8_t *texel,
                         bool is_front)
{
    clv_vec3 position = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        position = vec3_with(position, axis,
                             f32_at(header + MDL_ORIGIN + 4 * axis) +
                                 packed[axis] * f32_at(header + MDL_SCALE + 4 * axis));
    }
    // The back of the model is on the right half of its skin, and shares the seam's vertices.
    vertex made = vertex_at(position);
    made.uv[0] =
        ((float)(int32_t)u32_at(texel + 4) + 0.5F) / (float)u32_at(header + MDL_COUNTS + 4) +
        (u32_at(texel) && !is_front ? 0.5F : 0);
    made.uv[1] =
        ((float)(int32_t)u32_at(texel + 8) + 0.5F) / (float)u32_at(header + MDL_COUNTS + 8);
    return made;
}

static bool read_mdl(model_reader *work, size_t wanted_skin)
{
    uint32_t counts[5];
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        counts[i] = number_at(work, MDL_COUNTS + 4 * i);
    }
    miptex skin = {(int)MIN(counts[1], INT_MAX), (int)MIN(counts[2], INT_MAX),
                   .palette = image_store_palette(work->store)};
    work->is_damaged |=
        !image_size_is_allowed(skin.width, skin.height, NULL) || counts[4] > MOST_TRIANGLES;
    uint64_t offset = MDL_HEADER, skin_size = (uint64_t)counts[1] * counts[2];
    for (uint32_t i = 0; !work->is_damaged && i < counts[0]; i++) {
        uint32_t members = enter_group(work, &offset, 0);
        skin.indices = i <= wanted_skin ? bytes_at(work, offset, skin_size) : skin.indices;
        offset += members * skin_size;
    }
    const uint8_t *texels = bytes_at(work, offset, MDL_TEXEL * (uint64_t)counts[3]);
    offset += MDL_TEXEL * (uint64_t)counts[3];
    const uint8_t *triangles = bytes_at(work, offset, MDL_TRIANGLE * (uint64_t)counts[4]);
    offset += MDL_TRIANGLE * (uint64_t)counts[4];
    enter_group(work, &offset, 2 * (size_t)MDL_VERTEX);
    const uint8_t *packed =
        bytes_at(work, offset + MDL_FRAME_HEADER, MDL_VERTEX * (uint64_t)counts[3]);
    if (work->is_damaged || !texels || !triangles || !packed) {
        return true;
    }
    image picture = {0};
    uint32_t material_index;
    bool done = (!skin.indices || miptex_decode(&skin, MIPTEX_PLAIN, &picture) ||
                 FAIL_MEMORY(work->store->in->error)) &&
                add_material(work, picture, &material_index);
    for (const uint8_t *at = triangles; done && at < triangles + MDL_TRIANGLE * (size_t)counts[4];
         at += MDL_TRIANGLE) {
        vertex corners[3];
        for (size_t k = 0; k < 3; k++) {
            size_t index = u32_at(at + 4 + 4 * k);
            if (index >= counts[3]) {
                work->is_damaged = true;
                return true;
            }
            corners[k] = mdl_corner(work->file.start, packed + MDL_VERTEX * index,
                                    texels + MDL_TEXEL * index, u32_at(at));
        }
        done = add_triangle(work, corners, material_index);
    }
    return done;
}

// A shader that is only a script has no image, and the surface is then left white.
static bool add_md3_material(model_reader *work, const uint8_t *shader, uint32_t *index)
{
    g_autofree char *name = shader ? g_strndup((const char *)shader, MD3_NAME) : NULL;
    image picture = {0};
    if (name && loose_image_read(&work->store->loose, name, &picture)) {
        for (size_t i = 0; i < (size_t)picture.width * (size_t)picture.height; i++) {
            picture.pixels[4 * i + 3] = UINT8_MAX;
        }
    }
    return add_material(work, picture, index);
}

static bool read_md3_surface(model_reader *work, uint64_t start)
{
    uint32_t vertex_count = number_at(work, start + MD3_COUNTS + 4),
             count = number_at(work, start + MD3_COUNTS + 8);
    uint64_t sizes[] = {MD3_TRIANGLE * (uint64_t)count,
                        number_at(work, start + MD3_COUNTS) ? MD3_NAME : 0,
                        MD3_VERTEX * (uint64_t)vertex_count, MD3_VERTEX * (uint64_t)vertex_count};
    const uint8_t *lists[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        lists[i] = bytes_at(work, start + number_at(work, start + MD3_OFFSETS + 4 * i), sizes[i]);
    }
    work->is_damaged |= work->mesh->polygons.count + count > MOST_TRIANGLES;
    uint32_t material_index = DEFAULT_MATERIAL;
    bool done =
        work->is_damaged || add_md3_material(work, sizes[1] ? lists[1] : NULL, &material_index);
    for (size_t i = 0; done && !work->is_damaged && i < count; i++) {
        vertex corners[3];
        for (size_t k = 0; k < 3; k++) {
            size_t index = u32_at(lists[0] + MD3_TRIANGLE * i + 4 * k);
            if (index >= vertex_count) {
                work->is_damaged = true;
                return true;
            }
            const uint8_t *texel = lists[2] + MD3_VERTEX * index,
                          *packed = lists[3] + MD3_VERTEX * index;
            clv_vec3 position = {(int16_t)u16_at(packed), (int16_t)u16_at(packed + 2),
                                 (int16_t)u16_at(packed + 4)};
            corners[k] = vertex_at(vec3_scale(position, 1.0 / MD3_UNIT));
            corners[k].uv[0] = (float)f32_at(texel);
            corners[k].uv[1] = (float)f32_at(texel + 4);
        }
        done = add_triangle(work, corners, material_index);
    }
    return done;
}

static bool read_md3(model_reader *work)
{
    uint32_t count = number_at(work, MD3_SURFACE_COUNT);
    uint64_t start = number_at(work, MD3_FIRST_SURFACE);
    work->is_damaged |= count > MD3_MOST_SURFACES;
    bool done = true;
    for (uint32_t i = 0; done && !work->is_damaged && i < count; i++) {
        done = read_md3_surface(work, start);
        start += number_at(work, start + MD3_OFFSETS + 16);
    }
    return done;
}

bool model_read(image_store *store, const char *path, size_t skin, polygon_mesh *mesh)
{
    g_autoptr(GBytes) bytes = search_path_read(store->places, path);
    if (!bytes) {
        return true;
    }
    model_reader work = {store, path, span_of(bytes), .mesh = mesh};
    bool is_mdl = span_starts_with(work.file, "IDPO");
    work.is_damaged = !is_mdl && !span_starts_with(work.file, "IDP3");
    bool done = work.is_damaged || (is_mdl ? read_mdl(&work, skin) : read_md3(&work));
    if (work.is_damaged) {
        mesh->polygons.count = 0;
        source_warn(store->in->source, WARNING_MISSING_FILE,
                    "left out the model %.80s, which is damaged", path);
    }
    return done;
}
