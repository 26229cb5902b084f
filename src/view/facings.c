// A floating-point filter: planes are tested eight at a time in floats, in a loop that the compiler
// vectorizes, and a group with any result inside the error bound is tested again in doubles.
#include "view/facings.h"

#include <float.h>

enum {
    LANES = 8
};

// These bound a test's rounding error, as shares of the sum of its terms' magnitudes. The float
// test rounds each term at most six times, by half an epsilon each time. The double bound covers
// view_faces itself, whose error grows with the scene's distance from the origin.
#define FLOAT_ERROR (4 * FLT_EPSILON)
#define DOUBLE_ERROR (8 * DBL_EPSILON)

// Offsets are measured from the centre of the scene's bounds in units of their diagonal, so none
// exceeds 1.
typedef struct plane_group {
    float normals[3][LANES];
    float offsets[LANES];
} plane_group;

static double scene_diagonal(const clv_tree *tree)
{
    return greater(2 * box_radius(tree->scene->bounds), DBL_MIN);
}

bool facings_create(facings *made, const clv_tree *tree, size_t most)
{
    size_t groups = most / LANES + 1;
    *made = (facings){.tree = tree,
                      .groups = HEAP_NEW(tree->heap, plane_group, groups),
                      .planes = HEAP_NEW(tree->heap, uint32_t, most + 1),
                      .faces = HEAP_NEW(tree->heap, uint8_t, groups * LANES),
                      .centre = box_centre(tree->scene->bounds),
                      .scale = 1 / scene_diagonal(tree)};
    return made->groups && made->planes && made->faces;
}

void facings_free(facings *list)
{
    heap_free(list->tree->heap, list->groups);
    heap_free(list->tree->heap, list->planes);
    heap_free(list->tree->heap, list->faces);
}

void facings_add(facings *list, uint32_t plane_index)
{
    clv_plane plane = list->tree->planes.items[plane_index];
    plane_group *group = &list->groups[list->count / LANES];
    size_t lane = list->count % LANES;
    group->normals[0][lane] = (float)plane.normal.x;
    group->normals[1][lane] = (float)plane.normal.y;
    group->normals[2][lane] = (float)plane.normal.z;
    group->offsets[lane] = (float)(-plane_distance(plane, list->centre) * list->scale);
    list->planes[list->count++] = plane_index;
}

static double manhattan_length(clv_vec3 v)
{
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

void facings_decide(facings *list, const clv_view *view, size_t first, size_t end)
{
    // The eye becomes a homogeneous point whose coordinates' magnitudes add up to 1. No plane
    // coefficient exceeds 1, so one error bound then serves for every plane.
    clv_vec3 at =
        view->parallel ? view->eye : vec3_scale(vec3_sub(view->eye, list->centre), list->scale);
    double weight = view->parallel ? 0 : 1, shrink = 1 / (manhattan_length(at) + weight);
    float x = (float)(at.x * shrink), y = (float)(at.y * shrink), z = (float)(at.z * shrink);
    float w = (float)(weight * shrink);
    float error_bound =
        (float)(FLOAT_ERROR + DOUBLE_ERROR * weight * manhattan_length(list->centre) * list->scale);

    for (size_t base = first - first % LANES; base < end; base += LANES) {
        const plane_group *group = &list->groups[base / LANES];
        uint8_t faces[LANES];
        int is_sure = -1;
        for (int i = 0; i < LANES; i++) {
            float distance = group->normals[0][i] * x + group->normals[1][i] * y +
                             group->normals[2][i] * z - group->offsets[i] * w;
            faces[i] = distance > 0;
            is_sure &= -(fabsf(distance) > error_bound);
        }
        memcpy(list->faces + base, faces, sizeof faces);
        for (size_t i = base; !is_sure && i < base + LANES && i < end; i++) {
            list->faces[i] = view_faces(view, list->tree->planes.items[list->planes[i]]);
        }
    }
}
