// Turning the pieces that are kept into a mesh with the operands' materials and texture
// coordinates.
//
// Sites are rounded to doubles here. That can leave a face with no area, which no source keeps.
// Such a face is closed up instead: its corners are welded, or added to the edges that they lie on.
#include "geometry/junctions.h"
#include "level/interpolate.h"
#include "solid/arrangement.h"

// In steps of the grid. It is well above the width at which a face counts as having no area.
#define WELDING_STEPS 64

enum {
    CLOSING_ROUNDS = 4
};

typedef struct result_face {
    uint32_t first_point, point_count;
    uint32_t tile;
} result_face;

typedef struct result_list {
    ARRAY(result_face) faces;
    point_array points;
} result_list;

typedef struct gatherer {
    const arrangement *work;
    clv_vec3 *places; // of the sites
    result_list kept, spare;
    point_array shape;
} gatherer;

static winding shape_of(const result_list *list, const result_face *face)
{
    return (winding){list->points.items + face->first_point, face->point_count};
}

static bool add_face(result_list *list, uint32_t index, winding shape)
{
    return ARRAY_PUSH(list->faces,
                      (result_face){(uint32_t)list->points.count, (uint32_t)shape.count, index}) &&
           ARRAY_APPEND(list->points, shape.points, shape.count);
}

// A corner of an operand keeps its own coordinates. A new site takes any that it shares with a
// corner of its tile, so that a face across an axis stays there to the bit.
static void place_sites(const arrangement *work, clv_vec3 *places)
{
    const site *sites = work->sites.all.items;
    for (size_t i = 0; i < work->sites.all.count; i++) {
        places[i] = exact_grid_place(work->grid, vec3_scale(sites[i].near, 1 / GRID_REACH));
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
                                          vec3_along(work->positions.items[corner->joint], axis));
            }
        }
    }
    for (size_t i = work->corners.count; i-- > 0;) {
        places[work->corners.items[i].site] = work->positions.items[work->corners.items[i].joint];
    }
}

static const boundary *face_of(const arrangement *work, const tile *of)
{
    return &work->operands[of->operand].surface.faces.items[of->face];
}

// How many pieces from this one on are the whole fan of a face and fare alike, or else 0.
static size_t whole_fan_at(const arrangement *work, size_t first)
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
    bool done = true;
    for (size_t i = 0; done && i < work->pieces.count; i++) {
        const piece *part = &work->pieces.items[i];
        if (work->verdicts[i] == 0) {
            continue;
        }
        size_t fan = whole_fan_at(work, i);
        const tile *own = &work->tiles.items[part->tile];
        done = ARRAY_RESIZE(*shape, fan > 0 ? fan + 2 : (size_t)part->site_count);
        for (size_t k = 0; done && k < shape->count; k++) {
            uint32_t index = fan == 0 ? work->piece_sites.items[part->first_site + k]
                             : k < 3  ? tile_corners(work, own)[k].site
                                      : tile_corners(work, own + k - 2)[2].site;
            shape->items[work->verdicts[i] > 0 || k == 0 ? k : shape->count - k] =
                job->places[index];
        }
        done = done && add_face(&job->kept, part->tile, winding_of(*shape));
        i += fan > 0 ? fan - 1 : 0;
    }
    return done;
}

// Takes out each corner that repeats the one before, and each edge that is run straight back.
static void remove_spikes(point_array *ring)
{
    for (size_t i = 0, calm = 0; ring->count >= 3 && calm < ring->count;) {
        size_t next = ring_next(i, ring->count);
        if (vec3_equal(ring->items[i], ring->items[next]) ||
            vec3_equal(ring->items[i], ring->items[ring_next(next, ring->count)])) {
            memmove(ring->items + next, ring->items + next + 1,
                    (--ring->count - next) * sizeof *ring->items);
            i = calm = 0;
        } else {
            i = next;
            calm++;
        }
    }
}

static bool list_slivers(const result_list *list, junction_set *slivers)
{
    bool done = true;
    for (size_t i = 0; done && i < list->faces.count; i++) {
        winding shape = shape_of(list, &list->faces.items[i]);
        done = polygon_has_area(shape) || junctions_add(slivers, shape);
        for (size_t k = 0; done && k < shape.count; k++) {
            const clv_vec3 ends[] = {shape.points[k], shape.points[ring_next(k, shape.count)]};
            clv_vec3 edge = vec3_sub(ends[1], ends[0]);
            done = vec3_dot(edge, edge) > slivers->tolerance * slivers->tolerance ||
                   junctions_add(slivers, (winding){ends, 2});
        }
    }
    return done && junctions_prepare(slivers);
}

