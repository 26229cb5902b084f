#include "formats/svg/parts.h"

#include "source/terrain_tiles.h"
#include "view/insertion.h"
#include "view/terrain_lod.h"

// The LOD makes each quad from half of this many pixels across to all of it, unless the quad is a
// single tile. A picture of more rows than this has larger quads in proportion, so that the file
// stays bounded.
#define LARGEST_QUAD_PIXELS 8.0
#define MOST_DETAILED_HEIGHT 1080.0

// `before` counts the fragments and moving parts that come first. Terrain goes ahead of the one
// that comes next, and parts of one place keep the order that they were added in.
static bool add_part(view_parts *made, view_part part, size_t before, winding shape)
{
    part.first_point = (uint32_t)made->points.count;
    part.point_count = (uint32_t)shape.count;
    part.place = 2 * (uint64_t)before + (part.kind != FROM_TERRAIN);
    return ARRAY_APPEND(made->points, shape.points, shape.count) && ARRAY_PUSH(made->parts, part);
}

static bool add_moving(view_parts *made, const insertion *moving)
{
    bool done = true;
    for (size_t i = 0; i < moving->parts.count; i++) {
        const inserted_part *from = &moving->parts.items[i];
        view_part part = {.kind = FROM_POSE, .whole = from->triangle, .pose = from->pose};
        for (uint32_t k = 0; done && k < from->indices.count; k += 3) {
            clv_vec3 corners[3];
            for (uint32_t j = 0; j < 3; j++) {
                uint32_t index = moving->indices.items[from->indices.first + k + j];
                corners[j] = made->poses.vertices.items[index].at.position;
            }
            done = add_part(made, part, from->slot + i, (winding){corners, 3});
        }
    }
    return done;
}

static bool add_fragments(view_parts *made, const slot_finder *finder, clv_indices order,
                          const insertion *moving)
{
    bool done = true;
    for (size_t i = 0, moved = 0; done && i < order.count; i++) {
        uint32_t rank = finder->ranks[order.items[i]];
        while (moved < moving->parts.count && moving->parts.items[moved].slot <= rank) {
            moved++;
        }
        const fragment *from = &finder->tree->fragments.items[order.items[i]];
        done = add_part(made, (view_part){.kind = FROM_POLYGON, .whole = from->polygon},
                        rank + moved, tree_fragment_winding(finder->tree, from));
    }
    return done;
}

uint16_t terrain_triangle_tile(const terrain *ground, const terrain_triangle *triangle)
{
    grid_point at = terrain_grid_point(ground, polygon_centre((winding){triangle->corners, 3}));
    return terrain_tile(ground, (uint32_t)clamp(at.row, 0, ground->rows - 1),
                        (uint32_t)clamp(at.column, 0, ground->columns - 1), triangle->step);
}

static bool add_terrain_triangle(view_parts *made, slot_finder *finder,
                                 const terrain_triangle *triangle)
{
    if (terrain_triangle_tile(&made->scene->source->terrains.items[triangle->terrain], triangle) ==
        TILE_HOLE) {
        return true;
    }
    view_part part = {.kind = FROM_TERRAIN, .whole = (uint32_t)made->terrain_triangles.count};
    bool done = ARRAY_PUSH(made->terrain_triangles, *triangle) &&
                slot_finder_cut(finder, triangle->corners);
    for (size_t i = 0; done && i < finder->parts.count; i++) {
        slotted_part cut = finder->parts.items[i];
        done = add_part(made, part, cut.slot,
                        (winding){finder->points.items + cut.first_point, cut.point_count});
    }
    return done;
}

static bool add_patch(view_parts *made, slot_finder *finder, const terrain_patch *patch)
{
    const terrain *ground = &made->scene->source->terrains.items[patch->terrain];
    float heights[PATCH_NODES];
    uint32_t corners[PATCH_CORNERS];
    terrain_patch_heights(ground, patch, heights);
    size_t count = terrain_patch_triangles(ground, patch, heights, &made->view, corners);
    bool done = true;
    for (size_t i = 0; done && i < count; i += 3) {
        terrain_triangle triangle = {.terrain = patch->terrain, .step = patch->step};
        for (size_t k = 0; k < 3; k++) {
            uint32_t at = corners[i + k], across = patch->columns + 1;
            triangle.corners[k] =
                terrain_point(ground, patch_row(ground, patch, at / across),
                              patch_column(ground, patch, at % across), heights[at]);
        }
        done = add_terrain_triangle(made, finder, &triangle);
    }
    return done;
}

static bool add_terrain(view_parts *made, slot_finder *finder, const frame_settings *frame)
{
    double largest_quad = LARGEST_QUAD_PIXELS * 2 * camera_half_height(&frame->camera) *
                          camera_stretch(&frame->camera) /
                          lesser(frame->height, MOST_DETAILED_HEIGHT);
    patch_array patches = {0};
    bool done = terrain_select_patches(
        made->scene->source, &(terrain_view){.view = made->view, .largest_quad = largest_quad},
        &patches);
    for (size_t i = 0; done && i < patches.count; i++) {
        done = add_patch(made, finder, &patches.items[i]);
    }
    ARRAY_FREE(patches);
    return done;
}

static int by_place(const void *a, const void *b)
{
    const view_part *first = a, *second = b;
    return first->place != second->place
               ? (first->place > second->place) - (first->place < second->place)
               : (first->first_point > second->first_point) -
                     (first->first_point < second->first_point);
}

bool view_parts_find(view_parts *made, const clv_tree *tree, const frame_settings *frame,
                     clv_error *error)
{
    const clv_camera *camera = &frame->camera;
    *made = (view_parts){
        .scene = tree->scene,
        .view = {camera->orthographic ? vec3_sub(camera->eye, camera->target) : camera->eye,
                 camera->orthographic, made->sides, COUNT_OF(made->sides)}};
    camera_frustum(camera, frame->width, frame->height, made->sides);
    camera_axes axes = camera_axes_of(camera);
    slot_finder finder = {0};
    insertion moving = insertion_empty(tree->scene->heap);
    bool has_terrain = scene_has_terrain(tree->scene);
    bool done = pose_set_create(&made->poses, tree->scene, error) &&
                ((pose_set_update(&made->poses, frame->time,
                                  &(billboard_facing){made->view, axes.right, axes.up}) &&
                  slot_finder_create(&finder, tree)) ||
                 FAIL_MEMORY(error));
    if (done) {
        clv_indices order = slot_finder_begin(&finder, &made->view, HOLDS_ANY);
        pose_filter filter = {&made->view, HOLDS_ANY, frame->xray || frame->inspection.shows_backs,
                              NULL};
        done = insertion_fill(&moving, &made->poses, &finder, &filter, has_terrain, error) &&
               ((add_fragments(made, &finder, order, &moving) && add_moving(made, &moving) &&
                 (!has_terrain || add_terrain(made, &finder, frame))) ||
                FAIL_MEMORY(error));
    }
    if (done && made->parts.count > 0) {
        qsort(made->parts.items, made->parts.count, sizeof(view_part), by_place);
    }
    insertion_free(&moving);
    slot_finder_free(&finder);
    return done;
}

void view_parts_free(view_parts *made)
{
    pose_set_free(&made->poses);
    ARRAY_FREE(made->parts);
    ARRAY_FREE(made->points);
    ARRAY_FREE(made->terrain_triangles);
}
