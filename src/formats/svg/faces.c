#include "formats/svg/faces.h"

#include "geometry/box_index.h"

#include <glib.h>

// The cosine above which two polygons that meet lie in one plane.
#define COPLANAR_COSINE (1 - 1e-6)

static bool take_polygon(whole_face *face, const clv_scene *owner, uint32_t index,
                         const transform *place)
{
    const polygon *taken = &owner->mesh.polygons.items[index];
    face->owner = owner;
    face->polygon = index;
    face->material = taken->material;
    bool done = ARRAY_RESIZE(face->corners, taken->corner_count);
    for (size_t k = 0; done && k < taken->corner_count; k++) {
        const vertex *corner = scene_corner(owner, taken, k);
        face->corners.items[k] = place ? vertex_moved(*corner, place) : *corner;
    }
    return done;
}

static bool take_posed(whole_face *face, const view_parts *all, const view_part *part)
{
    const pose *posed = &all->poses.poses.items[part->pose];
    const posed_triangle *triangle = &all->poses.triangles.items[part->whole];
    const posed_vertex *vertices = all->poses.vertices.items;
    const uint32_t *corners = triangle->corners;
    bool done = true;
    face->is_billboard = posed->is_billboard;
    if (posed->body) {
        face->owner_number = part->pose + 1;
        done = take_polygon(face, posed->body->tree->scene, triangle->polygon, &posed->place);
    }
    // Both triangles of a billboard start at the first of its four corners.
    for (uint32_t k = 0; done && !posed->body && k < (posed->is_billboard ? 4 : 3); k++) {
        done = ARRAY_PUSH(face->corners,
                          vertices[posed->is_billboard ? corners[0] + k : corners[k]].at);
    }
    face->material = vertices[corners[0]].material;
    return done;
}

bool whole_face_of(whole_face *face, const view_parts *all, const view_part *part)
{
    *face = (whole_face){.corners = face->corners, .points = face->points, .material = NO_INDEX};
    face->corners.count = 0;
    bool done = part->kind == FROM_POLYGON ? take_polygon(face, all->scene, part->whole, NULL)
                : part->kind == FROM_POSE  ? take_posed(face, all, part)
                                           : true;
    for (size_t k = 0; done && part->kind == FROM_TERRAIN && k < 3; k++) {
        done = ARRAY_PUSH(face->corners,
                          vertex_at(all->terrain_triangles.items[part->whole].corners[k]));
    }
    if (!done || !ARRAY_RESIZE(face->points, face->corners.count)) {
        return false;
    }
    for (size_t k = 0; k < face->corners.count; k++) {
        face->points.items[k] = face->corners.items[k].position;
    }
    face->plane = polygon_plane(winding_of(face->points));
    if (part->kind == FROM_POSE && all->poses.poses.items[part->pose].mirrored) {
        face->plane = plane_flipped(face->plane);
    }
    return true;
}

void whole_face_free(whole_face *face)
{
    ARRAY_FREE(face->corners);
    ARRAY_FREE(face->points);
}

static bool share_a_vertex(const clv_scene *scene, const polygon *a, const polygon *b)
{
    for (size_t i = 0; i < a->corner_count; i++) {
        for (size_t k = 0; k < b->corner_count; k++) {
            if (scene_corner(scene, a, i) == scene_corner(scene, b, k)) {
                return true;
            }
        }
    }
    return false;
}

// Whether two polygons that meet were one face. Generated ones were if they are coplanar and shaded
// alike. Those that were read were if they share a vertex, and come from one line of the file or,
// in a file without lines, are coplanar.
static bool are_one_face(const clv_scene *scene, const polygon *a, const polygon *b, double cosine)
{
    if (a->material != b->material) {
        return false;
    }
    if (faces_are_generated(scene)) {
        return cosine > COPLANAR_COSINE &&
               (!scene->source->materials.items[a->material].sector_light ||
                memcmp(scene_corner(scene, a, 0)->color, scene_corner(scene, b, 0)->color, 3) == 0);
    }
    return a->line == b->line && (a->line != 0 || cosine > COPLANAR_COSINE) &&
           share_a_vertex(scene, a, b);
}