// Both faces at an edge mend it alike, so the surface stays closed.
static bool close_slivers(gatherer *job, bool *has_any)
{
    const arrangement *work = job->work;
    junction_set slivers = junctions_empty(work->heap, WELDING_STEPS / steps_per_unit(work));
    bool done = list_slivers(&job->kept, &slivers);
    *has_any = slivers.corners.count > 0;
    job->spare.faces.count = job->spare.points.count = 0;
    for (size_t i = 0; done && *has_any && i < job->kept.faces.count; i++) {
        const result_face *face = &job->kept.faces.items[i];
        done = junctions_mend(&slivers, shape_of(&job->kept, face), &job->shape);
        remove_spikes(&job->shape);
        done = done &&
               (job->shape.count < 3 || add_face(&job->spare, face->tile, winding_of(job->shape)));
    }
    if (*has_any) {
        SWAP(result_list, job->kept, job->spare);
    }
    junctions_free(&slivers);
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

static vertex vertex_of(const clv_scene *scene, uint32_t input, clv_vec3 point, clv_vec3 normal)
{
    const brush_side *side = scene_side_of(scene, input);
    vertex made = side || input == NO_INDEX
                      ? vertex_at(point)
                      : scene_vertex_at(scene, &scene->mesh.polygons.items[input], point);
    for (size_t i = 0; side && i < 2; i++) {
        made.uv[i] = (float)(vec3_dot(side->uv[i].axis, point) + side->uv[i].offset);
    }
    if (vec3_dot(vec3_from_floats(made.normal), normal) < 0) {
        vec3_to_floats(vec3_scale(vec3_from_floats(made.normal), -1), made.normal);
    }
    return made;
}

static bool write_faces(const gatherer *job, const uint32_t *first_materials, polygon_mesh *result,
                        clv_error *error)
{
    const arrangement *work = job->work;
    vertex_array corners = {.heap = work->heap};
    bool done = true;
    for (size_t i = 0; done && i < job->kept.faces.count; i++) {
        const tile *own = &work->tiles.items[job->kept.faces.items[i].tile];
        const enclosure *operand = &work->operands[own->operand];
        const boundary *from = face_of(work, own);
        winding shape = shape_of(&job->kept, &job->kept.faces.items[i]);
        clv_vec3 normal = polygon_area_vector(shape);
        done = ARRAY_RESIZE(corners, shape.count) || FAIL_MEMORY(error);
        for (size_t k = 0; done && k < shape.count; k++) {
            corners.items[k] = vertex_of(operand->scene, from->polygon, shape.points[k], normal);
        }
        bool is_loose = from->polygon < scene_loose_count(operand->scene);
        uint32_t material = scene_input_material(operand->scene, input_for(operand, from));
        polygon made = {
            .corner_count = (uint32_t)shape.count,
            .material =
                material == DEFAULT_MATERIAL ? material : first_materials[own->operand] + material,
            .collision.passable =
                is_loose && operand->scene->mesh.polygons.items[from->polygon].collision.passable};
        done = done && mesh_add_face(result, made, corners.items, error);
    }
    ARRAY_FREE(corners);
    return done;
}

bool arrangement_to_mesh(const arrangement *work, const uint32_t *first_materials,
                         polygon_mesh *result, clv_error *error)
{
    const clv_allocator *heap = work->heap;
    result_list none = {.faces.heap = heap, .points.heap = heap};
    gatherer job = {work, HEAP_NEW(heap, clv_vec3, work->sites.all.count), none, none,
                    .shape.heap = heap};
    if (job.places) {
        place_sites(work, job.places);
    }
    bool done = job.places && gather(&job), has_slivers = true;
    for (int round = 0; done && has_slivers && round < CLOSING_ROUNDS; round++) {
        done = close_slivers(&job, &has_slivers);
    }
    done = (done || FAIL_MEMORY(error)) && write_faces(&job, first_materials, result, error);
    heap_free(heap, job.places);
    ARRAY_FREE(job.kept.faces);
    ARRAY_FREE(job.kept.points);
    ARRAY_FREE(job.spare.faces);
    ARRAY_FREE(job.spare.points);
    ARRAY_FREE(job.shape);
    return done;
}
