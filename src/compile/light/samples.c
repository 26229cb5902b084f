// Placing a patch's samples.
//
// A sample that lies beyond its polygon stays where it is if it can be seen from the polygon, so
// that faces in one plane agree along their seam. Otherwise it is in or behind a wall, and moves
// onto the polygon. One that is buried in a solid which stands on the polygon takes the place of a
// neighbour that is not. So no sample is black, or lit, for being where no eye can be.
#include "compile/light/baker.h"

enum {
    MARGINED_SIDE = PATCH_SIDE + 2,
    TILE_ROWS = 4,
    OCCLUSION_RAYS = 32,
};

#define USUAL_DIRT_ANGLE 88.0

// A sample keeps at most this share of a polygon's width from its edges.
#define MOST_INSET 0.4

static clv_vec3 chart_point(const light_chart *chart, clv_vec3 point)
{
    return (clv_vec3){vec3_dot(chart->rows[0].axis, point) + chart->rows[0].offset,
                      vec3_dot(chart->rows[1].axis, point) + chart->rows[1].offset, 0};
}

// Claims the samples that a polygon's pixels read, unless another polygon is nearer to them.
static void claim_samples(const light_chart *chart, winding flat, uint32_t face, uint32_t *owners,
                          float *gaps)
{
    clv_box span = box_of_points(flat.points, flat.count);
    double turn = polygon_area_vector(flat).z < 0 ? -1 : 1;
    uint32_t from[2], to[2];
    for (int k = 0; k < 2; k++) {
        from[k] = (uint32_t)clamp(floor(vec3_along(span.min, k)), 0, chart->size[k] - 1);
        to[k] = (uint32_t)clamp(ceil(vec3_along(span.max, k)), 0, chart->size[k] - 1);
    }
    for (uint32_t y = from[1]; y <= to[1]; y++) {
        for (uint32_t x = from[0]; x <= to[0]; x++) {
            double gap = greater(greater(span.min.x - x, x - span.max.x),
                                 greater(span.min.y - y, y - span.max.y));
            for (size_t i = 0; i < flat.count; i++) {
                clv_vec3 start = flat.points[i],
                         edge = vec3_sub(flat.points[ring_next(i, flat.count)], start);
                double size = fabs(edge.x) + fabs(edge.y),
                       out = turn * (edge.y * (x - start.x) - edge.x * (y - start.y));
                gap = out > gap * size && size > 0 ? out / size : gap;
            }
            size_t at = (size_t)y * chart->size[0] + x;
            if (gap < (owners[at] == NO_INDEX ? 1 : gaps[at])) {
                owners[at] = face;
                gaps[at] = (float)gap;
            }
        }
    }
}

bool samples_find_owners(baker *oven, uint32_t chart_index)
{
    const bake_input *input = oven->input;
    const light_chart *chart = &input->charts.items[chart_index];
    size_t count = (size_t)chart->size[0] * chart->size[1];
    uint32_t *owners = memset(oven->owners.items + oven->first_owners.items[chart_index], 0xff,
                              count * sizeof *owners);
    float *gaps = HEAP_NEW(oven->heap, float, count);
    point_array flat = {.heap = oven->heap};
    bool done = gaps != NULL;
    for (uint32_t i = 0; done && i < chart->member_count; i++) {
        uint32_t face = input->members.items[chart->first_member + i];
        done = mesh_polygon_points(&input->mesh, face, &flat);
        for (size_t k = 0; done && k < flat.count; k++) {
            flat.items[k] = chart_point(chart, flat.items[k]);
        }
        if (done) {
            claim_samples(chart, winding_of(flat), face, owners, gaps);
        }
    }
    heap_free(oven->heap, gaps);
    ARRAY_FREE(flat);
    return done;
}

// The polygon that samples are being placed on.
typedef struct sampled_face {
    uint32_t index;
    const vertex *corners;
    winding shape;
    const clv_vec3 *inward; // for each edge
    clv_vec3 normal, origin, steps[2];
    double inset;
    bool is_smooth;
} sampled_face;