typedef struct edge_search {
    const clv_scene *scene;
    point_array points; // one for each corner
    clv_plane *planes;
    box_index boxes;
} edge_search;

static winding winding_at(const edge_search *search, size_t index)
{
    const polygon *face = &search->scene->mesh.polygons.items[index];
    return (winding){search->points.items + face->first_corner, face->corner_count};
}

static bool face_goes_on_at(const edge_search *search, uint32_t index, clv_vec3 point)
{
    const clv_scene *scene = search->scene;
    clv_box near = box_grown((clv_box){point, point}, scene->tolerance);
    for (uint32_t cursor = 0, other;
         (other = box_index_next(&search->boxes, near, &cursor)) != NO_INDEX;) {
        clv_plane plane = search->planes[other];
        if (other != index && fabs(plane_distance(plane, point)) <= scene->tolerance &&
            are_one_face(scene, &scene->mesh.polygons.items[index],
                         &scene->mesh.polygons.items[other],
                         vec3_dot(plane.normal, search->planes[index].normal)) &&
            polygon_contains(winding_at(search, other), plane.normal, point, scene->tolerance)) {
            return true;
        }
    }
    return false;
}

bool *scene_inner_edges(const clv_scene *scene)
{
    edge_search search = {.scene = scene, .planes = g_new(clv_plane, scene->mesh.polygons.count)};
    bool done = ARRAY_RESIZE(search.points, scene->mesh.corners.count);
    for (size_t i = 0; done && i < scene->mesh.corners.count; i++) {
        search.points.items[i] = scene->mesh.vertices.items[scene->mesh.corners.items[i]].position;
    }
    for (uint32_t i = 0; done && i < scene->mesh.polygons.count; i++) {
        winding shape = winding_at(&search, i);
        search.planes[i] = polygon_plane(shape);
        done = box_index_add(&search.boxes, box_of_points(shape.points, shape.count), i);
    }
    bool *inner =
        done && box_index_build(&search.boxes) ? g_new0(bool, scene->mesh.corners.count + 1) : NULL;
    for (uint32_t i = 0; inner && i < scene->mesh.polygons.count; i++) {
        winding shape = winding_at(&search, i);
        for (size_t k = 0; k < shape.count; k++) {
            clv_vec3 middle =
                vec3_lerp(shape.points[k], shape.points[ring_next(k, shape.count)], 0.5);
            inner[scene->mesh.polygons.items[i].first_corner + k] =
                face_goes_on_at(&search, i, middle);
        }
    }
    ARRAY_FREE(search.points);
    g_free(search.planes);
    box_index_free(&search.boxes);
    return inner;
}

bool face_has_edge(const whole_face *face, const bool *inner, clv_vec3 start, clv_vec3 end,
                   double tolerance)
{
    const clv_vec3 *points = face->points.items;
    inner = inner ? inner + face->owner->mesh.polygons.items[face->polygon].first_corner : NULL;
    for (size_t k = 0; k < face->points.count; k++) {
        clv_vec3 next = points[ring_next(k, face->points.count)];
        clv_vec3 heading = vec3_normalize(vec3_sub(next, points[k]));
        clv_vec3 middle = vec3_lerp(start, end, 0.5);
        if (!(inner && inner[k]) && vec3_dot(vec3_sub(middle, points[k]), heading) > 0 &&
            vec3_dot(vec3_sub(middle, next), heading) < 0 &&
            vec3_length(vec3_cross(vec3_sub(start, points[k]), heading)) <= tolerance &&
            vec3_length(vec3_cross(vec3_sub(end, points[k]), heading)) <= tolerance) {
            return true;
        }
    }
    return false;
}
