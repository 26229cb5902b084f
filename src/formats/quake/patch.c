#include "formats/quake/patch.h"

#include "base/input_limits.h"

// How far, in Quake's units, the triangles may stray from the curve.
#define GREATEST_ERROR 1.5

// A triangle is degenerate, and is left out, if its area is at most this share of its radius
// squared. Snapping and collapsed control points make such triangles.
#define DEGENERATE_AREA 1e-9
enum {
    MOST_STEPS = 16
};

// One biquadratic Bezier patch of the grid, with its three by three control points.
typedef struct bezier {
    const vertex *at[3][3]; // by row, then column
} bezier;

// The number of steps that keeps a curve within GREATEST_ERROR. It is a power of two, so that a
// coarser division's points are among a finer one's.
static uint32_t steps_along(const vertex *a, const vertex *b, const vertex *c)
{
    double bulge =
        vec3_distance(vec3_scale(vec3_add(a->position, c->position), 0.5), b->position) / 2;
    uint32_t steps = 1;
    while (steps < MOST_STEPS && bulge > GREATEST_ERROR * steps * steps) {
        steps *= 2;
    }
    return steps;
}

// The ends are summed first, so that the result is the same from either of them.
static clv_vec3 blend(const clv_vec3 points[3], const double weights[3])
{
    return vec3_add(vec3_add(vec3_scale(points[0], weights[0]), vec3_scale(points[2], weights[2])),
                    vec3_scale(points[1], weights[1]));
}

static clv_vec3 blend_positions(const bezier *part, const double across[3], const double up[3])
{
    clv_vec3 rows[3];
    for (size_t r = 0; r < 3; r++) {
        const vertex *const *row = part->at[r];
        rows[r] = blend((clv_vec3[]){row[0]->position, row[1]->position, row[2]->position}, across);
    }
    return blend(rows, up);
}

static vertex vertex_on(const bezier *part, double u, double v, double facing)
{
    double across[] = {(1 - u) * (1 - u), 2 * u * (1 - u), u * u};
    double up[] = {(1 - v) * (1 - v), 2 * v * (1 - v), v * v};
    vertex made = {.position = blend_positions(part, across, up)};
    clv_vec3 normal = vec3_cross(blend_positions(part, (double[]){u - 1, 1 - 2 * u, u}, up),
                                 blend_positions(part, across, (double[]){v - 1, 1 - 2 * v, v}));
    vec3_to_floats(vec3_normalize(vec3_scale(normal, facing)), made.normal);
    float color[4] = {0};
    for (size_t i = 0; i < 9; i++) {
        const vertex *control = part->at[i / 3][i % 3];
        float weight = (float)(up[i / 3] * across[i % 3]);
        for (size_t k = 0; k < 2; k++) {
            made.uv[k] += weight * control->uv[k];
            made.lightmap_uv[k] += weight * control->lightmap_uv[k];
        }
        for (size_t k = 0; k < 4; k++) {
            color[k] += weight * (float)control->color[k];
        }
    }
    for (size_t k = 0; k < 4; k++) {
        made.color[k] = (uint8_t)lroundf(color[k]);
    }
    return made;
}

// Snaps a parameter to the nearest step of an edge's own division, so that a neighbour that is
// divided differently leaves no T-junction.
static double snapped(uint32_t step, uint32_t steps, uint32_t edge_steps)
{
    return round((double)step * edge_steps / steps) / edge_steps;
}

static bool add_triangle(clv_source *source, const patch *curved, uint32_t a, uint32_t b,
                         uint32_t c, clv_error *error)
{
    const vertex *all = source->mesh.vertices.items;
    clv_vec3 points[] = {all[a].position, all[b].position, all[c].position};
    double size = box_radius(box_of_points(points, 3));
    polygon face = {.corner_count = 3,
                    .material = curved->material,
                    .line = curved->line,
                    .collision = curved->collision};
    uint32_t corners[] = {a, curved->is_inside_out ? c : b, curved->is_inside_out ? b : c};
    return polygon_area((winding){points, 3}) <= DEGENERATE_AREA * size * size ||
           mesh_add_indexed_face(&source->mesh, face, corners, error);
}

static bool add_bezier(clv_source *source, const patch *curved, const bezier *part,
                       clv_error *error)
{
    uint32_t of_row[3], of_column[3], across = 1, up = 1;
    for (size_t i = 0; i < 3; i++) {
        of_row[i] = steps_along(part->at[i][0], part->at[i][1], part->at[i][2]);
        of_column[i] = steps_along(part->at[0][i], part->at[1][i], part->at[2][i]);
        across = of_row[i] > across ? of_row[i] : across;
        up = of_column[i] > up ? of_column[i] : up;
    }
    uint32_t first = (uint32_t)source->mesh.vertices.count, width = across + 1;
    bool done = true;
    for (uint32_t i = 0; done && i < width * (up + 1); i++) {
        uint32_t c = i % width, r = i / width;
        double u = snapped(c, across, r == 0 ? of_row[0] : r == up ? of_row[2] : across);
        double v = snapped(r, up, c == 0 ? of_column[0] : c == across ? of_column[2] : up);
        vertex made = vertex_on(part, u, v, curved->is_inside_out ? -1 : 1);
        done = mesh_add_vertices(&source->mesh, &made, 1, error);
    }
    for (uint32_t i = 0; done && i < across * up; i++) {
        uint32_t at = first + i / across * width + i % across;
        done = add_triangle(source, curved, at, at + 1, at + width, error) &&
               add_triangle(source, curved, at + 1, at + width + 1, at + width, error);
    }
    return done;
}

bool source_add_patch(clv_source *source, const patch *curved, clv_error *error)
{
    bool done = true;
    for (size_t r = 0; done && r + 2 < curved->rows && curved->columns > 2; r += 2) {
        for (size_t c = 0; done && c + 2 < curved->columns; c += 2) {
            bezier part;
            for (size_t i = 0; i < 9; i++) {
                part.at[i / 3][i % 3] =
                    &curved->controls[(r + i / 3) * curved->columns + c + i % 3];
            }
            done = source->mesh.corners.count <= LIMIT_QUAKE_CORNERS
                       ? add_bezier(source, curved, &part, error)
                       : FAIL(error, CLV_ERROR_LIMIT, "the faces have more than %u million corners",
                              LIMIT_QUAKE_CORNERS / 1000000);
        }
    }
    return done;
}
