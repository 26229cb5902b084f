// The star of a site is the tiles that have it as a corner. Stars give the twins of edges, and show
// that most neighbours cannot cross, which spares testing them in pairs.
//
// A star is plain if it closes up, and along some axis all its tiles face one way and go round the
// site once. Seen along that axis they do not overlap, so they meet only in what they share.
#include "solid/arrangement.h"

// A larger star is not looked at, since each of its edges is compared with each.
enum {
    LARGEST_STAR = 32
};

// One tile's corner at the site.
typedef struct wedge {
    uint32_t tile, corner;
    uint32_t next, previous; // sites
    uint32_t operand;
    uint32_t facings; // as in the tile
} wedge;

// An edge has a twin if just one other tile has it, and runs it the other way in the same operand.
static bool link_twins(arrangement *work, const wedge *star, size_t count)
{
    bool is_closed = true;
    for (size_t i = 0; i < count; i++) {
        size_t along = 0, against = 0, twin = 0;
        for (size_t k = 0; k < count; k++) {
            along += star[k].next == star[i].next;
            against += star[k].previous == star[i].next;
            twin = star[k].previous == star[i].next ? k : twin;
        }
        bool has_twin = along == 1 && against == 1 && star[twin].operand == star[i].operand;
        work->corners.items[star[i].corner].twin = has_twin ? star[twin].tile : NO_INDEX;
        is_closed &= has_twin;
    }
    return is_closed;
}

// Each time round, one wedge passes upward through the site's own level.
static bool goes_round_once(const arrangement *work, uint32_t centre, const wedge *star,
                            size_t count)
{
    uint32_t shared = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        shared &= star[i].facings;
    }
    if (shared == 0) {
        return false;
    }
    const site *sites = work->sites.all.items;
    int across = (__builtin_ctz(shared) / 2 + 1) % 3;
    double level = vec3_along(sites[centre].near, across);
    size_t rising = 0;
    for (size_t i = 0; i < count; i++) {
        rising += (size_t)(vec3_along(sites[star[i].next].near, across) < level) &
                  (size_t)(vec3_along(sites[star[i].previous].near, across) >= level);
    }
    return rising == 1;
}

// A counting sort by site. `ends` starts at zero, and gets the end of each star.
static void sort_wedges(const arrangement *work, uint32_t *ends, wedge *wedges)
{
    for (size_t i = 0; i < work->corners.count; i++) {
        ends[work->corners.items[i].site + 1]++;
    }
    for (size_t i = 0; i < work->sites.all.count; i++) {
        ends[i + 1] += ends[i];
    }
    for (uint32_t i = 0; i < work->tiles.count; i++) {
        const tile *own = &work->tiles.items[i];
        const tile_corner *ring = tile_corners(work, own);
        size_t ahead = own->first_corner + 3 * LOOK_AHEAD;
        for (size_t k = ahead; k < ahead + 3 && k < work->corners.count; k++) {
            __builtin_prefetch(&wedges[ends[work->corners.items[k].site]], 1);
        }
        for (uint32_t k = 0, before = own->corner_count - 1; k < own->corner_count; before = k++) {
            wedges[ends[ring[k].site]++] = (wedge){i,
                                                   own->first_corner + k,
                                                   ring[ring_next(k, own->corner_count)].site,
                                                   ring[before].site,
                                                   own->operand,
                                                   own->facings};
        }
    }
}

bool arrangement_find_stars(arrangement *work)
{
    size_t count = work->sites.all.count;
    uint32_t *ends = HEAP_NEW(work->heap, uint32_t, count + 1);
    bool *is_plain = HEAP_NEW(work->heap, bool, count);
    wedge *wedges = heap_take(work->heap, work->corners.count * sizeof *wedges);
    bool done = ends && is_plain && wedges && ARRAY_RESIZE(work->keys, work->tiles.count);
    if (done) {
        sort_wedges(work, ends, wedges);
    }
    for (uint32_t i = 0, first = 0; done && i < count; first = ends[i++]) {
        size_t size = ends[i] - first;
        is_plain[i] = size <= LARGEST_STAR && link_twins(work, wedges + first, size) &&
                      goes_round_once(work, i, wedges + first, size);
    }
    for (size_t i = 0; done && i < work->tiles.count; i++) {
        const tile *own = &work->tiles.items[i];
        for (size_t k = 0; k < COUNT_OF(work->keys.items->sites); k++) {
            uint32_t at = tile_corners(work, own)[k < own->corner_count ? k : 0].site;
            work->keys.items[i].sites[k] = is_plain[at] ? at : NO_INDEX - (uint32_t)i;
        }
    }
    heap_free(work->heap, ends);
    heap_free(work->heap, is_plain);
    heap_free(work->heap, wedges);
    return done;
}
