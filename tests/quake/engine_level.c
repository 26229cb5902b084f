#include "quake/engine_level.h"

#include "base/hash.h"
#include "support/check.h"

// Of each lump, in BSP29 and in BSP2. A capital is unsigned.
static const char *const layouts[ENGINE_LUMPS][2] = {
    [PLANES] = {"ffffi", "ffffi"},
    [VERTICES] = {"fff", "fff"},
    [NODES] = {"issssssssSS", "iiiffffffii"},
    [TEXINFO] = {"ffffffffii", "ffffffffii"},
    [FACES] = {"ssissBBBBi", "iiiiiBBBBi"},
    [CLIP_NODES] = {"iSS", "iii"},
    [LEAVES] = {"iissssssSSBBBB", "iiffffffiiBBBB"},
    [MARKS] = {"S", "i"},
    [EDGES] = {"SS", "ii"},
    [FACE_EDGES] = {"i", "i"},
    [MODELS] = {"fffffffffiiiiiii", "fffffffffiiiiiii"},
};

static size_t bytes_of_field(char kind)
{
    return kind == 'B' ? 1 : g_ascii_tolower(kind) == 's' ? 2 : 4;
}

static double field_at(const uint8_t *at, char kind)
{
    return kind == 'f'   ? f32_at(at)
           : kind == 'i' ? (double)(int32_t)u32_at(at)
           : kind == 's' ? (double)(int16_t)u16_at(at)
           : kind == 'S' ? (double)u16_at(at)
                         : (double)*at;
}

static void parse_lump(engine_level *level, engine_lump lump, const char *layout)
{
    size_t size = 0, width = level->widths[lump] = strlen(layout);
    for (size_t i = 0; i < width; i++) {
        size += bytes_of_field(layout[i]);
    }
    require(size > 0 && level->lumps[lump].size % size == 0, "lump %d has a funny size", lump);
    size_t count = level->counts[lump] = level->lumps[lump].size / size;
    level->rows[lump] = g_new(double, count *width);
    const uint8_t *at = level->lumps[lump].start;
    for (size_t i = 0; i < count * width; at += bytes_of_field(layout[i++ % width])) {
        double value = field_at(at, layout[i % width]);
        bool means_contents =
            lump == CLIP_NODES && layout[i % width] == 'S' && value >= (double)count;
        level->rows[lump][i] = means_contents ? value - 65536 : value;
    }
}

engine_level engine_load(const char *path)
{
    char *bytes = NULL;
    size_t size = 0;
    require(g_file_get_contents(path, &bytes, &size, NULL) && size >= 124, "cannot read %s", path);
    engine_level level = {g_bytes_new_take(bytes, size), memcmp(bytes, "BSP2", 4) == 0,
                          .counts = {0}};
    byte_span whole = span_of(level.file);
    require(level.is_bsp2 || u32_at(whole.start) == 29, "%s has an unknown version", path);
    for (engine_lump i = 0; i < ENGINE_LUMPS; i++) {
        const uint8_t *entry = whole.start + 4 + 8 * (size_t)i;
        level.lumps[i] = span_part(whole, u32_at(entry), u32_at(entry + 4));
        require(level.lumps[i].start && u32_at(entry) % 4 == 0, "lump %d is misplaced", i);
        if (layouts[i][0]) {
            parse_lump(&level, i, layouts[i][level.is_bsp2]);
        }
    }
    level.counts[TEXTURES] =
        level.lumps[TEXTURES].size > 0 ? u32_at(level.lumps[TEXTURES].start) : 0;
    return level;
}

void engine_free(engine_level *level)
{
    g_bytes_unref(level->file);
    for (size_t i = 0; i < ENGINE_LUMPS; i++) {
        g_free(level->rows[i]);
    }
}

const double *record_of(const engine_level *level, engine_lump lump, double index)
{
    require(index >= 0 && index < (double)level->counts[lump], "lump %d has no record %.0f", lump,
            index);
    return level->rows[lump] + (size_t)index * level->widths[lump];
}

// Engines take a plane of the first three types to face along its axis, whatever its normal says.
clv_plane engine_plane(const engine_level *level, double index)
{
    const double *plane = record_of(level, PLANES, index);
    return (clv_plane){plane[PLANE_TYPE] < 3 ? vec3_axis((int)plane[PLANE_TYPE])
                                             : (clv_vec3){plane[0], plane[1], plane[2]},
                       plane[PLANE_OFFSET]};
}

