// Marching cubes (Lorensen and Cline). The table of cases is derived when first needed, by tracing
// the surface's loops round the sides of a voxel, so neighbouring voxels always agree.
#include "source/marching_cubes.h"

enum {
    EDGE_NUMBERS = 24,
    NO_EDGE = EDGE_NUMBERS,
};

// A vertex keeps this share of its edge from either end, so that no triangle collapses.
#define LEAST_SHARE 1e-3

static unsigned edge_between(unsigned a, unsigned b)
{
    return 3 * (a & b) + (a ^ b) / 2;
}

// A bit for each of the two sides of the cube that meet at the edge.
static unsigned sides_at(unsigned edge)
{
    unsigned sides = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        sides |= (unsigned)(axis != edge % 3) << (2 * axis + (edge / 3 >> axis & 1));
    }
    return sides;
}

// Going round a side, the surface cuts off each stretch of inside corners. That depends on the side
// alone, so the cube beyond it agrees, even where the inside corners are diagonal.
static void link_edges(unsigned inside, unsigned side, uint8_t next[EDGE_NUMBERS])
{
    clv_vec3 points[4];
    box_side((clv_box){{0, 0, 0}, {1, 1, 1}}, side, points);
    unsigned ring[4];
    for (size_t i = 0; i < 4; i++) {
        ring[i] = (unsigned)vec3_dot(points[i], (clv_vec3){1, 2, 4});
    }
    for (unsigned i = 0; i < 4; i++) {
        unsigned last = i;
        while (!(inside >> ring[i] & 1) && inside >> ring[(last + 1) % 4] & 1) {
            last++;
        }
        if (last > i) {
            next[edge_between(ring[i], ring[(i + 1) % 4])] =
                (uint8_t)edge_between(ring[last % 4], ring[(last + 1) % 4]);
        }
    }
}

// A diagonal that lay in a side of the cube could be the neighbour's too, and join four triangles.
static bool is_safe_hub(const uint8_t *loop, size_t count, size_t hub)
{
    for (size_t k = 2; k + 1 < count; k++) {
        if (sides_at(loop[hub]) & sides_at(loop[(hub + k) % count])) {
            return false;
        }
    }
    return true;
}

static struct cube_case derive_case(unsigned inside)
{
    uint8_t next[EDGE_NUMBERS];
    memset(next, NO_EDGE, sizeof next);
    for (unsigned side = 0; side < 6; side++) {
        link_edges(inside, side, next);
    }
    struct cube_case made = {0};
    for (unsigned start = 0; start < EDGE_NUMBERS; start++) {
        uint8_t loop[EDGE_NUMBERS];
        size_t count = 0, hub = 0;
        for (uint8_t edge = (uint8_t)start; next[edge] != NO_EDGE;) {
            loop[count++] = edge;
            edge = next[edge];
            next[loop[count - 1]] = NO_EDGE;
        }
        while (hub + 1 < count && !is_safe_hub(loop, count, hub)) {
            hub++;
        }
        for (size_t k = 2; k < count; k++) {
            made.edges[made.edge_count++] = loop[hub];
            made.edges[made.edge_count++] = loop[(hub + k - 1) % count];
            made.edges[made.edge_count++] = loop[(hub + k) % count];
        }
    }
    return made;
}

static size_t sample_index(const sample_grid *grid, const uint32_t at[3])
{
    return at[0] + grid->counts[0] * (at[1] + (size_t)grid->counts[1] * at[2]);
}

static clv_vec3 sample_point(const sample_grid *grid, const uint32_t at[3])
{
    return vec3_add_scaled(grid->origin, (clv_vec3){at[0], at[1], at[2]}, grid->step);
}

static clv_vec3 gradient_at(const volume *field, const uint32_t at[3])
{
    const float *value = field->values.items + sample_index(&field->grid, at);
    double slopes[3];
    for (size_t axis = 0, stride = 1; axis < 3; stride *= field->grid.counts[axis++]) {
        size_t back = at[axis] > 0, on = at[axis] + 1 < field->grid.counts[axis];
        slopes[axis] =
            ((double)value[on * stride] - *(value - back * stride)) / (double)(on + back);
    }
    return (clv_vec3){slopes[0], slopes[1], slopes[2]};
}

