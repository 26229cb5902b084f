// The ground near other geometry, as solid blocks. A block's top is the terrain's own triangles,
// and its sides run down to the bottom of the cells. It needs no floor, as no cell lies below it.
#include "base/hash.h"
#include "base/index_table.h"
#include "base/input_limits.h"
#include "compile/cells/boundaries.h"

typedef struct tile_place {
    uint32_t row, column;
} tile_place;

typedef struct tile_chooser {
    const terrain *ground;
    clv_box near;
    ARRAY(tile_place) tiles;
    index_table known;
    bool out_of_memory;
} tile_chooser;

static uint64_t hash_tile(tile_place tile)
{
    return hash_mix(0, (uint64_t)tile.row << 32 | tile.column);
}

static bool is_chosen(const tile_chooser *work, tile_place tile)
{
    index_search search = {.hash = hash_tile(tile)};
    for (uint32_t i; (i = index_table_next(&work->known, &search)) != NO_INDEX;) {
        const tile_place *old = &work->tiles.items[i];
        if (old->row == tile.row && old->column == tile.column) {
            return true;
        }
    }
    return false;
}

// Goes down to the tiles that are near and not yet chosen, until there are too many.
static bool find_tiles(void *context, terrain_block block, clv_box bounds)
{
    tile_chooser *work = context;
    tile_place tile = {block.row, block.column};
    if (work->out_of_memory || work->tiles.count > LIMIT_CELL_TILES ||
        !boxes_overlap(bounds, work->near)) {
        return false;
    }
    if (block.level == 0 && !terrain_is_hole(work->ground, tile.row, tile.column) &&
        !is_chosen(work, tile)) {
        work->out_of_memory = !ARRAY_PUSH(work->tiles, tile);
    }
    return true;
}

// Near is within a tile to any side, and from as far below as the box is wide. So the ground under
// a roof counts. The box gets all of its tiles, or none if they would pass the limit.
static bool choose_near(tile_chooser *work, clv_box box, size_t *refused)
{
    clv_vec3 half = box_half_size(box);
    work->near = box_grown(box, greater(work->ground->scale.x, work->ground->scale.y));
    work->near.min.z -= 2 * lesser(half.x, half.y);
    size_t first = work->tiles.count;
    terrain_walk(work->ground, (grid_point){0, 0}, find_tiles, work);
    if (work->tiles.count > LIMIT_CELL_TILES) {
        work->tiles.count = first;
        ++*refused;
    }
    bool done = !work->out_of_memory;
    for (size_t i = first; done && i < work->tiles.count; i++) {
        done = index_table_add(&work->known, hash_tile(work->tiles.items[i]), (uint32_t)i);
    }
    return done;
}

static bool choose_tiles(tile_chooser *work, const boundary_set *set, size_t *refused)
{
    const clv_source *source = set->cells->scene->source;
    bool done = true;
    for (size_t i = 0; done && i < set->bodies.count; i++) {
        done = choose_near(work, set->bodies.items[i], refused);
    }
    for (size_t i = 0; done && i < source->brushwork.brushes.count; i++) {
        const brush *solid = &source->brushwork.brushes.items[i];
        done = solid->model != WORLD_MODEL || solid->role >= BRUSH_ILLUSION ||
               choose_near(work, solid->bounds, refused);
    }
    return done;
}

static bool add_tile(boundary_set *set, const tile_chooser *work, tile_place tile)
{
    clv_vec3 triangles[2][3];
    terrain_tile_triangles(work->ground, tile.row, tile.column, triangles);
    boundary face = {.shell = set->shell_count,
                     .is_ground = true,
                     .polygon = NO_INDEX,
                     .weight = 1,
                     .stops = true};
    bool done = boundaries_add_winding(set, face, (winding){triangles[0], 3}) &&
                boundaries_add_winding(set, face, (winding){triangles[1], 3});

    // Counter-clockwise from the north-west node, as steps south and east to each node and to the
    // tile beyond the edge that leaves it.
    static const int nodes[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    static const int beyond[4][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    face.stops = false;
    for (int side = 0; done && side < 4; side++) {
        clv_vec3 wall[4];
        for (int end = 0; end < 2; end++) {
            uint32_t row = tile.row + (uint32_t)nodes[side + 1 - end][0];
            uint32_t column = tile.column + (uint32_t)nodes[side + 1 - end][1];
            wall[end] = wall[3 - end] =
                terrain_point(work->ground, row, column, terrain_height(work->ground, row, column));
            wall[3 - end].z = set->cells->bounds.min.z;
        }
        tile_place next = {tile.row + (uint32_t)beyond[side][0],
                           tile.column + (uint32_t)beyond[side][1]};
        done = is_chosen(work, next) || boundaries_add_winding(set, face, (winding){wall, 4});
    }
    return done;
}

bool boundaries_add_terrain(boundary_set *set)
{
    clv_cells *cells = set->cells;
    const clv_source *source = cells->scene->source;
    size_t refused = 0;
    bool done = true;
    for (size_t i = 0; done && i < source->terrains.count; i++) {
        tile_chooser work = {.ground = &source->terrains.items[i],
                             .tiles.heap = cells->heap,
                             .known.heap = cells->heap};
        done = choose_tiles(&work, set, &refused);
        for (size_t k = 0; done && k < work.tiles.count; k++) {
            done = add_tile(set, &work, work.tiles.items[k]);
        }
        set->has_terrain |= work.tiles.count > 0;
        set->shell_count++;
        ARRAY_FREE(work.tiles);
        index_table_free(&work.known);
    }
    if (refused > 0) {
        warnings_add(&cells->warnings, (warning){.code = WARNING_TOO_MANY},
                     "the terrain near %zu of the objects has no cells, as more than %u of its "
                     "tiles would need them",
                     refused, LIMIT_CELL_TILES);
    }
    return done;
}
