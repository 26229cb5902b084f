// Selects terrain patches by descending the quadtree, and triangulates them back to front.
#include "view/terrain_lod.h"

#include "base/input_limits.h"
#include "geometry/box_partition.h"
#include "geometry/tolerance.h"
#include "view/clearance.h"

// The LOD makes each quad from half of this many pixels across to all of it, unless the quad is a
// single tile. A picture of more rows than this has larger quads in proportion, so that the number
// of triangles stays bounded.
#define LARGEST_QUAD_PIXELS 6.0
#define MOST_DETAILED_HEIGHT 2160.0

// A block is refined at least while the eye is within this many of its sides. Anything above the
// square root of 2 keeps neighbours within a level of each other.
#define LEAST_REACH 1.5

// An orthographic view is ordered as if its eye were this many tiles away, which is far off any
// grid.
#define DISTANT_EYE_TILES 1e12

typedef struct selection {
    const terrain *ground;
    uint32_t index;
    const terrain_view *seen;
    double clearance;
    patch_array *patches;
    bool out_of_memory;
} selection;

static grid_point viewer_on_grid(const terrain *ground, const clv_view *view)
{
    if (!view->parallel) {
        return terrain_grid_point(ground, view->eye);
    }
    grid_point along = {-view->eye.y / ground->scale.y, view->eye.x / ground->scale.x};
    double length = hypot(along.row, along.column),
           far_away = length > 0 ? DISTANT_EYE_TILES / length : 0;
    return (grid_point){along.row * far_away, along.column * far_away};
}

// Whether a block is replaced by its four children, because its quads would look too large.
static bool is_refined(const selection *lod, terrain_block block)
{
    if (block.level <= PATCH_LEVEL) {
        return false;
    }
    const terrain *ground = lod->ground;
    uint32_t side = 1U << block.level;
    double quad = greater(ground->scale.x, ground->scale.y) * side / PATCH_QUADS;
    if (lod->seen->view.parallel) {
        return quad > lod->seen->largest_quad;
    }
    // A distance that used the block's own heights could jump from one block to the next.
    grid_point eye = terrain_grid_point(ground, lod->seen->view.eye);
    double rows = eye.row - clamp(eye.row, block.row, block.row + side);
    double columns = eye.column - clamp(eye.column, block.column, block.column + side);
    double distance =
        greater(hypot(rows * ground->scale.y, columns * ground->scale.x), lod->clearance);
    return distance < quad * greater(1 / lod->seen->largest_quad, LEAST_REACH * PATCH_QUADS);
}

// Whether the patch that holds this tile is coarser than `level`. A row or column of -1 wraps round
// to a number that is off the grid.
static bool is_coarser_at(const selection *lod, unsigned level, uint32_t row, uint32_t column)
{
    uint32_t mask = UINT32_MAX << (level + 1);
    return row < lod->ground->rows && column < lod->ground->columns &&
           !is_refined(lod, (terrain_block){level + 1, row & mask, column & mask});
}

static terrain_patch patch_of(const selection *lod, terrain_block block, clv_box box)
{
    uint32_t side = 1U << block.level, step = side > PATCH_QUADS ? side / PATCH_QUADS : 1;
    return (terrain_patch){
        .terrain = lod->index,
        .block = block,
        .box = box,
        .step = step,
        .rows = (terrain_row_after(lod->ground, block.row, side) - block.row - 1) / step + 1,
        .columns =
            (terrain_column_after(lod->ground, block.column, side) - block.column - 1) / step + 1,
        .coarser_north = is_coarser_at(lod, block.level, block.row - 1, block.column),
        .coarser_south = is_coarser_at(lod, block.level, block.row + side, block.column),
        .coarser_west = is_coarser_at(lod, block.level, block.row, block.column - 1),
        .coarser_east = is_coarser_at(lod, block.level, block.row, block.column + side),
    };
}

static bool select_block(void *context, terrain_block block, clv_box box)
{
    selection *lod = context;
    const clv_view *view = &lod->seen->view;
    bool is_outside = false;
    for (size_t i = 0; i < view->frustum_plane_count; i++) {
        is_outside |= side_of_box(view->frustum[i], box, 0) == SIDE_BACK;
    }
    if (!is_outside && is_refined(lod, block)) {
        return true;
    }
    if (!is_outside || lod->seen->keeps_outside) {
        lod->out_of_memory |= !ARRAY_PUSH(*lod->patches, patch_of(lod, block, box));
    }
    return false;
}

// Appends one terrain's patches, front to back.
static bool select_from(const clv_source *source, uint32_t index, const terrain_view *seen,
                        patch_array *patches)
{
    const terrain *ground = &source->terrains.items[index];
    selection lod = {ground,  index,
                     seen,    seen->view.parallel ? 0 : terrain_clearance(ground, seen->view.eye),
                     patches, false};
    terrain_walk(ground, viewer_on_grid(ground, &seen->view), select_block, &lod);
    return !lod.out_of_memory;
}

bool terrain_select_patches(const clv_source *source, const terrain_view *seen,
                            patch_array *patches)
{
    clv_box boxes[LIMIT_TERRAINS];
    uint32_t order[LIMIT_TERRAINS];
    for (size_t i = 0; i < source->terrains.count; i++) {
        clv_box bounds = terrain_bounds(&source->terrains.items[i]);
        boxes[i] = box_partition_core(bounds, tolerance_for_bounds(bounds));
    }
    box_partition gaps;
    bool done = box_partition_build(&gaps, patches->heap, boxes, source->terrains.count);
    patches->count = 0;
    for (size_t i = done ? box_partition_order(&gaps, &seen->view, order) : 0; done && i-- > 0;) {
        done = select_from(source, order[i], seen, patches);
    }
    box_partition_free(&gaps);
    for (size_t i = 0; i < patches->count / 2; i++) {
        SWAP(terrain_patch, patches->items[i], patches->items[patches->count - 1 - i]);
    }
    return done;
}