static bool take_face(const baker *oven, const light_chart *chart, uint32_t index,
                      point_array *points, sampled_face *on)
{
    const polygon_mesh *mesh = &oven->input->mesh;
    size_t count = mesh->polygons.items[index].corner_count;
    if (!ARRAY_RESERVE(*points, 2 * count) || !mesh_polygon_points(mesh, index, points)) {
        return false;
    }
    *on = (sampled_face){index, mesh_corner(mesh, &mesh->polygons.items[index], 0),
                         winding_of(*points), points->items + count,
                         .normal = polygon_plane(winding_of(*points)).normal};
    for (size_t i = 0; i < count; i++) {
        points->items[count + i] = vec3_normalize(
            vec3_cross(on->normal, vec3_sub(points->items[ring_next(i, count)], points->items[i])));
        on->is_smooth |= !vec3_is_zero(vec3_from_floats(on->corners[i].normal));
    }
    double volume = vec3_dot(chart->rows[0].axis, vec3_cross(chart->rows[1].axis, on->normal));
    volume = volume != 0 ? volume : HUGE_VAL;
    on->steps[0] = vec3_scale(vec3_cross(chart->rows[1].axis, on->normal), 1 / volume);
    on->steps[1] = vec3_scale(vec3_cross(on->normal, chart->rows[0].axis), 1 / volume);
    clv_vec3 first = chart_point(chart, *points->items);
    on->origin = vec3_add_scaled(vec3_add_scaled(*points->items, on->steps[0], -first.x),
                                 on->steps[1], -first.y);
    on->inset = lesser(oven->lift * oven->radius, MOST_INSET * polygon_width(on->shape));
    return true;
}

static double depth_within(const sampled_face *on, clv_vec3 point)
{
    double least = HUGE_VAL;
    for (size_t i = 0; i < on->shape.count; i++) {
        least = lesser(least, vec3_dot(on->inward[i], vec3_sub(point, on->shape.points[i])));
    }
    return least;
}

// The nearest point of the polygon that is clear of its edges.
static clv_vec3 anchor_of(const sampled_face *on, clv_vec3 point, double depth)
{
    clv_vec3 nearest = point;
    double least = HUGE_VAL;
    for (size_t i = 0; depth < 0 && i < on->shape.count; i++) {
        clv_vec3 start = on->shape.points[i],
                 edge = vec3_sub(on->shape.points[ring_next(i, on->shape.count)], start);
        clv_vec3 foot = vec3_add_scaled(
            start, edge,
            clamp(vec3_dot(vec3_sub(point, start), edge) / vec3_dot(edge, edge), 0, 1));
        double square = vec3_dot(vec3_sub(foot, point), vec3_sub(foot, point));
        nearest = square < least ? foot : nearest;
        least = lesser(square, least);
    }
    clv_vec3 pushed = nearest;
    for (size_t i = 0; i < on->shape.count; i++) {
        double short_by =
            on->inset - vec3_dot(on->inward[i], vec3_sub(pushed, on->shape.points[i]));
        pushed = vec3_add_scaled(pushed, on->inward[i], greater(short_by, 0));
    }
    if (depth_within(on, pushed) > on->inset / 4) {
        return pushed;
    }
    // In a sharp corner, each edge pushes it through the other.
    clv_vec3 centre = polygon_centre(on->shape);
    return vec3_lerp(nearest, centre, clamp(on->inset / (4 * depth_within(on, centre)), 0, 1));
}

