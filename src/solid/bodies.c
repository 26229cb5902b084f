// Telling a scene's solids apart, for the colours of their caps.
#include "geometry/point_table.h"
#include "solid/section.h"

// The sum over a closed run of faces is 0.
static uint64_t hash_edges(const boundary_set *set, const boundary *face)
{
    uint64_t sum = 0, from = hash_point(0, boundary_point(set, face, face->corner_count - 1));
    for (size_t i = 0; i < face->corner_count; i++) {
        uint64_t to = hash_point(0, boundary_point(set, face, i));
        sum += hash_mix(2 * from, to) - hash_mix(2 * to, from);
        from = to;
    }
    return sum;
}

// `areas` has a zero for each material, and is left so.
static uint32_t main_material(const enclosure *found, size_t first, size_t end, double *areas)
{
    const boundary_set *set = &found->surface;
    uint32_t main = DEFAULT_MATERIAL;
    for (size_t i = first; i < end; i++) {
        const boundary *face = &set->faces.items[i];
        uint32_t own = scene_input_material(found->scene, face->polygon);
        const brush_side *side = scene_side_of(found->scene, face->polygon);
        if (face->polygon != NO_INDEX && !(side && side->material == NO_INDEX)) {
            areas[own] += vec3_length(boundary_area_vector(set, face));
        }
        main = areas[own] > areas[main] ? own : main;
    }
    for (size_t i = first; i < end; i++) {
        areas[scene_input_material(found->scene, set->faces.items[i].polygon)] = 0;
    }
    return main;
}

bool solid_bodies_find(solid_bodies *made, const clv_scene *scene)
{
    *made = (solid_bodies){.body_of_face.heap = scene->heap,
                           .materials.heap = scene->heap,
                           .polygons.heap = scene->heap};
    const boundary_set *set = &made->found.surface;
    double *areas = HEAP_NEW(scene->heap, double, scene->source->materials.count);
    bool done = enclosure_find(&made->found, scene, true) && areas;
    uint64_t sum = 0;
    for (size_t i = 0, first = 0; done && i < set->faces.count; i++) {
        const boundary *face = &set->faces.items[i];
        done = ARRAY_PUSH(made->body_of_face, (uint32_t)made->materials.count);
        sum += hash_edges(set, face);
        if (done && (sum == 0 || i + 1 == set->faces.count || face[1].shell != face->shell)) {
            done = ARRAY_PUSH(made->materials, main_material(&made->found, first, i + 1, areas)) &&
                   ARRAY_PUSH(made->polygons, set->faces.items[first].polygon);
            first = i + 1;
            sum = 0;
        }
    }
    heap_free(scene->heap, areas);
    return done;
}

void solid_bodies_free(solid_bodies *freed)
{
    enclosure_free(&freed->found);
    ARRAY_FREE(freed->body_of_face);
    ARRAY_FREE(freed->materials);
    ARRAY_FREE(freed->polygons);
}
