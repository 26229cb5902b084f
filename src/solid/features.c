// Choosing the edges that a line drawing shows. A border has one face, a crease has faces that meet
// at an angle, and a silhouette lies between a face that looks at the eye and one that does not.
#include "geometry/junctions.h"
#include "geometry/point_table.h"
#include "solid/lines.h"

// Faces nearer to one plane than this cosine have no silhouette between them, but for rounding.
#define FLAT_COSINE (1 - 1e-10)

typedef struct shared_edge {
    uint32_t ends[2]; // among the table's points, as the first face runs it
    uint32_t face;    // the first
    uint32_t face_count;
    bool is_drawn;
    bool is_feature;  // between its first two faces
    bool has_a_slant; // among all its faces, whichever way they look
} shared_edge;

typedef struct edge_table {
    const sketch *all;
    double crease_cosine;
    point_array points;
    ARRAY(shared_edge) edges;
    index_table known_points, known_edges;
} edge_table;

static edge_table table_empty(const sketch *all)
{
    const clv_allocator *heap = all->points.heap;
    return (edge_table){all,
                        cos(radians(all->asked->crease_degrees)),
                        .points.heap = heap,
                        .edges.heap = heap,
                        .known_points.heap = heap,
                        .known_edges.heap = heap};
}

static void table_free(edge_table *table)
{
    ARRAY_FREE(table->points);
    ARRAY_FREE(table->edges);
    index_table_free(&table->known_points);
    index_table_free(&table->known_edges);
}

static bool add_point(edge_table *table, clv_vec3 point, uint32_t *index)
{
    uint32_t added = (uint32_t)table->points.count;
    if (!ARRAY_PUSH(table->points, point) ||
        !points_find_or_add(&table->known_points, table->points.items, added, index)) {
        return false;
    }
    table->points.count -= *index != added;
    return true;
}

// A face that runs the edge the same way as the first is flipped, and is taken the right way round.
static void join_face(const edge_table *table, shared_edge *edge, const sketch_face *face,
                      bool is_flipped)
{
    const sketch_face *first = &table->all->faces.items[edge->face];
    double cosine = vec3_dot(first->plane.normal, face->plane.normal) * (is_flipped ? -1 : 1);
    bool turns_away = (first->faces_eye != face->faces_eye) != is_flipped;
    edge->face_count++;
    edge->is_drawn |= face->is_drawn;
    edge->is_feature = cosine < table->crease_cosine || (turns_away && cosine < FLAT_COSINE);
    edge->has_a_slant |= fabs(cosine) < table->crease_cosine;
}

static bool add_edge(edge_table *table, uint32_t from, uint32_t to, uint32_t face)
{
    const sketch_face *own = &table->all->faces.items[face];
    index_search search = {.hash = hash_mix(0, from) + hash_mix(0, to)};
    for (uint32_t i; (i = index_table_next(&table->known_edges, &search)) != NO_INDEX;) {
        shared_edge *edge = &table->edges.items[i];
        bool is_flipped = edge->ends[0] == from;
        if (edge->ends[!is_flipped] == from && edge->ends[is_flipped] == to) {
            join_face(table, edge, own, is_flipped);
            return true;
        }
    }
    return from == to ||
           (index_table_add(&table->known_edges, search.hash, (uint32_t)table->edges.count) &&
            ARRAY_PUSH(table->edges,
                       (shared_edge){{from, to}, face, 1, .is_drawn = own->is_drawn}));
}

// Adds the first `count` edges round the ring.
static bool add_edges(edge_table *table, winding ring, size_t count, uint32_t face)
{
    uint32_t from, to;
    bool done = add_point(table, ring.points[0], &from);
    for (size_t i = 0; done && i < count; i++) {
        done = add_point(table, ring.points[ring_next(i, ring.count)], &to) &&
               add_edge(table, from, to, face);
        from = done ? to : from;
    }
    return done;
}

// An edge with one face may still meet others at T-junctions, or across a crack. Those edges are
// mended, and matched again in a second table.
static bool match_open_edges(const edge_table *first, edge_table *second)
{
    junction_set open = junctions_empty(first->points.heap, first->all->asked->scene->tolerance);
    point_array mended = {.heap = first->points.heap};
    bool done = true;
    for (int pass = 0; done && pass < 2; pass++) {
        for (size_t i = 0; done && i < first->edges.count; i++) {
            const shared_edge *edge = &first->edges.items[i];
            const clv_vec3 ends[] = {first->points.items[edge->ends[0]],
                                     first->points.items[edge->ends[1]]};
            if (edge->face_count == 1) {
                done = pass == 0
                           ? junctions_add(&open, (winding){ends, 2})
                           : junctions_mend(&open, (winding){ends, 2}, &mended) &&
                                 (mended.count == 0 || add_edges(second, winding_of(mended),
                                                                 mended.count / 2, edge->face));
            }
        }
        done = done && (pass == 1 || junctions_prepare(&open));
    }
    junctions_free(&open);
    ARRAY_FREE(mended);
    return done;
}

static bool list_features(const edge_table *table, bool with_borders, point_array lines[2])
{
    bool done = true;
    for (size_t i = 0; done && i < table->edges.count; i++) {
        const shared_edge *edge = &table->edges.items[i];
        if (edge->face_count == 1   ? with_borders
            : edge->face_count == 2 ? edge->is_feature
                                    : edge->has_a_slant) {
            done = ARRAY_PUSH(lines[!edge->is_drawn], table->points.items[edge->ends[0]]) &&
                   ARRAY_PUSH(lines[!edge->is_drawn], table->points.items[edge->ends[1]]);
        }
    }
    return done;
}

bool sketch_find_features(const sketch *all, point_array lines[2])
{
    edge_table whole = table_empty(all), open = whole;
    bool done = true;
    for (uint32_t i = 0; done && i < all->faces.count; i++) {
        winding shape = sketch_winding(all, &all->faces.items[i]);
        done = !all->faces.items[i].has_edges || add_edges(&whole, shape, shape.count, i);
    }
    done = done && match_open_edges(&whole, &open) && list_features(&whole, false, lines) &&
           list_features(&open, true, lines);
    table_free(&whole);
    table_free(&open);
    return done;
}
