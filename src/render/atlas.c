#include "render/atlas.h"

#include <stb_rect_pack.h>

// A gigabyte, which is also the most that Mesa's software renderer gives one texture.
#define MOST_TEXELS ((size_t)1 << 28)
#define SMALLEST_BLOCK 16

typedef struct entry {
    const image *picture;
    atlas_use use;
    int halvings;
    atlas_place place;
} entry;

typedef struct packer {
    ARRAY(entry) entries;
    uint32_t *entry_of_use;
    int page_width, page_height, page_count;
} packer;

static int halved(int size, int times)
{
    return size >> times > 0 ? size >> times : 1;
}

// Level 0 is on the left, and the others run down its right side. The shader has this formula too.
static atlas_place level_place(atlas_place base, int level)
{
    atlas_place place = base;
    if (level > 0) {
        place.x += base.width + 2;
        place.y += base.height - (base.height >> (level - 1)) + 3 * (level - 1);
    }
    place.width = halved(base.width, level);
    place.height = halved(base.height, level);
    return place;
}

static stbrp_rect block_of(atlas_place place)
{
    return (stbrp_rect){.w = place.width + 2 +
                             (place.last_level > 0 ? halved(place.width, 1) + 2 : 0),
                        .h = place.height + 3 * place.last_level + 2};
}

static entry entry_for(const clv_scene *scene, atlas_use use, int page_limit)
{
    entry made = {.picture = &scene->source->images.items[use.image], .use = use};
    for (;; made.halvings++) {
        atlas_place *place = &made.place;
        *place = (atlas_place){.width = halved(made.picture->width, made.halvings),
                               .height = halved(made.picture->height, made.halvings),
                               .wrap = {use.wrap[0], use.wrap[1]}};
        place->last_level = use.mipmapped ? ilogb(greater(place->width, place->height)) : 0;
        if (block_of(*place).w <= page_limit && block_of(*place).h <= page_limit) {
            return made;
        }
    }
}

static bool same_use(atlas_use a, atlas_use b)
{
    return a.image == b.image && a.wrap[0] == b.wrap[0] && a.wrap[1] == b.wrap[1] &&
           a.weigh_by_alpha == b.weigh_by_alpha && a.mipmapped == b.mipmapped;
}

static bool list_entries(packer *packing, const clv_scene *scene, const atlas_use_array *uses,
                         int page_limit, int block_limit)
{
    for (size_t i = 0; i < uses->count; i++) {
        atlas_use wanted = uses->items[i];
        if (wanted.image == NO_INDEX) {
            packing->entry_of_use[i] = NO_INDEX;
            continue;
        }
        uint32_t index = 0;
        while (index < packing->entries.count &&
               !same_use(packing->entries.items[index].use, wanted)) {
            index++;
        }
        int limit = wanted.mipmapped ? block_limit : page_limit;
        if (index == packing->entries.count &&
            !ARRAY_PUSH(packing->entries, entry_for(scene, wanted, limit))) {
            return false;
        }
        packing->entry_of_use[i] = index;
    }
    return true;
}

// Fills square pages with the blocks, then trims the pages to what is used.
static void fill_pages(packer *packing, stbrp_rect *blocks, stbrp_node *nodes, int side)
{
    for (int left = (int)packing->entries.count; left > 0; packing->page_count++) {
        stbrp_context page;
        stbrp_init_target(&page, side, side, nodes, side);
        stbrp_pack_rects(&page, blocks, left);
        int tried = left;
        left = 0;
        for (int i = 0; i < tried; i++) {
            stbrp_rect block = blocks[i];
            if (!block.was_packed) {
                blocks[left++] = block;
                continue;
            }
            atlas_place *place = &packing->entries.items[block.id].place;
            place->x = block.x + 1;
            place->y = block.y + 1;
            place->page = packing->page_count;
            packing->page_width = (int)greater(packing->page_width, block.x + block.w);
            packing->page_height = (int)greater(packing->page_height, block.y + block.h);
        }
    }
}

static bool pack(packer *packing, int page_limit)
{
    stbrp_rect *blocks = ALLOCATE(stbrp_rect, packing->entries.count);
    stbrp_node *nodes = ALLOCATE(stbrp_node, (size_t)page_limit);
    bool done = blocks && nodes;
    double area = 0, side = 0;
    for (size_t i = 0; done && i < packing->entries.count; i++) {
        blocks[i] = block_of(packing->entries.items[i].place);
        blocks[i].id = (int)i;
        area += (double)blocks[i].w * blocks[i].h;
        side = greater(side, greater(blocks[i].w, blocks[i].h));
    }
    if (done) {
        fill_pages(packing, blocks, nodes,
                   (int)lesser(greater(side, 1.5 * sqrt(area)), page_limit));
    }
    free(blocks);
    free(nodes);
    return done;
}

// Halves the largest images until the pages fit. Lightmaps stay, since they may be written again.
static bool pack_to_fit(packer *packing, const clv_scene *scene, const atlas_use_array *uses,
                        int page_limit, clv_error *error)
{
    for (int block_limit = page_limit; block_limit >= SMALLEST_BLOCK; block_limit /= 2) {
        packing->entries.count = 0;
        packing->page_width = packing->page_height = packing->page_count = 0;
        if (!list_entries(packing, scene, uses, page_limit, block_limit) ||
            !pack(packing, page_limit)) {
            return FAIL_MEMORY(error);
        }
        if (packing->page_count <= gl_limit(GL_MAX_ARRAY_TEXTURE_LAYERS) &&
            (size_t)packing->page_width * (size_t)packing->page_height *
                    (size_t)packing->page_count <=
                MOST_TEXELS) {
            return true;
        }
    }
    return FAIL(error, CLV_ERROR_LIMIT,
                "the lightmaps need more texture memory than the 1 GB allowed");
}

