#include "render/terrain_patterns.h"

#include "base/hash.h"

#define MOST_INDICES_KEPT (1024U * PATCH_CORNERS) // 12 MB

typedef struct pattern_key {
    uint32_t rows, columns, coarser_sides, is_back_to_front;
    patch_order order;
    // Of a patch with gaps, which has lists of its own. Otherwise 0.
    uint32_t terrain;
    terrain_block block;
} pattern_key;

typedef struct pattern {
    pattern_key key;
    index_range indices;
} pattern;

static guint hash_key(const void *key)
{
    uint32_t words[sizeof(pattern_key) / sizeof(uint32_t)];
    memcpy(words, key, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        hash = hash_mix(hash, words[i]);
    }
    return (guint)hash;
}

static gboolean keys_are_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(pattern_key)) == 0;
}

void terrain_patterns_free(terrain_patterns *patterns)
{
    glDeleteBuffers(1, &patterns->buffer.name);
    g_clear_pointer(&patterns->known, g_hash_table_unref);
}

void terrain_patterns_trim(terrain_patterns *patterns)
{
    if (patterns->index_count > MOST_INDICES_KEPT) {
        g_hash_table_remove_all(patterns->known);
        patterns->index_count = 0;
    }
}

// As seen from beyond the nearest corner, of which there are only four.
static patch_order rough_order(const terrain_patch *patch, patch_order exact)
{
    return (patch_order){
        2 * (uint32_t)exact.row < patch->rows ? 0 : (int32_t)patch->rows - 1,
        2 * (uint32_t)exact.column < patch->columns ? 0 : (int32_t)patch->columns - 1, 0};
}

static bool add_pattern(terrain_patterns *patterns, const terrain *ground,
                        const terrain_patch *patch, const float *heights, pattern *added,
                        clv_error *error)
{
    uint32_t corners[PATCH_CORNERS];
    uint16_t indices[PATCH_CORNERS];
    size_t count = terrain_patch_triangles_in(ground, patch, heights, added->key.order, corners);
    for (size_t i = 0; i < count; i++) {
        indices[i] =
            (uint16_t)corners[added->key.is_back_to_front ? i : count - 3 - i / 3 * 3 + i % 3];
    }
    added->indices = (index_range){patterns->index_count, (uint32_t)count};
    if (count > 0 &&
        !resident_buffer_write(&patterns->buffer, patterns->index_count * sizeof *indices, indices,
                               count * sizeof *indices, error)) {
        return false;
    }
    patterns->index_count += (uint32_t)count;
    g_hash_table_add(patterns->known, g_memdup2(added, sizeof *added));
    return true;
}

bool terrain_pattern_of(terrain_patterns *patterns, const terrain *ground,
                        const terrain_patch *patch, const terrain_page *page, const clv_view *view,
                        bool is_back_to_front, index_range *found, clv_error *error)
{
    patch_order order = terrain_patch_order(ground, patch, view);
    pattern wanted = {.key = {patch->rows, patch->columns,
                              patch->coarser_north + 2U * patch->coarser_south +
                                  4U * patch->coarser_west + 8U * patch->coarser_east,
                              is_back_to_front,
                              is_back_to_front ? order : rough_order(patch, order),
                              page->has_gaps ? patch->terrain : 0,
                              page->has_gaps ? patch->block : (terrain_block){0}}};
    if (!patterns->known) {
        patterns->known = g_hash_table_new_full(hash_key, keys_are_equal, g_free, NULL);
    }
    const pattern *known = g_hash_table_lookup(patterns->known, &wanted);
    bool done = known || add_pattern(patterns, ground, patch, page->heights, &wanted, error);
    *found = (known ? known : &wanted)->indices;
    return done;
}
