// Choosing what to do with the fragments that reach a node.
#ifndef COMPILE_TREE_SPLITTER_H
#define COMPILE_TREE_SPLITTER_H

#include "compile/tree/batch.h"
#include "compile/tree/bodies.h"

// Shared by all threads, and read-only.
typedef struct splitter_context {
    const clv_tree *tree; // only its scene, and its polygons' planes and points, are there yet
    edge_graph edges;
    body_set bodies;
    tree_purpose purpose;
    clv_effort effort;
    float visit_cost;
    float n_log_n[2 * BATCH_CAPACITY + 1];
} splitter_context;

typedef struct choice {
    clv_node_kind kind;
    clv_plane plane;
    uint32_t polygon; // whose plane it is, or NO_INDEX
    bool has_inner; // for a convex leaf: it takes the fragments of `body`, and the rest are inside
    uint32_t body;
} choice;

static inline choice choose_plane_of(const clv_tree *tree, const draft_fragment *part)
{
    return (choice){.kind = CLV_NODE_PLANE,
                    .plane = tree->planes.items[part->polygon],
                    .polygon = part->polygon};
}

// False when out of memory. The context is to be freed either way.
bool splitter_tuned_prepare(splitter_context *context);
void splitter_context_free(splitter_context *context);

// A way to keep the convex bodies among the fragments whole, if one is found.
bool splitter_between_bodies(const splitter_context *context, fragment_set fragments, uint64_t seed,
                             choice *chosen);

// The choice depends on the fragments and the seed alone. `scratch` is the thread's own.
choice splitter_tuned(const splitter_context *context, fragment_set fragments, uint64_t seed,
                      batch *scratch);

// Returns the work that it took or, leaving `chosen` unset, more than `most_work`.
// A unit of work is one fragment tested against one plane in a batch.
uint64_t splitter_textbook(const clv_tree *tree, clv_splitter rule, fragment_set fragments,
                           uint64_t most_work, choice *chosen);

#endif
