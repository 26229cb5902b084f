// Copying the part of a scene that lies in a box into a source of its own.
#include "compile/chunks/chunks.h"
#include "level/interpolate.h"
#include "source/add_mover.h"
#include "source/instance.h"
#include "source/lighting.h"

// A corner this near a side is not cut off. A world lets chunks overlap by a whole tolerance.
#define CUT_TOLERANCES 0.25

typedef struct cutting {
    const chunk_cutter *cutter;
    const clv_source *from;
    clv_source *to;
    clv_box box;
    clv_plane sides[6]; // those that have a neighbour, facing out
    size_t side_count;
    point_array points[3];
    index_array corners, used_vertices;
    fragment_mesh interpolated;
    clv_error *error;
} cutting;

// Turns one of the whole's materials into the chunk's, which gets it when it is first used.
static bool take_material(cutting *job, uint32_t *index)
{
    uint32_t *copy = &job->cutter->material_copies[*index];
    bool done = *copy > 0 || source_copy_material(job->to, job->from, *index, job->error);
    *copy = *copy > 0 ? *copy : (uint32_t)job->to->materials.count;
    *index = *copy - 1;
    return done;
}

// A point on a side is in just one of the two chunks, and one beyond them all is in the nearest.
static bool holds_point(const cutting *job, clv_vec3 point)
{
    bool holds = true;
    for (size_t i = 0; i < job->side_count; i++) {
        double distance = plane_distance(job->sides[i], point);
        holds &= distance < 0 ||
                 (distance == 0 && vec3_dot(job->sides[i].normal, (clv_vec3){1, 1, 1}) < 0);
    }
    return holds;
}

static bool add_whole_polygon(cutting *job, polygon face)
{
    const polygon_mesh *mesh = &job->cutter->whole->mesh;
    bool done = ARRAY_RESERVE(job->corners, face.corner_count) || FAIL_MEMORY(job->error);
    for (uint32_t k = 0; done && k < face.corner_count; k++) {
        uint32_t original = mesh->corners.items[face.first_corner + k];
        uint32_t *copy = &job->cutter->vertex_copies[original];
        if (*copy == 0) {
            done =
                (ARRAY_PUSH(job->used_vertices, original) || FAIL_MEMORY(job->error)) &&
                mesh_add_vertices(&job->to->mesh, &mesh->vertices.items[original], 1, job->error);
            *copy = (uint32_t)job->to->mesh.vertices.count;
        }
        job->corners.items[k] = *copy - 1;
    }
    return done && mesh_add_indexed_face(&job->to->mesh, face, job->corners.items, job->error);
}

// Each fan of the interpolated triangles becomes a polygon.
static bool add_cut_polygon(cutting *job, polygon face, const polygon *original)
{
    const fragment_mesh *part = &job->interpolated;
    uint32_t first = (uint32_t)job->to->mesh.vertices.count;
    bool done = (scene_interpolate_fragment(job->cutter->whole, original,
                                            winding_of(job->points[0]), &job->interpolated) &&
                 ARRAY_RESERVE(job->corners, part->triangles.count)) ||
                FAIL_MEMORY(job->error);
    done = done && mesh_add_vertices(&job->to->mesh, part->vertices.items, part->vertices.count,
                                     job->error);
    for (size_t i = 0; done && i < part->triangles.count;) {
        const uint32_t *start = part->triangles.items + i;
        job->corners.items[0] = first + start[0];
        job->corners.items[1] = first + start[1];
        for (face.corner_count = 2;
             i < part->triangles.count && part->triangles.items[i] == start[0]; i += 3) {
            job->corners.items[face.corner_count++] = first + part->triangles.items[i + 2];
        }
        done = mesh_add_indexed_face(&job->to->mesh, face, job->corners.items, job->error);
    }
    return done;
}

// A polygon that lies in a side goes to the chunk that it faces.
static bool add_polygon(cutting *job, uint32_t index)
{
    const clv_scene *whole = job->cutter->whole;
    double tolerance = CUT_TOLERANCES * whole->tolerance;
    point_array *points = job->points;
    bool is_cut = false, done = mesh_polygon_points(&whole->mesh, index, points);
    for (size_t i = 0; done && i < job->side_count; i++) {
        plane_side side = side_of_points(job->sides[i], points->items, points->count, tolerance);
        if (side == SIDE_FRONT ||
            (side == SIDE_ON &&
             vec3_dot(polygon_area_vector(winding_of(*points)), job->sides[i].normal) >= 0)) {
            return true;
        }
        is_cut |= side == SIDE_BOTH;
        done = side != SIDE_BOTH || polygon_clip(points, job->sides[i], tolerance, points + 1);
    }
    const polygon *original = &whole->mesh.polygons.items[index];
    polygon face = *original;
    return (done || FAIL_MEMORY(job->error)) && take_material(job, &face.material) &&
           (is_cut ? add_cut_polygon(job, face, original) : add_whole_polygon(job, face));
}

// They keep their order, in which coplanar ones are drawn.
static bool add_polygons(cutting *job)
{
    index_array near = {.heap = job->to->heap};
    clv_box grown = box_grown(job->box, job->cutter->whole->tolerance);
    bool done = true;
    for (uint32_t cursor = 0, i;
         done && (i = box_index_next(&job->cutter->polygons, grown, &cursor)) != NO_INDEX;) {
        done = ARRAY_PUSH(near, i) || FAIL_MEMORY(job->error);
    }
    indices_sort_unique(&near);
    for (size_t i = 0; done && i < near.count; i++) {
        done = add_polygon(job, near.items[i]);
    }
    ARRAY_FREE(near);
    return done;
}