// By mean value coordinates, which allow for corners along an edge.
static clv_vec3 normal_at(const sampled_face *on, clv_vec3 point)
{
    clv_vec3 sum = {0, 0, 0};
    for (size_t i = 0; on->is_smooth && i < on->shape.count; i++) {
        size_t next = ring_next(i, on->shape.count);
        clv_vec3 a = vec3_sub(on->shape.points[i], point),
                 b = vec3_sub(on->shape.points[next], point);
        double to_a = vec3_length(a), to_b = vec3_length(b);
        double tangent = vec3_length(vec3_cross(a, b)) / (to_a * to_b + vec3_dot(a, b));
        sum = vec3_add_scaled(
            vec3_add_scaled(sum, vec3_from_floats(on->corners[i].normal), tangent / to_a),
            vec3_from_floats(on->corners[next].normal), tangent / to_b);
    }
    return vec3_dot(sum, on->normal) > 0 && isfinite(vec3_length(sum)) ? vec3_normalize(sum)
                                                                       : on->normal;
}

typedef enum sample_state {
    SAMPLE_UNUSED,
    SAMPLE_OPEN,
    SAMPLE_BURIED,
} sample_state;

typedef struct placed_sample {
    float at[3], target[3], normal[3];
    sample_state state;
} placed_sample;

// A patch's samples, and those of the chart that are next to them.
typedef struct placed_grid {
    placed_sample all[MARGINED_SIDE * MARGINED_SIDE];
    uint32_t corner[2], size[2];
    uint16_t order[MARGINED_SIDE * MARGINED_SIDE]; // those in use, so that each run is compact
    uint32_t count;
} placed_grid;

static placed_sample place_one(const baker *oven, const sampled_face *on, bool is_back, uint32_t x,
                               uint32_t y)
{
    clv_vec3 point = vec3_add_scaled(vec3_add_scaled(on->origin, on->steps[0], x), on->steps[1], y);
    double depth = depth_within(on, point), way = is_back ? -1 : 1;
    clv_vec3 anchor = depth < on->inset ? anchor_of(on, point, depth) : point;
    placed_sample made = {.state = SAMPLE_OPEN};
    vec3_to_floats(vec3_add_scaled(in_radii(oven, anchor), on->normal, way * oven->lift), made.at);
    vec3_to_floats(vec3_add_scaled(in_radii(oven, point), on->normal, way * oven->lift),
                   made.target);
    vec3_to_floats(vec3_scale(normal_at(on, anchor), way), made.normal);
    return made;
}

static bool fill_grid(const baker *oven, const light_patch *patch, point_array *points,
                      placed_grid *grid)
{
    const light_chart *chart = &oven->input->charts.items[patch->shown.chart];
    const uint32_t *owners = oven->owners.items + oven->first_owners.items[patch->shown.chart];
    for (int k = 0; k < 2; k++) {
        uint32_t end = patch->shown.corner[k] + patch->shown.size[k];
        grid->corner[k] = patch->shown.corner[k] - (patch->shown.corner[k] > 0);
        grid->size[k] = end + (end < chart->size[k]) - grid->corner[k];
    }
    grid->count = 0;
    sampled_face on = {.index = NO_INDEX};
    for (uint32_t top = 0; top < grid->size[1]; top += TILE_ROWS) {
        for (uint32_t i = 0; i < grid->size[0] * TILE_ROWS; i++) {
            // Strips run to and fro, so that a run stays compact where it turns.
            uint32_t x = top / TILE_ROWS % 2 ? grid->size[0] - 1 - i / TILE_ROWS : i / TILE_ROWS,
                     y = top + i % TILE_ROWS;
            if (y >= grid->size[1]) {
                continue;
            }
            uint32_t place = y * grid->size[0] + x;
            uint32_t owner =
                owners[(size_t)(grid->corner[1] + y) * chart->size[0] + grid->corner[0] + x];
            grid->all[place].state = SAMPLE_UNUSED;
            if (owner != NO_INDEX) {
                if (owner != on.index && !take_face(oven, chart, owner, points, &on)) {
                    return false;
                }
                grid->all[place] =
                    place_one(oven, &on, chart->is_back, grid->corner[0] + x, grid->corner[1] + y);
                grid->order[grid->count++] = (uint16_t)place;
            }
        }
    }
    return true;
}

