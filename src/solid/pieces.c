// Cutting the tiles into convex pieces, and joining those into patches. Two pieces are in one patch
// if nothing else touches the edge between them. A join that is missed costs only one more ray.
#include "base/hash.h"
#include "base/union_find.h"
#include "solid/triangulation.h"

// Triangles are merged only where each corner turns by this sine, so that rounding leaves their
// union convex.
#define LEAST_TURN 1e-3

// A stretch of a tile's edge that no contact runs along.
typedef struct seam {
    uint32_t from, to, piece;
} seam;

// An edge of the triangulation, as a side of the polygons into which its triangles are merged.
typedef struct ring_link {
    uint32_t before, after; // NO_INDEX once the edge is gone
    uint32_t piece;
} ring_link;

typedef struct cutter {
    arrangement *work;
    triangulation mesh;
    ARRAY(ring_link) rings;
    uint32_t
        *whole_pieces; // for each tile: its piece, 0 until it has one, or NO_INDEX if it is cut
    ARRAY(seam) seams;
    index_table known;
} cutter;

static bool add_seam(cutter *job, seam added)
{
    index_search search = {.hash = hash_mix(0, (uint64_t)added.to << 32 | added.from)};
    for (uint32_t i; (i = index_table_next(&job->known, &search)) != NO_INDEX;) {
        if (job->seams.items[i].from == added.to && job->seams.items[i].to == added.from) {
            sets_join(job->work->patches.items, job->seams.items[i].piece, added.piece);
            return true;
        }
    }
    return index_table_add(&job->known, hash_mix(0, (uint64_t)added.from << 32 | added.to),
                           (uint32_t)job->seams.count) &&
           ARRAY_PUSH(job->seams, added);
}

// Its sites are those from `first_site` on.
static bool add_piece(arrangement *work, uint32_t index, size_t first_site)
{
    return ARRAY_PUSH(work->patches, (uint32_t)work->pieces.count) &&
           ARRAY_PUSH(work->pieces, (piece){index, (uint32_t)first_site,
                                            (uint32_t)(work->piece_sites.count - first_site)});
}

static bool take_whole(cutter *job, uint32_t index)
{
    arrangement *work = job->work;
    const tile *own = &work->tiles.items[index];
    const tile_corner *ring = tile_corners(work, own);
    size_t first = work->piece_sites.count;
    bool done = true;
    for (size_t i = 0; done && i < own->corner_count; i++) {
        done = ARRAY_PUSH(work->piece_sites, ring[i].site);
    }
    done = done && add_piece(work, index, first);
    for (uint32_t i = 0; done && i < own->corner_count; i++) {
        uint32_t twin = ring[i].twin;
        if (twin != NO_INDEX && job->whole_pieces[twin] == NO_INDEX) {
            done = add_seam(job, (seam){ring[i].site, ring[ring_next(i, own->corner_count)].site,
                                        own->first_piece});
        } else if (twin < index) {
            sets_join(work->patches.items, job->whole_pieces[twin], own->first_piece);
        }
    }
    job->whole_pieces[index] = own->first_piece;
    return done;
}

// Whether the path along one edge and then another turns clearly to the left.
static bool turns_left(const cutter *job, uint32_t in, uint32_t out)
{
    const half_edge *edges = job->mesh.edges.items;
    const site *sites = job->work->sites.all.items;
    const tile *own = job->mesh.own;
    uint32_t a = edges[in].from, b = edges[out].from, c = edges[edge_after(out)].from;
    clv_vec3 u = vec3_sub(sites[b].near, sites[a].near), v = vec3_sub(sites[c].near, sites[b].near);
    double longer = greater(vec3_dot(u, u), vec3_dot(v, v));
    return own->facing * vec3_along(vec3_cross(u, v), own->axis) > LEAST_TURN * longer &&
           sites_turn(&job->work->sites, own->axis, a, b, c) == own->facing;
}

