// The tree is cut along the faces between contents that do not look outward, and along drawn faces
// that part nothing. Each leaf takes the contents at its centre. The drawn faces are then cut down
// the tree, each to the nodes that it lies in.
#include "base/sort.h"
#include "compile/brushes/surfaces.h"
#include "compile/models/model.h"

// A face lies in a node's plane if it is this many of the hull's slivers from it.
#define RESTING_SLIVERS 2

typedef struct tree_builder {
    leaf_tree *made;
    const brush_model *model;
    const brush_set *set;
    const clv_material *materials;
    face_list boundaries, drawn, parts;
    hull_faces faces;
    plane_array planes; // of the faces
    polygon_fall fall;
    point_array moved;
    unsigned touched;     // a bit for each kind of contents
    const csg_face *face; // that is falling
} tree_builder;

static bool note_contents(void *context, winding part, uint32_t at)
{
    (void)part;
    tree_builder *build = context;
    build->touched |= 1U << build->model->cells->cells.items[at & ~LEAF_BIT].contents;
    return true;
}

// Finds the contents of the cells just in front of a face. Its centre alone is not enough: under a
// wall that hovers by less than the tolerance, a floor runs on from the inside to the outside.
static bool probe(tree_builder *build, const csg_face *face)
{
    const clv_cells *cells = build->model->cells;
    clv_vec3 normal = build->set->sides.items[face->side].plane.normal;
    build->touched = 0;
    if (!ARRAY_RESIZE(build->moved, face->shape.count)) {
        return false;
    }
    for (size_t i = 0; i < face->shape.count; i++) {
        build->moved.items[i] = vec3_add_scaled(face->shape.points[i], normal,
                                                PLANE_THICKNESS_TOLERANCES * cells->tolerance);
    }
    return fall_polygon(&build->fall, cells->root, winding_of(build->moved), normal, note_contents,
                        build);
}

static bool is_beside_detail(const tree_builder *build, winding shape)
{
    const csg_input *given = &build->model->brushes;
    clv_box near = box_grown(box_of_points(shape.points, shape.count), given->tolerance);
    for (uint32_t cursor = 0, i; (i = box_index_next(given->index, near, &cursor)) != NO_INDEX;) {
        brush_role role = build->set->brushes.items[i].role;
        if (role == BRUSH_DETAIL || role == BRUSH_SEE_THROUGH) {
            return true;
        }
    }
    return false;
}

static bool add_cut(tree_builder *build, hull_faces *to, const csg_face *face, bool is_detail)
{
    return hull_faces_add(to, (hull_face){(uint32_t)build->planes.count, .is_detail = is_detail},
                          face->shape) &&
           ARRAY_PUSH(build->planes, build->set->sides.items[face->side].plane);
}

// What seals the level, and hints, shape the clusters. A face that detail covers still does. The
// sky's outer faces only keep it apart from the solid outside.
static bool add_boundary(tree_builder *build, const csg_face *face, hull_faces *detail)
{
    if (!build->model->cells) {
        return add_cut(build, detail, face, true);
    }
    if (!probe(build, face)) {
        return false;
    }
    const brush *solid = &build->set->brushes.items[face->brush];
    bool is_inward =
        build->touched & ((1U << CLV_CONTENTS_SKY) - 1) ||
        (build->touched & 1U << CLV_CONTENTS_SOLID && is_beside_detail(build, face->shape));
    if (is_inward && (brush_seals(solid) || solid->role == BRUSH_HINT)) {
        return add_cut(build, &build->faces, face, false);
    }
    return !(is_inward || solid->contents == CLV_CONTENTS_SKY ||
             build->touched & 1U << CLV_CONTENTS_SKY) ||
           add_cut(build, detail, face, true);
}

static bool gather_cuts(tree_builder *build)
{
    const clv_allocator *heap = build->planes.heap;
    hull_faces detail = {.all.heap = heap, .points.heap = heap};
    bool done = true;
    for (size_t i = 0; done && i < build->boundaries.faces.count; i++) {
        done = add_boundary(build, &build->boundaries.faces.items[i], &detail);
    }
    for (size_t i = 0; done && i < build->drawn.faces.count; i++) {
        const csg_face *face = &build->drawn.faces.items[i];
        const brush *solid = &build->set->brushes.items[face->brush];
        done = solid->contents >= CLV_CONTENTS_SKY || add_cut(build, &detail, face, true);
    }
    for (size_t i = 0; done && i < detail.all.count; i++) {
        done = hull_faces_add(&build->faces, detail.all.items[i],
                              points_in_range(&detail.points, detail.all.items[i].corners));
    }
    ARRAY_FREE(detail.all);
    ARRAY_FREE(detail.points);
    return done;
}

