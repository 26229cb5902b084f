#include "solid/drawn_surface.h"

#include "level/interpolate.h"

// In repeats: half a texel of a texture that is 512 wide.
#define UNSEEN_SHIFT 1e-3

// A triangle is on a face if it is within this of its plane, and covers a strip as wide of it.
#define COVER_TOLERANCES 4

// The edges of this many triangles are tried as a seam.
enum {
    MOST_RIVALS = 32
};

bool drawn_surface_create(drawn_surface *made, const clv_scene *scene)
{
    const clv_allocator *heap = scene->heap;
    *made = (drawn_surface){scene, triangle_index_empty(heap), .seen.heap = heap,
                            .clipped.heap = heap, .spare = {{.heap = heap}, {.heap = heap}}};
    bool done = true;
    for (uint32_t i = 0; done && i < scene_loose_count(scene); i++) {
        done = mesh_polygon_points(&scene->mesh, i, &made->clipped) &&
               triangle_index_add(&made->triangles, winding_of(made->clipped), i);
    }
    return done && box_index_build(&made->triangles.boxes);
}

void drawn_surface_free(drawn_surface *freed)
{
    triangle_index_free(&freed->triangles);
    ARRAY_FREE(freed->seen);
    ARRAY_FREE(freed->clipped);
    ARRAY_FREE(freed->spare[0]);
    ARRAY_FREE(freed->spare[1]);
}

void drawn_texture_axes(const drawn_surface *drawn, const indexed_triangle *of,
                        const transform *place, texture_axis axes[2])
{
    const polygon *face = &drawn->scene->mesh.polygons.items[of->label];
    vertex corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] = vertex_moved(scene_vertex_at(drawn->scene, face, of->corners[i]), place);
    }
    vertex_model model = vertex_model_of(&corners[0], &corners[1], &corners[2]);
    for (size_t i = 0; i < 2; i++) {
        axes[i].axis =
            vec3_add_scaled(vec3_scale(model.gradients[0], corners[1].uv[i] - corners[0].uv[i]),
                            model.gradients[1], corners[2].uv[i] - corners[0].uv[i]);
        axes[i].offset = corners[0].uv[i] - vec3_dot(axes[i].axis, corners[0].position);
    }
}

// Whether the first one's material and texture would do for the second.
static bool look_alike(const drawn_surface *drawn, const indexed_triangle *const pair[2])
{
    const polygon *polygons = drawn->scene->mesh.polygons.items;
    transform place = transform_identity();
    texture_axis own[2], other[2];
    drawn_texture_axes(drawn, pair[0], &place, own);
    drawn_texture_axes(drawn, pair[1], &place, other);
    bool do_so = polygons[pair[0]->label].material == polygons[pair[1]->label].material;
    for (size_t i = 0; i < 2; i++) {
        clv_vec3 drift = vec3_sub(own[i].axis, other[i].axis);
        double shift = own[i].offset - other[i].offset;
        shift -= round(shift + vec3_dot(drift, pair[1]->corners[0]));
        for (size_t k = 0; k < 3; k++) {
            do_so &= fabs(shift + vec3_dot(drift, pair[1]->corners[k])) <= UNSEEN_SHIFT;
        }
    }
    return do_so;
}

// It faces away from the triangle.
static clv_plane edge_plane(const indexed_triangle *of, size_t edge, clv_vec3 normal)
{
    return plane_through(
        of->corners[edge],
        vec3_cross(vec3_sub(of->corners[(edge + 1) % 3], of->corners[edge]), normal));
}

// How many of the first `unlike` that are seen lie behind the plane, and of the rest in front.
static size_t count_parted(const drawn_surface *drawn, size_t unlike, clv_plane plane)
{
    size_t count = 0;
    for (size_t i = 0; i < drawn->seen.count; i++) {
        count += side_of_points(plane, drawn->triangles.all.items[drawn->seen.items[i]].corners, 3,
                                drawn->scene->tolerance) == (i < unlike ? SIDE_BACK : SIDE_FRONT);
    }
    return count;
}

// Two convex polygons that do not overlap are parted by an edge of one of them. Of those that part
// the cover from an unlike triangle, this takes the one that parts most.
static void find_seam(drawn_surface *drawn, const indexed_triangle *cover, winding face,
                      clv_vec3 normal, clv_plane *seam)
{
    const indexed_triangle *all = drawn->triangles.all.items;
    uint32_t *seen = drawn->seen.items;
    size_t unlike = 0, most = 0;
    for (size_t i = 0; i < drawn->seen.count; i++) {
        if (&all[seen[i]] != cover &&
            !look_alike(drawn, (const indexed_triangle *[]){cover, &all[seen[i]]})) {
            SWAP(uint32_t, seen[unlike], seen[i]);
            unlike++;
        }
    }
    double tolerance = drawn->scene->tolerance;
    for (size_t i = 0; i / 6 < unlike && (i / 6 < MOST_RIVALS || most == 0); i++) {
        const indexed_triangle *rival = &all[seen[i / 6]];
        clv_plane plane = i % 2 ? edge_plane(rival, i % 3, normal)
                                : plane_flipped(edge_plane(cover, i % 3, normal));
        if (side_of_points(plane, cover->corners, 3, tolerance) == SIDE_FRONT &&
            side_of_points(plane, rival->corners, 3, tolerance) == SIDE_BACK &&
            side_of_points(plane, face.points, face.count, 2 * tolerance) == SIDE_BOTH) {
            size_t parted = count_parted(drawn, unlike, plane);
            *seam = parted > most ? plane : *seam;
            most = parted > most ? parted : most;
        }
    }
}

// Leaves the part of the face that the triangle covers in `clipped`.
static bool clip_to(drawn_surface *drawn, winding face, const indexed_triangle *to)
{
    drawn->clipped.count = 0;
    bool done = ARRAY_APPEND(drawn->clipped, face.points, face.count);
    for (size_t i = 0; done && i < 3 && drawn->clipped.count > 0; i++) {
        done = polygon_clip(&drawn->clipped, edge_plane(to, i, to->plane.normal), 0, drawn->spare);
    }
    return done;
}

bool drawn_find_cover(drawn_surface *drawn, winding face, clv_plane plane, uint32_t *cover,
                      clv_plane *seam)
{
    const indexed_triangle *all = drawn->triangles.all.items;
    double margin = COVER_TOLERANCES * drawn->scene->tolerance, most = 0;
    clv_box box = box_grown(box_of_points(face.points, face.count), margin);
    bool done = true;
    *cover = NO_INDEX;
    drawn->seen.count = 0;
    for (uint32_t cursor = 0, i;
         done && (i = box_index_next(&drawn->triangles.boxes, box, &cursor)) != NO_INDEX;) {
        if (vec3_dot(all[i].plane.normal, plane.normal) <= 0 ||
            side_of_points(plane, all[i].corners, 3, margin) != SIDE_ON) {
            continue;
        }
        done = clip_to(drawn, face, &all[i]);
        winding part = winding_of(drawn->clipped);
        if (done && part.count >= 3 && polygon_width(part) > margin) {
            *cover = polygon_area(part) > most ? i : *cover;
            most = greater(most, polygon_area(part));
            done = ARRAY_PUSH(drawn->seen, i);
        }
    }
    if (done && seam && drawn->seen.count > 1) {
        find_seam(drawn, &all[*cover], face, plane.normal, seam);
    }
    return done;
}