// Hertel and Mehlhorn's method: an edge goes if both its ends stay convex.
static void merge_triangles(cutter *job)
{
    const half_edge *edges = job->mesh.edges.items;
    ring_link *rings = job->rings.items;
    for (uint32_t i = 0; i < job->rings.count; i++) {
        rings[i] = (ring_link){edge_before(i), edge_after(i), NO_INDEX};
    }
    for (uint32_t i = 0; i < job->rings.count; i++) {
        uint32_t twin = edges[i].twin;
        if (twin >= i || edges[i].contact != NO_INDEX ||
            !turns_left(job, rings[i].before, rings[twin].after) ||
            !turns_left(job, rings[twin].before, rings[i].after)) {
            continue;
        }
        ring_link own = rings[i], other = rings[twin];
        rings[own.before].after = other.after;
        rings[other.after].before = own.before;
        rings[other.before].after = own.after;
        rings[own.after].before = other.before;
        rings[i].after = rings[twin].after = NO_INDEX;
    }
}

static bool take_ring(cutter *job, uint32_t index, uint32_t start)
{
    arrangement *work = job->work;
    size_t first = work->piece_sites.count;
    bool done = true;
    for (uint32_t at = start; done && job->rings.items[at].piece == NO_INDEX;
         at = job->rings.items[at].after) {
        job->rings.items[at].piece = (uint32_t)work->pieces.count;
        done = ARRAY_PUSH(work->piece_sites, job->mesh.edges.items[at].from);
    }
    return done && add_piece(work, index, first);
}

static bool take_cut(cutter *job, uint32_t index)
{
    arrangement *work = job->work;
    if (!triangulate_tile(&job->mesh, &work->tiles.items[index]) ||
        !ARRAY_RESIZE(job->rings, job->mesh.edges.count)) {
        return false;
    }
    merge_triangles(job);
    const ring_link *rings = job->rings.items;
    const half_edge *edges = job->mesh.edges.items;
    bool done = true;
    for (uint32_t i = 0; done && i < job->rings.count; i++) {
        if (rings[i].after == NO_INDEX) {
            continue;
        }
        done = rings[i].piece != NO_INDEX || take_ring(job, index, i);
        if (!done || edges[i].contact != NO_INDEX) {
            continue;
        }
        if (edges[i].twin < i) {
            sets_join(work->patches.items, rings[i].piece, rings[edges[i].twin].piece);
        } else if (edges[i].twin == NO_INDEX &&
                   work->corners.items[edges[i].corner].twin != NO_INDEX) {
            done = add_seam(job, (seam){edges[i].from, edges[edge_after(i)].from, rings[i].piece});
        }
    }
    return done;
}

bool arrangement_cut_pieces(arrangement *work)
{
    const clv_allocator *heap = work->heap;
    cutter job = {work,
                  {work, .edges.heap = heap, .leaving.heap = heap, .pending.heap = heap},
                  .rings.heap = heap,
                  .whole_pieces = HEAP_NEW(heap, uint32_t, work->tiles.count),
                  .seams.heap = heap,
                  .known.heap = heap};
    bool done = job.whole_pieces && ARRAY_RESERVE(work->pieces, 2 * work->tiles.count) &&
                ARRAY_RESERVE(work->piece_sites, work->corners.count);
    for (uint32_t i = 0; done && i < work->tiles.count; i++) {
        job.whole_pieces[i] = work->tiles.items[i].first_contact == NO_INDEX ? 0 : NO_INDEX;
    }
    for (uint32_t i = 0; done && i < work->tiles.count; i++) {
        work->tiles.items[i].first_piece = (uint32_t)work->pieces.count;
        done = work->tiles.items[i].first_contact == NO_INDEX ? take_whole(&job, i)
                                                              : take_cut(&job, i);
    }
    ARRAY_FREE(job.mesh.edges);
    ARRAY_FREE(job.mesh.leaving);
    ARRAY_FREE(job.mesh.pending);
    ARRAY_FREE(job.rings);
    heap_free(heap, job.whole_pieces);
    ARRAY_FREE(job.seams);
    index_table_free(&job.known);
    return done;
}
