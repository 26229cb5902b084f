// The BSP tree of a scene. A built tree is read-only: any number of threads may query it.
#ifndef CLEAVE_TREE_H
#define CLEAVE_TREE_H

#include <cleave/scene.h>

CLV_BEGIN_DECLS

typedef struct clv_tree clv_tree;

// How the plane of each node is chosen. All but the first are the textbook rules, for comparison:
// they use polygons' planes only, and make no convex leaves.
typedef enum clv_splitter {
    CLV_SPLITTER_TUNED,
    CLV_SPLITTER_FIRST,
    CLV_SPLITTER_LARGEST,
    CLV_SPLITTER_BALANCED,
    CLV_SPLITTER_FEWEST_SPLITS,
    CLV_SPLITTER_MOST_SPLITS, // the worst greedy choice, which shows what the choice is worth
} clv_splitter;

// How many planes the tuned splitter tries.
typedef enum clv_effort {
    CLV_EFFORT_NORMAL,
    CLV_EFFORT_FAST,
    CLV_EFFORT_BEST,
} clv_effort;

// Zero means the default throughout.
typedef struct clv_tree_options {
    clv_splitter splitter;
    clv_effort effort;
    int threads;          // all cores by default; any number gives the same tree
    size_t max_fragments; // by default 2 million, and 4 more for each polygon
    clv_progress_callback progress;
    void *progress_context;
} clv_tree_options;

// A convex part of a polygon, or all of it, wound as it is. The tree owns the corners.
typedef struct clv_fragment {
    const clv_vec3 *corners;
    uint32_t corner_count;
    uint32_t polygon; // clv_scene_face_of gives its face
} clv_fragment;

// The scene must be finished, and must outlive the tree. `options` may be NULL.
// Fails with CLV_ERROR_BUDGET when the tree would pass max_fragments, or a textbook rule 10 billion
// plane tests.
clv_tree *clv_tree_build(const clv_scene *scene, const clv_tree_options *options, clv_error *error);
void clv_tree_destroy(clv_tree *tree);

size_t clv_tree_node_count(const clv_tree *tree);
size_t clv_tree_depth(const clv_tree *tree);
size_t clv_tree_fragment_count(const clv_tree *tree);
clv_fragment clv_tree_fragment(const clv_tree *tree, size_t index);

typedef enum clv_node_kind {
    CLV_NODE_PLANE, // its fragments lie in its plane, and its children on either side
    // A convex leaf: each fragment lies behind the planes of all the others, like the faces of a
    // convex body. It orders them without dividing space. A back child lies behind them all.
    CLV_NODE_CONVEX,
    CLV_NODE_HOLLOW, // the same with each in front of the others, like the walls of a convex room
} clv_node_kind;

typedef struct clv_node {
    clv_node_kind kind;
    clv_plane plane;      // zero in a leaf
    uint32_t front, back; // its children, or CLV_NO_INDEX
    uint32_t first_fragment, fragment_count;
    clv_box bounds; // of its whole subtree
} clv_node;

// The root is 0, and each node comes before its children.
bool clv_tree_node(const clv_tree *tree, size_t index, clv_node *found, clv_error *error);

// Equal for equal trees, on every system. Takes time linear in the tree's size.
uint64_t clv_tree_hash(const clv_tree *tree);

// Checks every invariant that the queries rely on.
bool clv_tree_validate(const clv_tree *tree, clv_error *error);

CLV_END_DECLS

#endif
