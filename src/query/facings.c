#include "query/facings.h"

#include <float.h>

enum {
    LANES = 8
};

// Of the sizes of the terms. A test rounds each at most six times.
#define FLOAT_DOUBT (4 * FLT_EPSILON)
#define DOUBLE_DOUBT (8 * DBL_EPSILON)

// Offsets are from the centre of the scene's bounds, in units of their diagonal, so at most 1.
typedef struct plane_group {
    float normals[3][LANES];
    float offsets[LANES];
} plane_group;

static double unit_of(const clv_tree *tree)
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
                      .scale = 1 / unit_of(tree)};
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

static double sum_of_sizes(clv_vec3 v)
{
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

void facings_decide(facings *list, const clv_view *view, size_t first, size_t end)
{
    // The viewer as a homogeneous point whose coordinates' sizes add up to 1.
    clv_vec3 at =
        view->parallel ? view->eye : vec3_scale(vec3_sub(view->eye, list->centre), list->scale);
    double weight = view->parallel ? 0 : 1, shrink = 1 / (sum_of_sizes(at) + weight);
    float x = (float)(at.x * shrink), y = (float)(at.y * shrink), z = (float)(at.z * shrink);
    float w = (float)(weight * shrink);
    float doubt =
        (float)(FLOAT_DOUBT + DOUBLE_DOUBT * weight * sum_of_sizes(list->centre) * list->scale);

    for (size_t base = first - first % LANES; base < end; base += LANES) {
        const plane_group *group = &list->groups[base / LANES];
        uint8_t faces[LANES];
        int is_sure = -1;
        for (int i = 0; i < LANES; i++) {
            float distance = group->normals[0][i] * x + group->normals[1][i] * y +
                             group->normals[2][i] * z - group->offsets[i] * w;
            faces[i] = distance > 0;
            is_sure &= -(fabsf(distance) > doubt);
        }
        memcpy(list->faces + base, faces, sizeof faces);
        for (size_t i = base; !is_sure && i < base + LANES && i < end; i++) {
            list->faces[i] = view_faces(view, list->tree->planes.items[list->planes[i]]);
        }
    }
}
