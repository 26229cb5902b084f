#include "formats/quake/bsp/light.h"

#include "formats/common/files.h"

#define TEXELS_TO_A_SAMPLE 16.0

enum {
    LARGEST_SIDE = 4096,

    // Width, height, offset, and two rows that take a point to its place among the samples.
    DECOUPLED_BYTES = 40,
    DECOUPLED_OFFSET_AT = 4,
    DECOUPLED_ROWS_AT = 8,
};

static GBytes *read_lit_file(bsp_level *level)
{
    const reader *in = level->in;
    g_autofree char *stem = level_name(level);
    g_autofree char *name = g_strconcat(stem, ".lit", NULL);
    g_autofree char *folder = g_path_get_dirname(in->member ? in->member : in->path);
    g_autofree char *beside = in->member ? NULL : file_find_under(folder, name);
    g_autofree char *in_game = g_build_filename(in->member ? folder : "maps", name, NULL);
    return beside ? file_read(beside, NULL) : search_path_read(level->store.places, in_game);
}

// Quake's own light is grey. Colour lies beside it, sample for sample.
static void find_colors(face_light *light, bsp_level *level)
{
    size_t grey_count = light->samples.size;
    byte_span colors = bsp_extension(&level->file, "RGBLIGHTING");
    if ((light->lit_file = read_lit_file(level))) {
        byte_span file = span_of(light->lit_file);
        // Compilers pad the lump, and the colours, to a multiple of four bytes or not at all.
        if (file.size >= sizeof LIT_HEADER &&
            memcmp(file.start, LIT_HEADER, sizeof LIT_HEADER) == 0 &&
            (grey_count == 0 ||
             ((file.size - sizeof LIT_HEADER) / 3 + 3) / 4 == (grey_count + 3) / 4)) {
            colors = span_part(file, sizeof LIT_HEADER, file.size - sizeof LIT_HEADER);
        } else {
            source_warn(level->in->source, WARNING_MISSING_FILE,
                        "the .lit file is not used: it is not of version 1, or is from another "
                        "build of the level");
        }
    }
    light->sample_bytes = light->offset_unit = colors.size > 0 ? 3 : 1;
    light->samples = colors.size > 0 ? colors : light->samples;
}

void face_light_open(face_light *light, bsp_level *level)
{
    *light = (face_light){.samples = level->file.lumps[LUMP_LIGHT],
                          .sample_bytes = 3,
                          .offset_unit = 1,
                          .decoupled = bsp_extension(&level->file, "DECOUPLED_LM")};
    if (level->file.game == GAME_QUAKE) {
        find_colors(light, level);
    }
    styles_find_patterns(&level->parsed, light->patterns);
}

void face_light_close(face_light *light)
{
    g_bytes_unref(light->lit_file);
}

static const uint8_t *decoupled_record(const face_light *light, lit_face face)
{
    return span_part(light->decoupled, (uint64_t)face.index * DECOUPLED_BYTES, DECOUPLED_BYTES)
        .start;
}

static uint32_t offset_of(const face_light *light, lit_face face)
{
    const uint8_t *own = decoupled_record(light, face);
    return u32_at(own ? own + DECOUPLED_OFFSET_AT : face.styles + MOST_LIGHT_LAYERS);
}

bool face_has_samples(const face_light *light, lit_face face)
{
    return light->samples.size > 0 && offset_of(light, face) != NO_INDEX &&
           face.styles[0] != NO_STYLE;
}

// The file does not hold a lightmap's size, so this must round as the compilers do: they sum with
// more precision than a float has, and keep the result in a float.
static double project(const uint8_t *row, clv_vec3 point)
{
    return (float)(vec3_dot(point_at(row), point) + f32_at(row + 12));
}

// Sets the vertices' coordinates, and returns the number of samples along one axis, or 0.
static int lay_out(const face_light *light, lit_face face, size_t axis, vertex *corners,
                   size_t count)
{
    const uint8_t *own = decoupled_record(light, face);
    const uint8_t *row = (own ? own + DECOUPLED_ROWS_AT : face.texinfo) + axis * ROW_BYTES;
    double unit = own ? 1 : TEXELS_TO_A_SAMPLE, least = HUGE_VAL, most = -HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        least = lesser(least, floor(project(row, corners[i].position) / unit));
        most = greater(most, ceil(project(row, corners[i].position) / unit));
    }
    double start = own ? 0 : least, size = own ? u16_at(own + 2 * axis) : most - least + 1;
    if (!(size >= 1 && size <= LARGEST_SIDE)) {
        return 0;
    }
    for (size_t i = 0; i < count; i++) {
        corners[i].lightmap_uv[axis] =
            (float)((project(row, corners[i].position) / unit - start + 0.5) / size);
    }
    return (int)size;
}

bool face_light_add(const face_light *light, bsp_level *level, lit_face face, size_t first)
{
    clv_source *source = level->in->source;
    vertex *corners = source->mesh.vertices.items + first;
    size_t corner_count = source->mesh.vertices.count - first;
    int width = lay_out(light, face, 0, corners, corner_count);
    int height = lay_out(light, face, 1, corners, corner_count);
    size_t count = face_has_samples(light, face) ? (size_t)width * (size_t)height : 0;
    uint32_t layers = 1;
    while (layers < MOST_LIGHT_LAYERS && face.styles[layers] != NO_STYLE) {
        layers++;
    }
    uint8_t *pixels = lightmaps_add(&level->lightmaps, count > 0 ? width : 1,
                                    count > 0 ? height : 1, layers, level->in->error);
    uint64_t start = (uint64_t)offset_of(light, face) * light->offset_unit;
    size_t size = count * light->sample_bytes;
    for (size_t k = 0; pixels && count > 0 && k < layers; k++) {
        const uint8_t *samples = span_part(light->samples, start + k * size, size).start;
        if (!samples) {
            source_warn(source, WARNING_BAD_GEOMETRY,
                        "some faces are dark, as their light lies outside the file's lighting");
        }
        level->lightmaps.maps.items[level->lightmaps.maps.count - 1].light.patterns[k] =
            light->patterns[face.styles[k]];
        for (size_t i = 0; samples && i < 3 * count; i++) {
            pixels[3 * k * count + i] = samples[light->sample_bytes == 3 ? i : i / 3];
        }
    }
    return pixels && lightmaps_use(&level->lightmaps, (uint32_t)level->lightmaps.maps.count - 1,
                                   source, first, level->in->error);
}