// The ray runs a little past its target, so that a sample on a wall's very plane is stopped too.
static void move_to_targets(const baker *oven, placed_sample *const *run, size_t count,
                            ray_packet *rays)
{
    memset(rays->until, 0, sizeof rays->until);
    for (size_t i = 0; i < count; i++) {
        clv_vec3 way = vec3_sub(vec3_from_floats(run[i]->target), vec3_from_floats(run[i]->at));
        lane_set(rays->from, i, vec3_from_floats(run[i]->at));
        lane_set(rays->run, i, vec3_add_scaled(way, vec3_normalize(way), oven->lift / 2));
        rays->until[i] = !vec3_is_zero(way);
    }
    rays_measure(rays);
    rays_find_shadows(&oven->solids, rays, &(uint32_t){NO_INDEX});
    for (size_t i = 0; i < count; i++) {
        if (rays->until[i] > 0) {
            memcpy(run[i]->at, run[i]->target, sizeof run[i]->at);
        }
    }
}

// A sample is buried if it sees the back of a solid's face both straight out and at a slant.
static void find_buried(const baker *oven, placed_sample *const *run, size_t count,
                        ray_packet *rays)
{
    unsigned buried = (1U << count) - 1;
    for (uint32_t turn = 0; buried && turn < 2; turn++) {
        memset(rays->until, 0, sizeof rays->until);
        for (size_t i = 0; i < count; i++) {
            clv_vec3 normal = vec3_from_floats(run[i]->normal);
            lane_set(rays->from, i, vec3_from_floats(run[i]->at));
            lane_set(rays->run, i, vec3_scale(turn ? slanted_ray(normal) : normal, LONGEST_RAY));
            rays->until[i] = (float)(buried >> i & 1);
        }
        rays_measure(rays);
        rays_find_nearest(&oven->solids, rays);
        for (size_t i = 0; i < count; i++) {
            buried &= ~((unsigned)!hit_is_inside_solid(oven, rays, i) << i);
        }
    }
    for (size_t i = 0; i < count; i++) {
        run[i]->state = buried >> i & 1 ? SAMPLE_BURIED : SAMPLE_OPEN;
    }
}