static vertex vertex_along(const volume *field, const uint32_t from[3], unsigned axis)
{
    const sample_grid *grid = &field->grid;
    uint32_t to[] = {from[0] + (axis == 0), from[1] + (axis == 1), from[2] + (axis == 2)};
    double start = field->values.items[sample_index(grid, from)];
    double end = field->values.items[sample_index(grid, to)];
    double share = clamp(start / (start - end), LEAST_SHARE, 1 - LEAST_SHARE);
    vertex made = vertex_at(vec3_lerp(sample_point(grid, from), sample_point(grid, to), share));
    clv_vec3 inward = vec3_lerp(gradient_at(field, from), gradient_at(field, to), share);
    inward = vec3_is_zero(inward) ? vec3_scale(vec3_axis((int)axis), end - start) : inward;
    vec3_to_floats(vec3_scale(vec3_normalize(inward), -1), made.normal);
    made.uv[0] = (float)made.position.x;
    made.uv[1] = (float)-made.position.z;
    return made;
}

static bool mesh_cube(cube_mesher *mesher, const volume *field, const uint32_t cube[3],
                      unsigned inside)
{
    const struct cube_case *found = &mesher->cases[inside];
    if (!ARRAY_RESERVE(mesher->triangles, mesher->triangles.count + found->edge_count) ||
        !ARRAY_RESERVE(mesher->vertices, mesher->vertices.count + found->edge_count)) {
        return false;
    }
    for (size_t i = 0; i < found->edge_count; i++) {
        unsigned corner = found->edges[i] / 3, axis = found->edges[i] % 3;
        uint32_t from[] = {cube[0] + (corner & 1), cube[1] + (corner >> 1 & 1),
                           cube[2] + corner / 4};
        size_t sample = sample_index(&field->grid, (uint32_t[]){from[0], from[1], from[2] % 2});
        uint32_t *known = &mesher->vertex_on_edge.items[3 * sample + axis];
        if (*known == NO_INDEX) {
            *known = (uint32_t)mesher->vertices.count++;
            mesher->vertices.items[*known] = vertex_along(field, from, axis);
        }
        mesher->triangles.items[mesher->triangles.count++] = *known;
    }
    return true;
}

static bool mesh_row(cube_mesher *mesher, const volume *field, uint32_t y, uint32_t z)
{
    const sample_grid *grid = &field->grid;
    const float *low = field->values.items + sample_index(grid, (uint32_t[]){0, y, z});
    const float *high = field->values.items + sample_index(grid, (uint32_t[]){0, y, z + 1});
    uint32_t width = grid->counts[0];
    for (uint32_t x = 0, inside = 0; x < width; x++) {
        // The corners at the greater x of one cube are those at the lesser of the next.
        inside = (inside >> 1 & 0x55) | (low[x] > 0 ? 2U : 0) | (low[x + width] > 0 ? 8U : 0) |
                 (high[x] > 0 ? 32U : 0) | (high[x + width] > 0 ? 128U : 0);
        if (x > 0 && mesher->cases[inside].edge_count > 0 &&
            !mesh_cube(mesher, field, (uint32_t[]){x - 1, y, z}, inside)) {
            return false;
        }
    }
    return true;
}

bool cube_mesher_run(cube_mesher *mesher, const volume *field)
{
    for (unsigned inside = 0; !mesher->has_cases && inside < COUNT_OF(mesher->cases); inside++) {
        mesher->cases[inside] = derive_case(inside);
    }
    mesher->has_cases = true;
    mesher->vertices.count = mesher->triangles.count = 0;
    const uint32_t *counts = field->grid.counts;
    size_t layer = 3 * (size_t)counts[0] * counts[1];
    bool done = ARRAY_RESIZE(mesher->vertex_on_edge, 2 * layer);
    for (uint32_t z = 0; done && z < counts[2]; z++) {
        memset(mesher->vertex_on_edge.items + z % 2 * layer, 0xFF, layer * sizeof(uint32_t));
        for (uint32_t y = 0; done && z > 0 && y + 1 < counts[1]; y++) {
            done = mesh_row(mesher, field, y, z - 1);
        }
    }
    return done;
}

void cube_mesher_free(cube_mesher *mesher)
{
    ARRAY_FREE(mesher->vertices);
    ARRAY_FREE(mesher->triangles);
    ARRAY_FREE(mesher->vertex_on_edge);
}