static uint32_t number_leaf(void *context, const hull_leaf *found)
{
    tree_builder *build = context;
    const csg_input *given = &build->model->brushes;
    const brush *solid =
        csg_densest_at(given, found->centre, BOUNDARY_CUT_TOLERANCES * given->tolerance);
    model_leaf leaf = {found->bounds, solid ? solid->contents : CLV_CONTENTS_EMPTY, found->cluster};
    if (leaf.contents == CLV_CONTENTS_SOLID ? brush_is_opaque(solid)
                                            : model_is_outside_at(build->model, found->centre)) {
        return HULL_SOLID;
    }
    return ARRAY_PUSH(build->made->leaves, leaf) ? (uint32_t)build->made->leaves.count - 1
                                                 : NO_INDEX;
}

// A part that comes to a leaf is a sliver, or is buried.
static bool add_part(void *context, winding part, uint32_t at)
{
    tree_builder *build = context;
    return at & LEAF_BIT ||
           face_list_add(&build->parts,
                         (csg_face){part, build->face->brush, build->face->side, .group = at});
}

static bool add_node_face(const tree_builder *build, const csg_face *part)
{
    leaf_tree *made = build->made;
    const brush_side *side = &build->set->sides.items[part->side];
    winding shape = part->shape;
    bool faces_back =
        vec3_dot(side->plane.normal, made->space.nodes.items[part->group].plane.normal) < 0;
    bool done = true;
    for (size_t turn = 0; done && turn <= build->materials[side->material].two_sided; turn++) {
        done = ARRAY_PUSH(made->faces,
                          (node_face){{(uint32_t)made->points.count, (uint32_t)shape.count},
                                      part->group,
                                      part->side,
                                      faces_back != turn});
        for (size_t i = 0; done && i < shape.count; i++) {
            done = ARRAY_PUSH(made->points, shape.points[turn ? shape.count - 1 - i : i]);
        }
    }
    return done;
}

static int compare_faces(const void *first, const void *second)
{
    const node_face *a = first, *b = second;
    return a->node != b->node ? COMPARE(a->node, b->node)
                              : COMPARE(a->corners.first, b->corners.first);
}

static bool place_faces(tree_builder *build)
{
    leaf_tree *made = build->made;
    build->fall.nodes = &made->space.nodes;
    build->fall.tolerance = RESTING_SLIVERS * HULL_SLIVER_TOLERANCES * build->model->tolerance;
    build->fall.rests_on_nodes = true;
    bool done = true;
    for (size_t i = 0; done && i < build->drawn.faces.count; i++) {
        build->face = &build->drawn.faces.items[i];
        done =
            fall_polygon(&build->fall, made->space.root, build->face->shape,
                         build->set->sides.items[build->face->side].plane.normal, add_part, build);
    }
    // Parts may join into a convex face where their wholes could not.
    build->parts.is_drawn = true;
    build->parts.tolerance = build->drawn.tolerance;
    done = done && faces_merge(&build->parts, build->set);
    for (size_t i = 0; done && i < build->parts.faces.count; i++) {
        done = add_node_face(build, &build->parts.faces.items[i]);
    }
    SORT(node_face, made->faces.items, made->faces.count, compare_faces);
    return done;
}

bool leaf_tree_build(leaf_tree *made, const brush_model *model, const clv_material *materials,
                     clv_error *error)
{
    const brush_set *set = model->brushes.set;
    const clv_allocator *heap = set->brushes.heap;
    *made = (leaf_tree){
        .space.nodes.heap = heap, .leaves.heap = heap, .faces.heap = heap, .points.heap = heap};
    tree_builder build = {made,
                          model,
                          set,
                          materials,
                          face_list_empty(heap),
                          face_list_empty(heap),
                          face_list_empty(heap),
                          {.all.heap = heap, .points.heap = heap},
                          {.heap = heap},
                          fall_start(model->cells ? &model->cells->nodes : &made->space.nodes,
                                     model->brushes.tolerance, false),
                          .moved.heap = heap};
    progress silent = {0};
    bool done =
        ((csg_find_faces(&model->brushes, FACES_BETWEEN_CONTENTS, &build.boundaries, &silent) &&
          find_drawn_faces(&model->brushes, model->cells, &build.drawn, &silent) &&
          gather_cuts(&build)) ||
         FAIL_MEMORY(error)) &&
        hull_divide(&made->space, &build.faces,
                    &(hull_rules){model_space(model, (clv_box){.min.x = 0}), model->tolerance,
                                  build.planes.items, number_leaf, &build},
                    error) &&
        (place_faces(&build) || FAIL_MEMORY(error));
    face_list_free(&build.boundaries);
    face_list_free(&build.drawn);
    face_list_free(&build.parts);
    ARRAY_FREE(build.faces.all);
    ARRAY_FREE(build.faces.points);
    ARRAY_FREE(build.planes);
    ARRAY_FREE(build.moved);
    fall_free(&build.fall);
    return done;
}

void leaf_tree_free(leaf_tree *made)
{
    hull_free(&made->space);
    ARRAY_FREE(made->leaves);
    ARRAY_FREE(made->faces);
    ARRAY_FREE(made->points);
}
