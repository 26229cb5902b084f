// Turning the pieces that are kept into a mesh with the operands' materials and texture
// coordinates.
#include "level/interpolate.h"
#include "solid/arrangement.h"
#include "solid/slivers.h"

enum {
    RESTORING_ROUNDS = 4,
    WIDE_NUDGES = 100,
};

typedef struct gatherer {
    const arrangement *work;
    clv_vec3 *places;    // of the sites
    closed_surface kept; // labelled with its tiles
    point_array shape;
} gatherer;

// Projects each site on to the planes that its tiles had before they were nudged. The plane of a
// tile that is not far wider than the nudge says nothing.
static void restore_sites(const arrangement *work, clv_vec3 *places)
{
    double narrowest = WIDE_NUDGES * work->largest_nudge / steps_per_unit(work);
    for (size_t i = 0; i < RESTORING_ROUNDS * work->pieces.count; i++) {
        const piece *part = &work->pieces.items[i % work->pieces.count];
        const tile *own = &work->tiles.items[part->tile];
        if (own->first_contact == NO_INDEX) {
            continue;
        }
        clv_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) {
            corners[k] = work->originals.items[tile_corners(work, own)[k].joint];
        }
        clv_vec3 normal = vec3_normalize(polygon_area_vector((winding){corners, 3}));
        for (size_t k = 0; polygon_width((winding){corners, 3}) > narrowest && k < part->site_count;
             k++) {
            clv_vec3 *at = &places[work->piece_sites.items[part->first_site + k]];
            *at = vec3_add_scaled(*at, normal, -vec3_dot(normal, vec3_sub(*at, corners[0])));
        }
    }
}

// A corner of an operand keeps its own coordinates. A new site takes any that it shares with a
// corner of its tile, so that a face across an axis stays there to the bit.
static void place_sites(const arrangement *work, clv_vec3 *places)
{
    const site *sites = work->sites.all.items;
    for (size_t i = 0; i < work->sites.all.count; i++) {
        places[i] = exact_grid_place(work->grid, vec3_scale(sites[i].near, 1 / GRID_REACH));
    }
    if (work->largest_nudge > 0) {
        restore_sites(work, places);
    }
    for (size_t i = 0; i < work->pieces.count; i++) {
        const piece *part = &work->pieces.items[i];
        const tile *own = &work->tiles.items[part->tile];
        for (size_t k = 0; own->first_contact != NO_INDEX && k < 9UL * part->site_count; k++) {
            uint32_t index = work->piece_sites.items[part->first_site + k / 9];
            const tile_corner *corner = &tile_corners(work, own)[k / 3 % 3];
            int axis = (int)(k % 3);
            if (vec3_along(sites[index].near, axis) == vec3_along(sites[corner->site].near, axis)) {
                places[index] = vec3_with(places[index], axis,
                                          vec3_along(work->originals.items[corner->joint], axis));
            }
        }
    }
    for (size_t i = work->corners.count; i-- > 0;) {
        places[work->corners.items[i].site] = work->originals.items[work->corners.items[i].joint];
    }
}

static const boundary *face_of(const arrangement *work, const tile *of)
{
    return &work->operands[of->operand].surface.faces.items[of->face];
}

// How many pieces from this one on are all the triangles of a face and fare alike, or else 0.
static size_t whole_face_at(const arrangement *work, size_t first)
{
    const tile *start = &work->tiles.items[work->pieces.items[first].tile];
    size_t count = face_of(work, start)->corner_count - 2;
    for (size_t i = 0; i < count; i++) {
        const piece *next = &work->pieces.items[first + i];
        if (first + i == work->pieces.count || next->tile != work->pieces.items[first].tile + i ||
            start[i].face != start->face || start[i].operand != start->operand ||
            start[i].corner_count != 3 || work->verdicts[first + i] != work->verdicts[first] ||
            start[i].first_piece != first + i ||
            (first + i + 1 < work->pieces.count && next[1].tile == next->tile)) {
            return 0;
        }
    }
    return count;
}

static bool gather(gatherer *job)
{
    const arrangement *work = job->work;
    point_array *shape = &job->shape;
    bool done = ARRAY_RESERVE(job->kept.points, work->piece_sites.count);
    for (size_t i = 0, operand = 0, first_joint = 0; done && i < work->pieces.count; i++) {
        const piece *part = &work->pieces.items[i];
        const tile *own = &work->tiles.items[part->tile];
        for (; operand < own->operand; operand++) {
            first_joint += work->operands[operand].surface.points.count;
        }
        if (work->verdicts[i] == 0) {
            continue;
        }
        size_t triangles = whole_face_at(work, i);
        const uint32_t *joints =
            work->operands[operand].surface.corners.items + face_of(work, own)->first_corner;
        done = ARRAY_RESIZE(*shape, triangles > 0 ? triangles + 2 : (size_t)part->site_count);
        for (size_t k = 0; done && k < shape->count; k++) {
            shape->items[work->verdicts[i] > 0 || k == 0 ? k : shape->count - k] =
                job->places[triangles > 0 ? work->joint_sites.items[first_joint + joints[k]]
                                          : work->piece_sites.items[part->first_site + k]];
        }
        done = done && surface_add(&job->kept, winding_of(*shape), part->tile);
        i += triangles > 0 ? triangles - 1 : 0;
    }
    return done;
}

