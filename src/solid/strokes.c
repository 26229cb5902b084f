// Joining segments into long strokes, so that a pen is seldom lifted. A
// stroke starts where an odd number of segments meet, and the closed loops that remain come last.
#include "geometry/point_table.h"
#include "solid/lines.h"

// Ends are rounded to this many parts of a pixel, and those that are then equal are joined.
#define PARTS_OF_A_PIXEL 1024

// In pixels. A corner that is this near to the line through its neighbours is left out.
#define STRAIGHT 3e-3

// Link 2n runs along segment n, and link 2n + 1 runs back.
typedef struct link {
    uint32_t from; // a node
    uint32_t next; // that leaves the same node, or NO_INDEX
    bool is_used;
} link;

typedef struct joint {
    uint32_t first; // link
    uint32_t unused;
} joint;

typedef struct stroke_graph {
    point_array places;
    ARRAY(joint) nodes;
    ARRAY(link) links;
    index_table known;
} stroke_graph;

static bool find_node(stroke_graph *graph, clv_vec3 point, uint32_t *index)
{
    clv_vec3 place = {round(point.x * PARTS_OF_A_PIXEL) / PARTS_OF_A_PIXEL,
                      round(point.y * PARTS_OF_A_PIXEL) / PARTS_OF_A_PIXEL, 0};
    uint32_t added = (uint32_t)graph->places.count;
    if (!ARRAY_PUSH(graph->places, place) ||
        !points_find_or_add(&graph->known, graph->places.items, added, index)) {
        return false;
    }
    graph->places.count -= *index != added;
    return *index != added || ARRAY_PUSH(graph->nodes, (joint){NO_INDEX, 0});
}

static bool add_segment(stroke_graph *graph, const clv_vec3 ends[2])
{
    uint32_t at[2];
    if (!find_node(graph, ends[0], &at[0]) || !find_node(graph, ends[1], &at[1])) {
        return false;
    }
    bool is_new = at[0] != at[1], done = true;
    for (uint32_t i = graph->nodes.items[at[0]].first; is_new && i != NO_INDEX;
         i = graph->links.items[i].next) {
        is_new = graph->links.items[i ^ 1].from != at[1];
    }
    for (size_t i = 0; done && is_new && i < 2; i++) {
        joint *own = &graph->nodes.items[at[i]];
        done = ARRAY_PUSH(graph->links, (link){at[i], own->first, false});
        *own = (joint){(uint32_t)graph->links.count - 1, own->unused + 1};
    }
    return done;
}

static clv_vec3 heading_of(const stroke_graph *graph, uint32_t index)
{
    return vec3_normalize(vec3_sub(graph->places.items[graph->links.items[index ^ 1].from],
                                   graph->places.items[graph->links.items[index].from]));
}

static uint32_t straightest_from(const stroke_graph *graph, uint32_t at, clv_vec3 heading)
{
    uint32_t best = NO_INDEX;
    double most = -HUGE_VAL;
    for (uint32_t i = graph->nodes.items[at].first; i != NO_INDEX; i = graph->links.items[i].next) {
        double cosine = vec3_dot(heading, heading_of(graph, i));
        if (!graph->links.items[i].is_used && cosine > most) {
            most = cosine;
            best = i;
        }
    }
    return best;
}

// `run` is the heading with which the last straight stretch began, so that no slow bend is lost.
static bool follow(stroke_graph *graph, uint32_t at, stroke_list *made)
{
    point_array *points = &made->points;
    clv_vec3 heading = {0, 0, 0}, run = heading;
    bool done = ARRAY_PUSH(*points, graph->places.items[at]);
    for (uint32_t taken; done && (taken = straightest_from(graph, at, heading)) != NO_INDEX;) {
        graph->links.items[taken].is_used = graph->links.items[taken ^ 1].is_used = true;
        graph->nodes.items[at].unused--;
        at = graph->links.items[taken ^ 1].from;
        graph->nodes.items[at].unused--;
        heading = heading_of(graph, taken);
        clv_vec3 place = graph->places.items[at];
        if (vec3_dot(run, heading) > 0) {
            clv_vec3 start = points->items[points->count - 2];
            clv_vec3 whole = vec3_normalize(vec3_sub(place, start));
            clv_vec3 passed = vec3_sub(points->items[points->count - 1], start);
            if (fabs(vec3_cross(whole, passed).z) < STRAIGHT &&
                fabs(vec3_cross(whole, run).z) < STRAIGHT) {
                points->items[points->count - 1] = place;
                continue;
            }
        }
        run = heading;
        done = ARRAY_PUSH(*points, place);
    }
    return done && ARRAY_PUSH(made->ends, (uint32_t)points->count);
}

bool strokes_join(stroke_list *made, winding segments)
{
    const clv_allocator *heap = made->points.heap;
    stroke_graph graph = {
        .places.heap = heap, .nodes.heap = heap, .links.heap = heap, .known.heap = heap};
    bool done = true;
    for (size_t i = 0; done && i < segments.count; i += 2) {
        done = add_segment(&graph, segments.points + i);
    }
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; done && i < graph.nodes.count; i++) {
            while (done && (pass == 0 ? graph.nodes.items[i].unused % 2 == 1
                                      : graph.nodes.items[i].unused > 0)) {
                done = follow(&graph, i, made);
            }
        }
    }
    ARRAY_FREE(graph.places);
    ARRAY_FREE(graph.nodes);
    ARRAY_FREE(graph.links);
    index_table_free(&graph.known);
    return done;
}
