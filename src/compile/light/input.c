// Gathering what the baker is given.
#include "base/input_limits.h"
#include "compile/brushes/csg.h"
#include "compile/light/bake.h"
#include "geometry/point_table.h"

bake_input bake_input_empty(const clv_source *source)
{
    const clv_allocator *heap = source->heap;
    return (bake_input){source, mesh_empty(heap), .faces.heap = heap, .charts.heap = heap,
                        .members.heap = heap};
}

void bake_input_free(bake_input *input)
{
    mesh_free(&input->mesh);
    ARRAY_FREE(input->faces);
    ARRAY_FREE(input->charts);
    ARRAY_FREE(input->members);
}

bool bake_input_add(bake_input *input, polygon face, const vertex *corners, bake_face traits)
{
    return mesh_add_face(&input->mesh, face, corners, NULL) && ARRAY_PUSH(input->faces, traits);
}

bool bake_input_add_hidden_sides(bake_input *input, const clv_vec3 *origins)
{
    const brush_set *set = &input->source->brushwork;
    vertex_array corners = {.heap = input->source->heap};
    bool done = true;
    for (uint32_t i = 0; done && !set->is_compiled && i < set->brushes.count; i++) {
        const brush *solid = &set->brushes.items[i];
        for (uint32_t k = 0; done && brush_is_opaque(solid) && k < solid->side_count; k++) {
            const brush_side *side = &set->sides.items[solid->first_side + k];
            winding shape = brush_side_winding(set, side);
            if (side->material != NO_INDEX || !(done = ARRAY_RESIZE(corners, shape.count))) {
                continue;
            }
            for (size_t c = 0; c < shape.count; c++) {
                corners.items[c] = vertex_at(
                    origins ? vec3_add(shape.points[c], origins[solid->model]) : shape.points[c]);
            }
            done = bake_input_add(
                input, (polygon){.corner_count = side->point_count, .material = NO_INDEX},
                corners.items,
                (bake_face){light_rule_of_brush(&input->source->lighting, i), solid->model,
                            NO_INDEX});
        }
    }
    ARRAY_FREE(corners);
    return done;
}

// A corner of a face that is to be smoothed. Those at one point are in a list.
typedef struct smooth_corner {
    clv_vec3 normal;
    double weight;
    uint32_t face, vertex, first, next;
} smooth_corner;

typedef struct smoother {
    ARRAY(smooth_corner) corners;
    point_array points;
    index_table known;
} smoother;

// Each face counts for its area, and for its angle at the corner.
static bool add_corners(smoother *work, const polygon_mesh *mesh, uint32_t index)
{
    const polygon *face = &mesh->polygons.items[index];
    const vertex *corners = mesh_corner(mesh, face, 0);
    clv_vec3 area = face_normal(corners, face->corner_count);
    bool done = true;
    for (uint32_t k = 0, count = face->corner_count; done && k < count; k++) {
        clv_vec3 at = corners[k].position;
        double cosine =
            vec3_dot(vec3_normalize(vec3_sub(corners[(k + 1) % count].position, at)),
                     vec3_normalize(vec3_sub(corners[(k + count - 1) % count].position, at)));
        uint32_t own = (uint32_t)work->corners.count, first = own;
        done = ARRAY_PUSH(work->points, at) &&
               points_find_or_add(&work->known, work->points.items, own, &first) &&
               ARRAY_PUSH(work->corners,
                          (smooth_corner){
                              vec3_normalize(area), vec3_length(area) * acos(clamp(cosine, -1, 1)),
                              index, mesh->corners.items[face->first_corner + k], first, NO_INDEX});
        if (done && first != own) {
            work->corners.items[own].next = work->corners.items[first].next;
            work->corners.items[first].next = own;
        }
    }
    return done;
}

bool bake_input_smooth(bake_input *input)
{
    const clv_allocator *heap = input->source->heap;
    smoother work = {{.heap = heap}, {.heap = heap}, {.heap = heap}};
    const bake_face *faces = input->faces.items;
    bool done = true;
    for (uint32_t i = 0; done && i < input->faces.count; i++) {
        done = faces[i].rule->smooth_angle == 0 ||
               input->mesh.polygons.items[i].material == NO_INDEX ||
               add_corners(&work, &input->mesh, i);
    }
    for (size_t i = 0; done && i < work.corners.count; i++) {
        const smooth_corner *own = &work.corners.items[i];
        clv_vec3 sum = {0, 0, 0};
        for (uint32_t k = own->first; k != NO_INDEX; k = work.corners.items[k].next) {
            const smooth_corner *other = &work.corners.items[k];
            double angle =
                lesser(faces[own->face].rule->smooth_angle, faces[other->face].rule->smooth_angle);
            if (faces[own->face].model == faces[other->face].model &&
                vec3_dot(own->normal, other->normal) >= cos(radians(angle))) {
                sum = vec3_add_scaled(sum, other->normal, other->weight);
            }
        }
        vec3_to_floats(vec3_normalize(sum), input->mesh.vertices.items[own->vertex].normal);
    }
    ARRAY_FREE(work.corners);
    ARRAY_FREE(work.points);
    index_table_free(&work.known);
    return done;
}

bool bake_check_size(const bake_input *input, double samples, clv_error *error)
{
    return samples <= LIMIT_BAKED_SAMPLES ||
           FAIL(
               error, CLV_ERROR_LIMIT,
               "the lightmaps would have %.3g million samples, and the limit is %u million; %s, or "
               "give --light none",
               samples / 1e6, LIMIT_BAKED_SAMPLES / 1000000,
               input->source->lighting.sky_is_a_face
                   ? "raise the scale of the largest faces' textures"
                   : "raise \"texel\" under \"bake\"");
}
