#include "compile/light/charts.h"

#include "geometry/point_table.h"

// Across a sharper edge than about 30 degrees, the light is not to be blended.
#define LEAST_JOINED_COSINE 0.86

// A chart goes on while its polygons face along its axis by at least this. It is less than any
// polygon does along its own main axis, so that a curve is not left in scraps.
#define LEAST_FACING 0.45

// In texels: a polygon reads the samples within this distance, and two that read the same sample
// are parts of one sheet if their planes are no further apart there than the steepest slopes allow.
#define READING_REACH 1.5
#define SAME_SHEET_DEPTH 6.0

bool charts_add(bake_input *input, size_t first_member, int axis, double texel, bool has_back,
                double *samples, clv_error *error)
{
    light_chart made = {.first_member = (uint32_t)first_member,
                        .member_count = (uint32_t)(input->members.count - first_member)};
    clv_box bounds = box_empty();
    for (size_t i = first_member; i < input->members.count; i++) {
        const polygon *face = &input->mesh.polygons.items[input->members.items[i]];
        input->faces.items[input->members.items[i]].chart = (uint32_t)input->charts.count;
        for (size_t k = 0; k < face->corner_count; k++) {
            bounds = box_with_point(bounds, mesh_corner(&input->mesh, face, k)->position);
        }
    }
    double sizes[2];
    for (int k = 0; k < 2; k++) {
        int along = k == 0 ? axis == 0 : 2 - (axis == 2);
        double first = floor(vec3_along(bounds.min, along) / texel);
        made.rows[k] = (texture_axis){vec3_scale(vec3_axis(along), 1 / texel), -first};
        sizes[k] = ceil(vec3_along(bounds.max, along) / texel) - first + 1;
        made.size[k] = (uint32_t)lesser(sizes[k], UINT32_MAX);
    }
    *samples += (1 + has_back) * sizes[0] * sizes[1];
    // A long chart counts for enough that it fits within the side of an image.
    bool done =
        bake_check_size(input, greater(*samples, pow(greater(sizes[0], sizes[1]), 2) / 8), error);
    for (int side = 0; done && side <= has_back; side++) {
        made.is_back = side;
        done = ARRAY_PUSH(input->charts, made) || FAIL_MEMORY(error);
    }
    return done;
}

typedef struct chart_grower {
    bake_input *input;
    const bool *takes_light;
    point_array normals, points; // of the polygons, and of the corners
    index_array welded;          // for each corner, the first at its point
    index_table edges;           // to their polygons
    index_table covered; // from the samples of the chart in hand, to a polygon that reads each
    int axis;
    double way;
} chart_grower;

static uint64_t hash_edge(const chart_grower *work, const polygon *face, uint32_t k,
                          bool is_reversed)
{
    uint32_t ends[] = {work->welded.items[face->first_corner + k],
                       work->welded.items[face->first_corner + (k + 1) % face->corner_count]};
    return hash_mix(0, (uint64_t)ends[is_reversed] << 32 | ends[!is_reversed]);
}

static bool index_edges(chart_grower *work, size_t count)
{
    const polygon_mesh *mesh = &work->input->mesh;
    index_table known = {.heap = work->edges.heap};
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) {
        const polygon *face = &mesh->polygons.items[i];
        for (uint32_t k = 0, first; done && k < face->corner_count; k++) {
            done = ARRAY_PUSH(work->points, mesh_corner(mesh, face, k)->position) &&
                   points_find_or_add(&known, work->points.items, face->first_corner + k, &first) &&
                   ARRAY_PUSH(work->welded, first);
        }
        for (uint32_t k = 0; done && work->takes_light[i] && k < face->corner_count; k++) {
            done = index_table_add(&work->edges, hash_edge(work, face, k, false), i);
        }
    }
    index_table_free(&known);
    return done;
}

// Along the chart's axis, from a point to a polygon's plane.
static double depth_of(const chart_grower *work, uint32_t index, clv_vec3 point)
{
    clv_vec3 normal = work->normals.items[index],
             corner = work->points.items[work->input->mesh.polygons.items[index].first_corner];
    return vec3_dot(normal, vec3_sub(corner, point)) / vec3_along(normal, work->axis);
}