static bool add_brushes(cutting *job)
{
    const brush_set *set = &job->from->brushwork;
    ARRAY(brush_side) sides = {.heap = job->to->heap};
    bool done = true;
    for (size_t i = 0; done && i < set->brushes.count; i++) {
        const brush *solid = &set->brushes.items[i];
        if (!boxes_overlap(solid->bounds, job->box)) {
            continue;
        }
        size_t count = solid->side_count + (size_t)6;
        done = ARRAY_RESERVE(sides, count) || FAIL_MEMORY(job->error);
        for (unsigned k = 0; done && k < count; k++) {
            sides.items[k] = (brush_side){k < solid->side_count
                                              ? set->sides.items[solid->first_side + k].plane
                                              : box_side_plane(job->box, k - solid->side_count),
                                          .material = NO_INDEX};
        }
        done = done && source_add_brush(job->to, *solid, sides.items, count, job->error);
    }
    ARRAY_FREE(sides);
    return done;
}

static bool add_mover(cutting *job, mover thing)
{
    job->corners.count = 0;
    bool done = ARRAY_APPEND(job->corners, thing.materials.items, thing.materials.count) ||
                FAIL_MEMORY(job->error);
    for (size_t i = 0; done && i < job->corners.count; i++) {
        done = take_material(job, &job->corners.items[i]);
    }
    thing.polygons_before = 0;
    return done && source_copy_mover(job->to, &thing, job->corners.items, job->error);
}

static bool add_billboard(cutting *job, billboard thing)
{
    uint32_t first = thing.first_view;
    thing.first_view = (uint32_t)job->to->billboard_views.count;
    bool done = true;
    for (uint32_t k = 0; done && k < thing.view_count; k++) {
        billboard_view view = job->from->billboard_views.items[first + k];
        done = take_material(job, &view.material) &&
               source_add_billboard_views(job->to, &view, 1, job->error);
    }
    return done && source_add_billboard(job->to, thing, job->error);
}

// What is not cut goes to the chunk that holds its middle.
static bool add_uncut(cutting *job)
{
    const clv_source *from = job->from;
    const billboard_array *billboards = &job->cutter->whole->billboards;
    transform same = transform_identity();
    bool done = true;
    for (size_t i = 0; done && i < from->movers.count; i++) {
        done = !holds_point(job, box_centre(mover_bounds(&from->movers.items[i]))) ||
               add_mover(job, from->movers.items[i]);
    }
    for (size_t i = 0; done && i < billboards->count; i++) {
        done = !holds_point(job, billboards->items[i].position) ||
               add_billboard(job, billboards->items[i]);
    }
    for (size_t i = 0; done && i < from->terrains.count; i++) {
        done = !holds_point(job, box_centre(terrain_bounds(&from->terrains.items[i]))) ||
               source_copy_terrain(job->to, from, i, &same, job->error);
    }
    for (size_t i = 0; done && i < from->entities.count; i++) {
        done = !holds_point(job, from->entities.items[i].position) ||
               source_copy_entity(job->to, from, i, &same, job->error);
    }
    return done;
}

// Call this last, when the materials in use are known.
static bool add_light(cutting *job)
{
    const clv_source *from = job->from;
    bool done =
        (ARRAY_APPEND(job->to->lights, from->lights.items, from->lights.count) &&
         ARRAY_APPEND(job->to->fogs, from->fogs.items, from->fogs.count) &&
         ARRAY_APPEND(job->to->atmospheres, from->atmospheres.items, from->atmospheres.count)) ||
        FAIL_MEMORY(job->error);
    for (size_t i = 0; done && i < from->lit_patches.count; i++) {
        lit_patch face = from->lit_patches.items[i];
        int texels = from->images.items[from->materials.items[face.material].lightmap].width;
        face.material = job->cutter->material_copies[face.material] - 1;
        done = face.material == NO_INDEX ||
               source_add_with_lightmap(job->to, face, texels, job->error);
    }
    return done;
}

bool chunk_cut_out(const chunk_cutter *cutter, clv_box box, clv_source *source, clv_error *error)
{
    const clv_allocator *heap = source->heap;
    cutting job = {cutter,
                   cutter->whole->source,
                   source,
                   box,
                   .points = {{.heap = heap}, {.heap = heap}, {.heap = heap}},
                   .corners.heap = heap,
                   .used_vertices.heap = heap,
                   .interpolated = fragment_mesh_empty(heap),
                   .error = error};
    for (unsigned side = 0; side < COUNT_OF(job.sides); side++) {
        job.sides[job.side_count] = box_side_plane(box, side);
        job.side_count +=
            job.sides[job.side_count].offset != box_side_plane(cutter->reach, side).offset;
    }
    memset(cutter->material_copies, 0, job.from->materials.count * sizeof *cutter->material_copies);
    source->brushwork.is_compiled = true;
    bool done = add_polygons(&job) && add_brushes(&job) && add_uncut(&job) && add_light(&job);
    for (size_t i = 0; i < job.used_vertices.count; i++) {
        cutter->vertex_copies[job.used_vertices.items[i]] = 0;
    }
    for (size_t i = 0; i < COUNT_OF(job.points); i++) {
        ARRAY_FREE(job.points[i]);
    }
    ARRAY_FREE(job.corners);
    ARRAY_FREE(job.used_vertices);
    fragment_mesh_free(&job.interpolated);
    return done;
}