// A cap takes the material of the nearest face before it, which is of its own shell.
static uint32_t input_for(const enclosure *operand, const boundary *face)
{
    while (face->polygon == NO_INDEX && face > operand->surface.faces.items) {
        face--;
    }
    return face->polygon;
}

static vertex vertex_on(const clv_scene *scene, uint32_t input, clv_vec3 point)
{
    const brush_side *side = scene_side_of(scene, input);
    vertex made = side || input == NO_INDEX
                      ? vertex_at(point)
                      : scene_vertex_at(scene, &scene->mesh.polygons.items[input], point);
    for (size_t i = 0; side && i < 2; i++) {
        made.uv[i] = (float)(vec3_dot(side->uv[i].axis, point) + side->uv[i].offset);
    }
    return made;
}

typedef struct mesh_writer {
    polygon_mesh *result;
    const clv_scene *scene; // of the operand in hand
    // For each of its vertices, the result's copy plus one: with the normal as it is, and reversed.
    uint32_t (*copies)[2];
    index_array corners;
    clv_error *error;
} mesh_writer;

// The operand's vertex at a corner of a polygon, or NO_INDEX. Corner `likely` is tried first.
static uint32_t vertex_at_corner(const clv_scene *scene, uint32_t input, clv_vec3 point,
                                 size_t likely)
{
    const polygon *face =
        input < scene_loose_count(scene) ? &scene->mesh.polygons.items[input] : NULL;
    for (size_t i = 0, k = face && likely < face->corner_count ? likely : 0;
         face && i < face->corner_count; i++, k = ring_next(k, face->corner_count)) {
        if (vec3_equal(scene_corner(scene, face, k)->position, point)) {
            return scene->mesh.corners.items[face->first_corner + k];
        }
    }
    return NO_INDEX;
}

// Vertices that the operand's faces shared stay shared. A normal is turned to agree with its face.
static bool write_face(mesh_writer *out, polygon made, uint32_t input, winding shape)
{
    clv_vec3 normal = polygon_area_vector(shape);
    bool done = ARRAY_RESIZE(out->corners, shape.count) || FAIL_MEMORY(out->error);
    for (size_t k = 0; done && k < shape.count; k++) {
        uint32_t old = vertex_at_corner(out->scene, input, shape.points[k], k), none = 0;
        vertex at = old == NO_INDEX ? vertex_on(out->scene, input, shape.points[k])
                                    : out->scene->mesh.vertices.items[old];
        bool reverses = vec3_dot(vec3_from_floats(at.normal), normal) < 0;
        uint32_t *copy = old == NO_INDEX ? &none : &out->copies[old][reverses];
        if (*copy == 0) {
            vec3_to_floats(vec3_scale(vec3_from_floats(at.normal), reverses ? -1 : 1), at.normal);
            done = mesh_add_vertices(out->result, &at, 1, out->error);
            *copy = (uint32_t)out->result->vertices.count;
        }
        out->corners.items[k] = *copy - 1;
    }
    made.corner_count = (uint32_t)shape.count;
    return done && mesh_add_indexed_face(out->result, made, out->corners.items, out->error);
}

static bool write_faces(const gatherer *job, const uint32_t *first_materials, polygon_mesh *result,
                        clv_error *error)
{
    const arrangement *work = job->work;
    size_t *firsts = HEAP_NEW(work->heap, size_t, work->operand_count + 1);
    for (size_t i = 0; firsts && i < work->operand_count; i++) {
        firsts[i + 1] = firsts[i] + work->operands[i].scene->mesh.vertices.count;
    }
    uint32_t(*copies)[2] =
        firsts ? heap_take_zeroed(work->heap, firsts[work->operand_count], sizeof *copies) : NULL;
    mesh_writer out = {result, .corners.heap = work->heap, error};
    bool done = copies || FAIL_MEMORY(error);
    for (size_t i = 0; done && i < job->kept.faces.count; i++) {
        const tile *own = &work->tiles.items[job->kept.faces.items[i].label];
        const enclosure *operand = &work->operands[own->operand];
        const boundary *from = face_of(work, own);
        out.scene = operand->scene;
        out.copies = copies + firsts[own->operand];
        uint32_t material = scene_input_material(out.scene, input_for(operand, from));
        polygon made = {
            .material =
                material == DEFAULT_MATERIAL ? material : first_materials[own->operand] + material,
            .collision.passable = from->polygon < scene_loose_count(out.scene) &&
                                  out.scene->mesh.polygons.items[from->polygon].collision.passable};
        done = write_face(&out, made, from->polygon, surface_winding(&job->kept, i));
    }
    heap_free(work->heap, firsts);
    heap_free(work->heap, copies);
    ARRAY_FREE(out.corners);
    return done;
}

bool arrangement_to_mesh(const arrangement *work, const uint32_t *first_materials,
                         polygon_mesh *result, clv_error *error)
{
    const clv_allocator *heap = work->heap;
    gatherer job = {work, HEAP_NEW(heap, clv_vec3, work->sites.all.count), surface_empty(heap),
                    .shape.heap = heap};
    if (job.places) {
        place_sites(work, job.places);
    }
    double width = greater(sliver_width(work), 2 * work->largest_nudge / steps_per_unit(work));
    bool done = ((job.places && gather(&job) && surface_close_slivers(&job.kept, width)) ||
                 FAIL_MEMORY(error)) &&
                write_faces(&job, first_materials, result, error);
    heap_free(heap, job.places);
    surface_free(&job.kept);
    ARRAY_FREE(job.shape);
    return done;
}