sample_grid grid_over(clv_box box, uint32_t voxels)
{
    clv_vec3 half = box_half_size(box);
    double longest = vec3_along(half, vec3_main_axis(half));
    // The grid is 1% larger than the box, so that its outermost samples lie outside.
    sample_grid grid = {.step = 2.02 * longest / voxels};
    for (int axis = 0; axis < 3; axis++) {
        grid.counts[axis] =
            (uint32_t)greater(ceil(vec3_along(half, axis) / longest * voxels), 2) + 1;
    }
    clv_vec3 steps = {grid.counts[0] - 1, grid.counts[1] - 1, grid.counts[2] - 1};
    grid.origin = vec3_add_scaled(box_centre(box), steps, -grid.step / 2);
    return grid;
}

static bool volume_resize(volume *field, sample_grid grid)
{
    field->grid = grid;
    return ARRAY_RESIZE(field->values, (size_t)grid.counts[0] * grid.counts[1] * grid.counts[2]);
}

bool volume_sample(volume *field, sample_grid grid, double (*depth)(const void *of, clv_vec3 point),
                   const void *of)
{
    if (!volume_resize(field, grid)) {
        return false;
    }
    float *value = field->values.items;
    for (uint32_t z = 0; z < grid.counts[2]; z++) {
        for (uint32_t y = 0; y < grid.counts[1]; y++) {
            for (uint32_t x = 0; x < grid.counts[0]; x++) {
                *value++ = (float)depth(of, sample_point(&grid, (uint32_t[]){x, y, z}));
            }
        }
    }
    return true;
}

// Works in steps of the grid and shares of the threshold, so that floats suffice.
static void add_ball(volume *field, clv_vec3 centre, float charge)
{
    const uint32_t *counts = field->grid.counts;
    const float least_square = 1e-6F; // keeps a sample at the ball's centre finite
    float *row = field->values.items;
    for (uint32_t z = 0; z < counts[2]; z++) {
        for (uint32_t y = 0; y < counts[1]; y++, row += counts[0]) {
            float aside =
                (float)((y - centre.y) * (y - centre.y) + (z - centre.z) * (z - centre.z));
            for (uint32_t x = 0; x < counts[0]; x++) {
                float along = (float)x - (float)centre.x;
                row[x] += charge / (along * along + aside + least_square);
            }
        }
    }
}

bool volume_of_metaballs(volume *field, const metaballs *blob, double time)
{
    if (!volume_resize(field, blob->grid)) {
        return false;
    }
    for (size_t i = 0; i < field->values.count; i++) {
        field->values.items[i] = -1;
    }
    double step = blob->grid.step;
    for (size_t i = 0; i < blob->count; i++) {
        const metaball *ball = &blob->balls[i];
        clv_vec3 centre = vec3_add(ball->centre, slide_offset(ball->move, time));
        add_ball(field, vec3_scale(vec3_sub(centre, blob->grid.origin), 1 / step),
                 (float)(ball->charge / (blob->threshold * step * step)));
    }
    return true;
}

void metaballs_fit_grid(metaballs *blob, uint32_t voxels)
{
    clv_box centres = box_empty();
    double charge = 0;
    for (const metaball *ball = blob->balls; ball < blob->balls + blob->count; ball++) {
        // A negative charge only takes away from what the others enclose.
        if (ball->charge > 0) {
            centres = box_with_point(box_with_point(centres, ball->centre),
                                     vec3_add(ball->centre, ball->move.by));
            charge += ball->charge;
        }
    }
    blob->grid = grid_over(box_grown(centres, sqrt(charge / blob->threshold)), voxels);
}

bool source_add_meshed(clv_source *source, const cube_mesher *mesher, const transform *place,
                       uint32_t material_index, clv_error *error)
{
    uint32_t first = (uint32_t)source->mesh.vertices.count;
    bool done =
        mesh_add_vertices(&source->mesh, mesher->vertices.items, mesher->vertices.count, error);
    for (size_t i = first; i < source->mesh.vertices.count; i++) {
        source->mesh.vertices.items[i] = vertex_moved(source->mesh.vertices.items[i], place);
    }
    size_t flip = transform_mirrors(place);
    for (size_t i = 0; done && i < mesher->triangles.count; i += 3) {
        const uint32_t *own = mesher->triangles.items + i;
        uint32_t corners[] = {first + own[0], first + own[1 + flip], first + own[2 - flip]};
        done = mesh_add_indexed_face(&source->mesh,
                                     (polygon){.corner_count = 3, .material = material_index},
                                     corners, error);
    }
    return done;
}
