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

// Equal for equal trees. Takes time linear in the tree's size.
uint64_t clv_tree_hash(const clv_tree *tree);

// Checks every invariant that the queries rely on.
bool clv_tree_validate(const clv_tree *tree, clv_error *error);

CLV_END_DECLS

#endif