clv_vec3 face_corner(const engine_level *level, const double *face, size_t index)
{
    double edge = *record_of(level, FACE_EDGES,
                             face[FACE_FIRST_EDGE] + fmod((double)index, face[FACE_EDGE_COUNT]));
    const double *point = record_of(level, VERTICES, record_of(level, EDGES, fabs(edge))[edge < 0]);
    return (clv_vec3){point[0], point[1], point[2]};
}

const char *texture_name(const engine_level *level, double index)
{
    require(index >= 0 && index < (double)level->counts[TEXTURES], "no texture %.0f", index);
    byte_span lump = level->lumps[TEXTURES];
    uint32_t at = u32_at(lump.start + 4 + 4 * (size_t)index);
    require(span_part(lump, at, 40).start && memchr(lump.start + at, 0, 16),
            "a texture is damaged");
    return (const char *)lump.start + at;
}

void face_extents(const engine_level *level, const double *face, int firsts[2], int steps[2])
{
    for (size_t k = 0; k < 2; k++) {
        const double *row = record_of(level, TEXINFO, face[FACE_TEXINFO]) + 4 * k;
        float least = HUGE_VALF, most = -HUGE_VALF;
        for (size_t i = 0; i < (size_t)face[FACE_EDGE_COUNT]; i++) {
            clv_vec3 corner = face_corner(level, face, i);
            float texel =
                (float)(corner.x * row[0] + corner.y * row[1] + corner.z * row[2] + row[3]);
            least = fminf(least, texel);
            most = fmaxf(most, texel);
        }
        firsts[k] = 16 * (int)floorf(least / 16);
        steps[k] = (int)ceilf(most / 16) - firsts[k] / 16;
    }
}

static double descend(const engine_level *level, engine_lump lump, double at, clv_vec3 point)
{
    while (at >= 0) {
        const double *split = record_of(level, lump, at);
        double child = split[NODE_CHILDREN +
                             (plane_distance(engine_plane(level, split[NODE_PLANE]), point) < 0)];
        require(child < 0 || child > at, "node %.0f comes after its child", at);
        at = child;
    }
    return at;
}

clv_vec3 engine_random_point(const engine_level *level, uint64_t *random)
{
    const double *bounds = record_of(level, MODELS, 0);
    clv_vec3 point = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        point =
            vec3_with(point, axis, round(random_between(random, bounds[axis], bounds[3 + axis])));
    }
    return point;
}

size_t engine_leaf_at(const engine_level *level, size_t model, clv_vec3 point)
{
    return (size_t)(-1 - descend(level, NODES, record_of(level, MODELS, (double)model)[MODEL_ROOTS],
                                 point));
}

int engine_contents(const engine_level *level, size_t model, size_t hull, clv_vec3 point)
{
    return (int)(hull == 0
                     ? *record_of(level, LEAVES, (double)engine_leaf_at(level, model, point))
                     : descend(level, CLIP_NODES,
                               record_of(level, MODELS, (double)model)[MODEL_ROOTS + hull], point));
}

bool *engine_sight(const engine_level *level, size_t leaf)
{
    size_t count = (size_t)record_of(level, MODELS, 0)[MODEL_LEAF_COUNT];
    bool *seen = g_new0(bool, level->counts[LEAVES] + 8);
    double row = record_of(level, LEAVES, (double)leaf)[LEAF_ROW];
    byte_span lump = level->lumps[VISIBILITY];
    if (row < 0) {
        memset(seen + 1, true, count);
        return seen;
    }
    size_t bit = 0;
    for (size_t at = (size_t)row; bit < count; at++) {
        require(at + (lump.start[at] == 0) < lump.size, "the row of leaf %zu is cut short", leaf);
        for (size_t i = 0; i < 8; i++) {
            seen[1 + bit + i] = lump.start[at] >> i & 1;
        }
        bit += lump.start[at] ? 8 : 8 * (size_t)lump.start[++at];
    }
    require(bit < count + 8, "the row of leaf %zu overruns", leaf);
    return seen;
}

size_t faces_in_sight(const engine_level *level, size_t leaf)
{
    g_autofree bool *seen = engine_sight(level, leaf), *drawn = g_new0(bool, level->counts[FACES]);
    size_t count = 0;
    for (size_t i = 1; i < level->counts[LEAVES]; i++) {
        const double *other = record_of(level, LEAVES, (double)i);
        for (size_t k = 0; seen[i] && k < (size_t)other[LEAF_MARK_COUNT]; k++) {
            size_t face = (size_t)*record_of(level, MARKS, other[LEAF_FIRST_MARK] + (double)k);
            count += !drawn[face];
            drawn[face] = true;
        }
    }
    return count;
}
