// Creating movers, each with a small source of its own as its body.
#include "source/add_mover.h"

// Takes the mover, even when it fails.
static bool add_mover(clv_source *source, mover *made, bool is_whole, clv_error *error)
{
    if (is_whole && (ARRAY_PUSH(source->movers, *made) || FAIL_MEMORY(error))) {
        return true;
    }
    source_destroy(made->body);
    heap_free(source->heap, made->blob);
    ARRAY_FREE(made->materials);
    return false;
}

static mover mover_in(const clv_source *source, course path)
{
    return (mover){.materials.heap = source->heap,
                   .inner = transform_identity(),
                   .outer = transform_identity(),
                   .path = path,
                   .polygons_before = (uint32_t)source->mesh.polygons.count};
}

// Turns one of the level's materials into one of the body's, which has none of the images.
static bool map_material(const clv_source *source, mover *made, uint32_t *index, clv_error *error)
{
    uint32_t wanted = *index;
    for (*index = 0; *index < made->materials.count; ++*index) {
        if (made->materials.items[*index] == wanted) {
            return true;
        }
    }
    clv_material material = clv_plain_material();
    material.blend = source->materials.items[wanted].blend;
    return (ARRAY_PUSH(made->materials, wanted) || FAIL_MEMORY(error)) &&
           source_add_material(made->body, material, error);
}

static bool start_body(mover *made, clv_error *error)
{
    made->body = source_create(made->materials.heap);
    return (made->body && ARRAY_PUSH(made->materials, DEFAULT_MATERIAL)) || FAIL_MEMORY(error);
}

// The body's polygons name the source's materials, through `materials` unless that is NULL.
static bool finish_body(const clv_source *source, mover *made, const uint32_t *materials,
                        clv_error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < made->body->mesh.polygons.count; i++) {
        uint32_t *index = &made->body->mesh.polygons.items[i].material;
        *index = materials ? materials[*index] : *index;
        done = map_material(source, made, index, error);
    }
    return done && source_finish(made->body, error);
}

// A part or an instance whose polygons have gone to a mover keeps its name, and has none.
static void drop_polygons(geometry_range *range, size_t polygons_left)
{
    range->first_polygon = (uint32_t)polygons_left;
    range->polygon_count = 0;
}

bool source_detach_mover(clv_source *source, size_t first_polygon, size_t first_vertex, course path,
                         clv_error *error)
{
    if (first_polygon == source->mesh.polygons.count) {
        return true;
    }
    mover made = mover_in(source, path);
    made.polygons_before = (uint32_t)first_polygon;
    bool done = start_body(&made, error) &&
                mesh_append(&made.body->mesh, &source->mesh, first_polygon, first_vertex, error) &&
                finish_body(source, &made, NULL, error);
    for (size_t i = 0; done && i < made.body->warnings.all.count; i++) {
        const warning *fault = &made.body->warnings.all.items[i];
        source_warn_of_fault(source, fault->line, fault->position, "moving object %zu: %s",
                             source->movers.count + 1, fault->message);
    }
    source->mesh.corners.count = source->mesh.polygons.items[first_polygon].first_corner;
    source->mesh.polygons.count = first_polygon;
    source->mesh.vertices.count = first_vertex;
    for (size_t i = source->parts.count;
         i-- > 0 && source->parts.items[i].range.first_polygon >= first_polygon;) {
        drop_polygons(&source->parts.items[i].range, first_polygon);
    }
    for (size_t i = source->instances.count;
         i-- > 0 && source->instances.items[i].range.first_polygon >= first_polygon;) {
        drop_polygons(&source->instances.items[i].range, first_polygon);
    }
    return add_mover(source, &made, done, error);
}

static bool copy_blob(mover *made, const metaballs *blob, uint32_t material_index, clv_error *error)
{
    made->blob = heap_copy(made->materials.heap, blob, sizeof *blob);
    return (made->blob && ARRAY_PUSH(made->materials, material_index)) || FAIL_MEMORY(error);
}

bool source_add_metaballs(clv_source *source, const metaballs *blob, const transform *place,
                          course path, uint32_t material_index, clv_error *error)
{
    mover made = mover_in(source, path);
    made.inner = *place;
    return add_mover(source, &made, copy_blob(&made, blob, material_index, error), error);
}

bool source_copy_mover(clv_source *source, const mover *other, const uint32_t *materials,
                       clv_error *error)
{
    mover made = mover_in(source, other->path);
    made.inner = other->inner;
    made.outer = other->outer;
    made.polygons_before += other->polygons_before;
    bool done = other->body ? start_body(&made, error) &&
                                  mesh_append(&made.body->mesh, &other->body->mesh, 0, 0, error) &&
                                  finish_body(source, &made, materials, error)
                            : copy_blob(&made, other->blob, materials[0], error);
    return add_mover(source, &made, done, error);
}
