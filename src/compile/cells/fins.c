// A fin is a narrow face that stands behind a sheet's free edge. Its plane ends the cell there, so
// that no portal is covered only in part. At any other edge the next face does that, or carries the
// sheet on.
#include "compile/cells/patches.h"

// A fin reaches this far behind its sheet, which is clear of the sheet's plane.
#define FIN_TOLERANCES 4

// Two faces whose directions from an edge agree this well, to about 0.8 degrees, are folded flat.
#define FOLDED_COSINE 0.9999

// The unit vector from the edge towards a point, square to the edge.
static clv_vec3 direction_to(const boundary_set *set, const patch_edge *edge, clv_vec3 point)
{
    clv_vec3 start = set->points.items[edge->ends[0]], offset = vec3_sub(point, start);
    clv_vec3 along = vec3_normalize(vec3_sub(set->points.items[edge->ends[1]], start));
    return vec3_normalize(vec3_add_scaled(offset, along, -vec3_dot(offset, along)));
}

// Faces that lie on one another end together.
static bool is_free(const boundary_set *set, const patch_edge *edge, const clv_vec3 *centres)
{
    return edge->face_count == 1 ||
           vec3_dot(direction_to(set, edge, centres[edge->faces[0]]),
                    direction_to(set, edge, centres[edge->faces[1]])) > FOLDED_COSINE;
}

bool patches_add_fins(const patch_set *patches)
{
    boundary_set *set = patches->set;
    clv_vec3 *centres = HEAP_NEW(set->cells->heap, clv_vec3, patches->face_count);
    point_array shape = {.heap = set->cells->heap};
    bool done = centres != NULL;
    for (size_t i = 0; done && i < patches->face_count; i++) {
        done = boundary_points(set, patch_boundary(patches, i), &shape);
        centres[i] = done && shape.count > 0 ? polygon_centre(winding_of(shape)) : centres[i];
    }
    for (size_t i = 0; done && i < patches->face_count; i++) {
        boundary face = *patch_boundary(patches, i);
        if (!face.stops || patches->faces[i].is_capped) {
            continue;
        }
        clv_vec3 depth = vec3_scale(vec3_normalize(boundary_area_vector(set, &face)),
                                    -FIN_TOLERANCES * set->cells->tolerance);
        for (size_t k = 0; done && k < face.corner_count; k++) {
            if (is_free(set, &patches->edges.items[patches->edge_of_corner[face.first_corner + k]],
                        centres)) {
                clv_vec3 a = boundary_point(set, &face, k), b = boundary_point(set, &face, k + 1);
                const clv_vec3 fin[] = {b, a, vec3_add(a, depth), vec3_add(b, depth)};
                set->has_fins = true;
                done = boundaries_add_winding(
                    set, (boundary){.polygon = NO_INDEX, .only_cuts = true}, (winding){fin, 4});
            }
        }
    }
    heap_free(set->cells->heap, centres);
    ARRAY_FREE(shape);
    return done;
}