// The mean of a rectangle of texels, of which those outside the image are left out.
static void average(const image *from, int x0, int y0, int x1, int y1, bool weigh_by_alpha,
                    uint8_t *out)
{
    uint32_t sums[4] = {0}, weights = 0, count = 0;
    for (int y = y0 > 0 ? y0 : 0; y < y1 && y < from->height; y++) {
        for (int x = x0 > 0 ? x0 : 0; x < x1 && x < from->width; x++, count++) {
            const uint8_t *texel = from->pixels + 4 * ((size_t)y * (size_t)from->width + (size_t)x);
            uint32_t weight = weigh_by_alpha ? 255U * texel[3] + 1 : 1;
            for (int channel = 0; channel < 3; channel++) {
                sums[channel] += weight * texel[channel];
            }
            sums[3] += texel[3];
            weights += weight;
        }
    }
    for (int channel = 0; count > 0 && channel < 4; channel++) {
        uint32_t total = channel < 3 ? weights : count;
        out[channel] = (uint8_t)((sums[channel] + total / 2) / total);
    }
}

void image_halve(const image *from, bool weigh_by_alpha, image *to)
{
    to->width = halved(from->width, 1);
    to->height = halved(from->height, 1);
    uint8_t *out = to->pixels;
    for (int y = 0; y < to->height; y++) {
        for (int x = 0; x < to->width; x++, out += 4) {
            average(from, x * from->width / to->width, y * from->height / to->height,
                    (x + 1) * from->width / to->width, (y + 1) * from->height / to->height,
                    weigh_by_alpha, out);
        }
    }
}

// The texel that a place from -1 to `size` reads, under the wrap mode.
static int wrapped(int at, int size, clv_wrap wrap)
{
    if (at >= 0 && at < size) {
        return at;
    }
    return (at < 0) == (wrap == CLV_WRAP_REPEAT) ? size - 1 : 0;
}

static void upload_level(const image *level, atlas_place place, bool weigh_by_alpha,
                         uint8_t *bordered)
{
    uint8_t *out = bordered;
    for (int row = -1; row <= level->height; row++) {
        int y = wrapped(row, level->height, place.wrap[1]);
        for (int column = -1; column <= level->width; column++, out += 4) {
            int x = wrapped(column, level->width, place.wrap[0]);
            memcpy(out, level->pixels + 4 * ((size_t)y * (size_t)level->width + (size_t)x), 4);
            if (weigh_by_alpha && out[3] == 0) {
                average(level, x - 1, y - 1, x + 2, y + 2, true, out);
                out[3] = 0;
            }
        }
    }
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, place.x - 1, place.y - 1, place.page, place.width + 2,
                    place.height + 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, bordered);
}

void atlas_replace(const atlas *packed, atlas_place place, const image *picture, uint8_t *bordered)
{
    glBindTexture(GL_TEXTURE_2D_ARRAY, packed->texture);
    upload_level(picture, place, false, bordered);
}

static bool upload_entry(const entry *use)
{
    size_t half_size =
        4 * (size_t)halved(use->picture->width, 1) * (size_t)halved(use->picture->height, 1);
    uint8_t *halves = ALLOCATE(uint8_t, 2 * half_size);
    uint8_t *bordered =
        malloc(4 * (size_t)(use->place.width + 2) * (size_t)(use->place.height + 2));
    bool done = halves && bordered;
    image current = *use->picture;
    for (int step = 0; done && step <= use->halvings + use->place.last_level; step++) {
        if (step > 0) {
            image smaller = {.pixels = halves + (size_t)(step % 2) * half_size};
            image_halve(&current, use->use.weigh_by_alpha, &smaller);
            current = smaller;
        }
        if (step >= use->halvings) {
            upload_level(&current, level_place(use->place, step - use->halvings),
                         use->use.weigh_by_alpha, bordered);
        }
    }
    free(halves);
    free(bordered);
    return done;
}

static bool upload(atlas *packed, const packer *packing, clv_error *error)
{
    packed->texture = gl_texture(GL_TEXTURE_2D_ARRAY, GL_LINEAR);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, packing->page_width, packing->page_height,
                 packing->page_count, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    bool done = gl_check("making room for the textures", error);
    for (size_t i = 0; done && i < packing->entries.count; i++) {
        done = upload_entry(&packing->entries.items[i]) || FAIL_MEMORY(error);
    }
    return done;
}

bool atlas_create(atlas *packed, const clv_scene *scene, const atlas_use_array *uses,
                  int page_limit, clv_error *error)
{
    *packed = (atlas){.place_of_use = ALLOCATE(atlas_place, uses->count)};
    packer packing = {.entry_of_use = ALLOCATE(uint32_t, uses->count)};
    bool done = ((packed->place_of_use && packing.entry_of_use) || FAIL_MEMORY(error)) &&
                pack_to_fit(&packing, scene, uses, page_limit, error);
    if (done && packing.entries.count > 0) {
        done = upload(packed, &packing, error);
        for (size_t i = 0; i < uses->count; i++) {
            if (packing.entry_of_use[i] != NO_INDEX) {
                packed->place_of_use[i] = packing.entries.items[packing.entry_of_use[i]].place;
            }
        }
    }
    ARRAY_FREE(packing.entries);
    free(packing.entry_of_use);
    return done;
}

void atlas_free(atlas *packed)
{
    glDeleteTextures(1, &packed->texture);
    free(packed->place_of_use);
    *packed = (atlas){0};
}
