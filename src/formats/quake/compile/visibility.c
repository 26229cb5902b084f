// The lump of visibility has a row of bits for each cluster, with one for each of the world's
// leaves. A run of zero bytes is stored as a zero and its length. A leaf hears the water, sky or
// lava that it may see.
#include "formats/quake/compile/lumps.h"

#define FULL_VOLUME 255

// Other liquids, such as a teleporter's, are silent. The games have no sound for slime of its own.
static unsigned sounds_of_texture(const char *name)
{
    static const struct {
        const char *pattern;
        ambient_sound sound;
    } known[] = {{"sky...", AMBIENT_SKY},
                 {"*water...", AMBIENT_WATER},
                 {"*04water...", AMBIENT_WATER},
                 {"*slime...", AMBIENT_WATER},
                 {"*lava...", AMBIENT_LAVA}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (name_matches(name, known[i].pattern)) {
            return 1U << known[i].sound;
        }
    }
    return 0;
}

// A bit for each sound that is made in each cluster.
static uint8_t *find_sounds(const game_level *made)
{
    const game_model *world = made->models;
    const clv_source *source = made->project->source;
    uint8_t *sounds = g_new0(uint8_t, made->seen.side);
    for (size_t i = 0; i < world->marks.count; i++) {
        const game_face *face = &world->faces.items[world->marks.items[i].face];
        uint32_t material = world->brushes.sides.items[face->placed.side].material;
        sounds[made->clusters.regions.items[world->marks.items[i].leaf]] |=
            face->mapping.is_unlit
                ? (uint8_t)sounds_of_texture(source->materials.items[material].name)
                : 0;
    }
    return sounds;
}

static GBytes *compress_row(const uint8_t *row, size_t size)
{
    uint8_t *bytes = g_malloc(2 * size), *out = bytes;
    for (size_t at = 0; at < size;) {
        *out++ = row[at];
        uint8_t run = 0;
        for (; at < size && row[at] == 0 && run < UINT8_MAX; at++) {
            run++;
        }
        if (run > 0) {
            *out++ = run;
        } else {
            at++;
        }
    }
    GBytes *packed = g_bytes_new(bytes, (size_t)(out - bytes));
    g_free(bytes);
    return packed;
}

// Equal rows are stored once.
static uint32_t store_row(GByteArray *lump, GHashTable *known, const uint8_t *row, size_t size)
{
    g_autoptr(GBytes) packed = compress_row(row, size);
    const uint32_t *found = g_hash_table_lookup(known, packed);
    uint32_t at = found ? *found : lump->len;
    if (!found) {
        g_byte_array_append(lump, g_bytes_get_data(packed, NULL), (guint)g_bytes_get_size(packed));
        g_hash_table_insert(known, g_steal_pointer(&packed), g_memdup2(&at, sizeof at));
    }
    return at;
}

void lumps_add_visibility(level_lumps *lumps, const game_level *made)
{
    size_t count = made->seen.side, size = (lumps->world_leaves.count + 7) / 8;
    if (count == 0) {
        return;
    }
    // The leaves of each cluster follow one another. Their bits are one less than their records.
    g_autofree uint32_t *firsts = g_new0(uint32_t, count + 1);
    for (size_t i = 0; i < lumps->world_leaves.count; i++) {
        if (made->clusters.regions.items[i] != NO_INDEX) {
            firsts[made->clusters.regions.items[i] + 1] = lumps->world_leaves.items[i];
        }
    }
    g_autofree uint8_t *sounds = find_sounds(made), *row = g_malloc(size);
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    for (size_t own = 0; own < count; own++) {
        const uint64_t *seen = bit_row(&made->seen, own);
        unsigned heard = 0;
        memset(row, 0, size);
        for (uint32_t other = 0; (other = bit_next(seen, bit_words(count), other)) != NO_INDEX;
             other++) {
            heard |= sounds[other];
            for (uint32_t bit = firsts[other]; bit < firsts[other + 1]; bit++) {
                row[bit / 8] |= (uint8_t)(1U << bit % 8);
            }
        }
        uint32_t at = store_row(lumps->visibility, known, row, size);
        for (uint32_t bit = firsts[own]; bit < firsts[own + 1]; bit++) {
            leaf_record *leaf = &lumps->leaves.items[bit + 1];
            leaf->row_at = at;
            for (unsigned i = 0; i < AMBIENT_SOUNDS; i++) {
                leaf->sounds[i] = heard >> i & 1 ? FULL_VOLUME : 0;
            }
        }
    }
}