// Goes over the samples that a polygon reads. It either marks them, or finds whether no other sheet
// has any. False if one has, or when out of memory.
static bool visit_covered(chart_grower *work, uint32_t index, bool marks)
{
    const polygon *face = &work->input->mesh.polygons.items[index];
    winding shape = {work->points.items + face->first_corner, face->corner_count};
    double texel = work->input->texel;
    clv_box box = box_of_points(shape.points, shape.count);
    int across = (work->axis + 1) % 3, down = (work->axis + 2) % 3;
    clv_vec3 normal = work->normals.items[index], axis = vec3_axis(work->axis);
    double reach = READING_REACH * texel / fabs(vec3_dot(normal, axis));
    const double first[] = {floor(vec3_along(box.min, across) / texel),
                            floor(vec3_along(box.min, down) / texel)};
    bool goes_on = true;
    for (size_t y = 0; goes_on && (first[1] + (double)y - 1) * texel < vec3_along(box.max, down);
         y++) {
        for (size_t x = 0;
             goes_on && (first[0] + (double)x - 1) * texel < vec3_along(box.max, across); x++) {
            clv_vec3 point = vec3_with(vec3_with(axis, across, (first[0] + (double)x) * texel),
                                       down, (first[1] + (double)y) * texel);
            double depth = depth_of(work, index, point);
            if (!polygon_contains(shape, normal, vec3_add_scaled(point, axis, depth), reach)) {
                continue;
            }
            index_search search = {.hash = hash_point(0, point)};
            uint32_t reader = index_table_next(&work->covered, &search);
            goes_on = reader == NO_INDEX
                          ? !marks || index_table_add(&work->covered, search.hash, index)
                          : marks || fabs(depth_of(work, reader, point) - depth) <
                                         SAME_SHEET_DEPTH * texel;
        }
    }
    return goes_on;
}

static bool shows_back(const bake_input *input, uint32_t index)
{
    return material_shows_back(
        &input->source->materials.items[input->mesh.polygons.items[index].material]);
}

static bool may_join(const chart_grower *work, uint32_t own, uint32_t other)
{
    const bake_input *input = work->input;
    clv_vec3 normal = work->normals.items[other];
    return input->faces.items[other].chart == NO_INDEX &&
           shows_back(input, own) == shows_back(input, other) &&
           work->way * vec3_along(normal, work->axis) >= LEAST_FACING &&
           vec3_dot(normal, work->normals.items[own]) >= LEAST_JOINED_COSINE;
}

static bool grow_chart(chart_grower *work, size_t first)
{
    bake_input *input = work->input;
    index_table_free(&work->covered);
    bool done = true;
    for (size_t next = first; done && next < input->members.count; next++) {
        uint32_t own = input->members.items[next];
        const polygon *face = &input->mesh.polygons.items[own];
        for (uint32_t k = 0; done && k < face->corner_count; k++) {
            uint32_t other = index_table_next(
                &work->edges, &(index_search){.hash = hash_edge(work, face, k, true)});
            if (other == NO_INDEX || !may_join(work, own, other)) {
                continue;
            }
            // Most charts are one polygon, whose samples then need no marks.
            done = input->members.count > first + 1 || visit_covered(work, own, true);
            if (done && visit_covered(work, other, false)) {
                input->faces.items[other].chart = (uint32_t)input->charts.count;
                done = visit_covered(work, other, true) && ARRAY_PUSH(input->members, other);
            }
        }
    }
    return done;
}

bool charts_cover(bake_input *input, const bool *takes_light, size_t joined_count, double *samples,
                  clv_error *error)
{
    const clv_allocator *heap = input->source->heap;
    chart_grower work = {input,
                         takes_light,
                         {.heap = heap},
                         {.heap = heap},
                         .welded.heap = heap,
                         .edges.heap = heap,
                         .covered.heap = heap};
    size_t count = input->faces.count;
    bool done = (ARRAY_RESIZE(work.normals, count) && index_edges(&work, joined_count)) ||
                FAIL_MEMORY(error);
    double area = 0;
    for (size_t i = 0; done && i < count; i++) {
        const polygon *face = &input->mesh.polygons.items[i];
        clv_vec3 twice = face_normal(mesh_corner(&input->mesh, face, 0), face->corner_count);
        work.normals.items[i] = vec3_normalize(twice);
        area += takes_light[i] ? fabs(vec3_along(twice, vec3_main_axis(twice))) / 2 : 0;
    }
    done = done && bake_check_size(input, area / (input->texel * input->texel), error);
    for (uint32_t i = 0; done && i < count; i++) {
        if (takes_light[i] && input->faces.items[i].chart == NO_INDEX) {
            size_t first = input->members.count;
            work.axis = vec3_main_axis(work.normals.items[i]);
            work.way = copysign(1, vec3_along(work.normals.items[i], work.axis));
            input->faces.items[i].chart = (uint32_t)input->charts.count;
            done = ((ARRAY_PUSH(input->members, i) &&
                     (i >= joined_count || grow_chart(&work, first))) ||
                    FAIL_MEMORY(error)) &&
                   charts_add(input, first, work.axis, input->texel, shows_back(input, i), samples,
                              error);
        }
    }
    ARRAY_FREE(work.normals);
    ARRAY_FREE(work.points);
    ARRAY_FREE(work.welded);
    index_table_free(&work.edges);
    index_table_free(&work.covered);
    return done;
}