// The first height found on rings of eight nodes, out to `reach`. NaN if there is none.
static float height_near(const terrain *ground, uint32_t row, uint32_t column, uint32_t reach)
{
    for (uint32_t radius = 1; radius <= reach; radius *= 2) {
        for (uint32_t i = 0; i < 9; i++) {
            uint32_t y = row + i / 3 * radius - radius, x = column + i % 3 * radius - radius;
            if (y <= ground->rows && x <= ground->columns && !isnan(terrain_height(ground, y, x))) {
                return terrain_height(ground, y, x);
            }
        }
    }
    return NAN;
}

void terrain_patch_heights(const terrain *ground, const terrain_patch *patch,
                           float heights[PATCH_NODES])
{
    height_range range = terrain_block_range(ground, patch->block);
    for (uint32_t y = 0; y <= patch->rows; y++) {
        for (uint32_t x = 0; x <= patch->columns; x++) {
            uint32_t row = patch_row(ground, patch, y), column = patch_column(ground, patch, x);
            float height = terrain_height(ground, row, column);
            height = isnan(height) ? height_near(ground, row, column, patch->step) : height;
            *heights++ = isnan(height) ? height : (float)clamp(height, range.low, range.high);
        }
    }
}

// Lists the quads of a row or column back to front: from each end towards the viewer's.
static void order_quads(uint32_t nearest, uint32_t count, uint32_t quads[PATCH_QUADS])
{
    for (uint32_t i = 0; i < count; i++) {
        quads[i] = i < nearest ? i : count - 1 - (i - nearest);
    }
}

// Returns a node's index in the patch. Along an edge with a coarser neighbour, an odd node is
// collapsed into the even one before it, which closes the crack.
static uint32_t node_of(const terrain_patch *patch, uint32_t y, uint32_t x)
{
    bool on_row = y == 0 ? patch->coarser_north : y == patch->rows && patch->coarser_south;
    bool on_column = x == 0 ? patch->coarser_west : x == patch->columns && patch->coarser_east;
    return (on_column && y < patch->rows ? y & ~1U : y) * (patch->columns + 1) +
           (on_row && x < patch->columns ? x & ~1U : x);
}

static uint32_t *add_triangle(uint32_t *end, const float *heights, uint32_t a, uint32_t b,
                              uint32_t c)
{
    if (a != b && b != c && c != a && !isnan(heights[a] + heights[b] + heights[c])) {
        *end++ = a;
        *end++ = b;
        *end++ = c;
    }
    return end;
}

patch_order terrain_patch_order(const terrain *ground, const terrain_patch *patch,
                                const clv_view *view)
{
    grid_point viewer = viewer_on_grid(ground, view);
    viewer = (grid_point){(viewer.row - patch->block.row) / patch->step,
                          (viewer.column - patch->block.column) / patch->step};
    return (patch_order){
        (int32_t)clamp(viewer.row, 0, patch->rows - 1),
        (int32_t)clamp(viewer.column, 0, patch->columns - 1),
        (int32_t)clamp(ceil(viewer.column - viewer.row), -PATCH_QUADS, PATCH_QUADS)};
}

size_t terrain_patch_triangles_in(const terrain *ground, const terrain_patch *patch,
                                  const float *heights, patch_order order,
                                  uint32_t corners[PATCH_CORNERS])
{
    uint32_t rows[PATCH_QUADS], columns[PATCH_QUADS], *end = corners;
    order_quads((uint32_t)order.row, patch->rows, rows);
    order_quads((uint32_t)order.column, patch->columns, columns);
    // A coarse quad is drawn whole, and the holes in it are left to the shader.
    bool skips_holes = patch->step == 1 && terrain_has_holes(ground);
    for (uint32_t i = 0; i < patch->rows; i++) {
        for (uint32_t k = 0; k < patch->columns; k++) {
            uint32_t y = rows[i], x = columns[k];
            if (skips_holes &&
                terrain_is_hole(ground, patch->block.row + y, patch->block.column + x)) {
                continue;
            }
            uint32_t nw = node_of(patch, y, x), ne = node_of(patch, y, x + 1);
            uint32_t sw = node_of(patch, y + 1, x), se = node_of(patch, y + 1, x + 1);
            bool from_north_east = (int32_t)x - (int32_t)y < order.diagonal;
            end = from_north_east ? add_triangle(end, heights, nw, sw, se) : end;
            end = add_triangle(end, heights, nw, se, ne);
            end = from_north_east ? end : add_triangle(end, heights, nw, sw, se);
        }
    }
    return (size_t)(end - corners);
}

size_t terrain_patch_triangles(const terrain *ground, const terrain_patch *patch,
                               const float *heights, const clv_view *view,
                               uint32_t corners[PATCH_CORNERS])
{
    return terrain_patch_triangles_in(ground, patch, heights,
                                      terrain_patch_order(ground, patch, view), corners);
}

bool terrain_patches_of_frame(const clv_source *source, const frame_settings *settings,
                              const clv_view *view, patch_array *patches)
{
    const clv_camera *camera = &settings->camera;
    clv_plane sides[FRAME_SIDES];
    terrain_view seen = {{view->eye, view->parallel, sides, frame_frustum(settings, sides)},
                         LARGEST_QUAD_PIXELS * 2 * camera_half_height(camera) *
                             camera_stretch(camera) /
                             lesser(settings->height, MOST_DETAILED_HEIGHT),
                         settings->no_cull};
    return terrain_select_patches(source, &seen, patches);
}