static const placed_sample *stand_in_for(const placed_grid *grid, uint32_t x, uint32_t y)
{
    static const int steps[][2] = {{0, 0}, {1, 0},  {-1, 0}, {0, 1},  {0, -1},
                                   {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        uint32_t column = x + (uint32_t)steps[i][0], row = y + (uint32_t)steps[i][1];
        if (column < grid->size[0] && row < grid->size[1] &&
            grid->all[row * grid->size[0] + column].state == SAMPLE_OPEN) {
            return &grid->all[row * grid->size[0] + column];
        }
    }
    return &grid->all[y * grid->size[0] + x];
}

static void pack_samples(const placed_grid *grid, light_patch *patch, sample_packet *packets)
{
    const baked_patch *shown = &patch->shown;
    uint32_t count = 0;
    patch->box = float_box_empty();
    patch->is_flat = true;
    for (uint32_t i = 0; i < grid->count; i++) {
        uint32_t x = grid->order[i] % grid->size[0], y = grid->order[i] / grid->size[0];
        uint32_t column = grid->corner[0] + x - shown->corner[0],
                 row = grid->corner[1] + y - shown->corner[1];
        if (column >= shown->size[0] || row >= shown->size[1]) {
            continue;
        }
        const placed_sample *own = stand_in_for(grid, x, y);
        sample_packet *packet = &packets[count / PACKET_RAYS];
        size_t lane = count++ % PACKET_RAYS;
        if (lane == 0) {
            *packet = (sample_packet){.box = float_box_empty()};
        }
        for (size_t k = lane; k < (lane == 0 ? PACKET_RAYS : lane + 1); k++) {
            lane_set(packet->at, k, vec3_from_floats(own->at));
            lane_set(packet->normals, k, vec3_from_floats(own->normal));
        }
        packet->places[packet->count++] = (uint16_t)(row * shown->size[0] + column);
        float_box_add(&packet->box, own->at);
        float_box_add(&patch->box, own->at);
        patch->is_flat &=
            vec3_equal(LANE_VECTOR(packets->normals, 0), vec3_from_floats(own->normal));
    }
    patch->packet_count = (count + PACKET_RAYS - 1) / PACKET_RAYS;
}

bool samples_place(const baker *oven, light_patch *patch, bake_scratch *scratch)
{
    placed_grid grid;
    if (!fill_grid(oven, patch, &scratch->points, &grid)) {
        return false;
    }
    ray_packet rays = {.receiver = patch_face(oven, patch)->model};
    for (uint32_t first = 0; first < grid.count; first += PACKET_RAYS) {
        placed_sample *run[PACKET_RAYS];
        size_t count = grid.count - first < PACKET_RAYS ? grid.count - first : PACKET_RAYS;
        for (size_t i = 0; i < count; i++) {
            run[i] = &grid.all[grid.order[first + i]];
        }
        move_to_targets(oven, run, count, &rays);
        find_buried(oven, run, count, &rays);
    }
    pack_samples(&grid, patch, scratch->packets);
    patch->packets =
        heap_copy(oven->heap, scratch->packets, patch->packet_count * sizeof *patch->packets);
    return patch->packets != NULL;
}

// The occlusion is how far short of the depth the rays end, on average. They are even in their
// angle to the normal. The sky occludes nothing.
static void occlude_packet(const baker *oven, sample_packet *packet, const clv_vec3 *local,
                           ray_packet *rays)
{
    packet_light axes[2];
    for (size_t i = 0; i < PACKET_RAYS; i++) {
        clv_vec3 normal = LANE_VECTOR(packet->normals, i),
                 across = vec3_normalize(vec3_perpendicular(normal));
        lane_set(axes[0], i, across);
        lane_set(axes[1], i, vec3_cross(normal, across));
    }
    memcpy(rays->from, packet->at, sizeof rays->from);
    for (size_t k = 0; k < OCCLUSION_RAYS; k++) {
        float x = (float)local[k].x, y = (float)local[k].y, z = (float)local[k].z;
        for (int axis = 0; axis < 3; axis++) {
            for (size_t i = 0; i < PACKET_RAYS; i++) {
                rays->run[axis][i] =
                    x * axes[0][axis][i] + y * axes[1][axis][i] + z * packet->normals[axis][i];
            }
        }
        for (uint32_t i = 0; i < PACKET_RAYS; i++) {
            rays->until[i] = i < packet->count;
        }
        rays_measure(rays);
        rays_find_nearest(&oven->solids, rays);
        for (size_t i = 0; i < packet->count; i++) {
            bool is_open =
                rays->hits[i] == NO_INDEX || oven->solids.blockers.items[rays->hits[i]].is_sky;
            packet->occlusion[i] += is_open ? 0 : (1 - rays->until[i]) / OCCLUSION_RAYS;
        }
    }
}

void samples_find_occlusion(const baker *oven, light_patch *patch)
{
    double widest = radians(oven->plan->dirt_angle > 0 ? oven->plan->dirt_angle : USUAL_DIRT_ANGLE);
    clv_vec3 local[OCCLUSION_RAYS];
    for (uint32_t k = 0; k < OCCLUSION_RAYS; k++) {
        local[k] =
            vec3_scale(spiral_ray(vec3_axis(2), cos(widest * (k + 0.5) / OCCLUSION_RAYS), k),
                       lesser(oven->plan->basic.occlusion_depth / oven->radius, LONGEST_RAY));
    }
    ray_packet rays = {.receiver = patch_face(oven, patch)->model};
    for (uint32_t i = 0; i < patch->packet_count; i++) {
        occlude_packet(oven, &patch->packets[i], local, &rays);
    }
}
