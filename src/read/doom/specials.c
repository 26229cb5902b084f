// What lines and things do to sectors before play begins: slopes, borrowed light and deep water.
#include "read/doom/map.h"

enum {
    HEXEN_PLANE_COPY = 118,
    HEXEN_PLANE_ALIGN = 181,
    HEXEN_FLOOR_LIGHT = 210,
    HEXEN_CEILING_LIGHT = 211,
    BOOM_FLOOR_LIGHT = 213,
    BOOM_CEILING_LIGHT = 261,
    FIRST_DOOM_ALIGN = 340,
    FLOOR_VERTEX_THING = 1504, // the next is the ceiling's
};

// Steeper than this, a flat is as good as upright.
#define STEEPEST_SLOPE 1e4

static void set_plane(plan_flat *flat, clv_plane plane)
{
    clv_vec3 normal = plane.normal;
    if (fabs(normal.z) * STEEPEST_SLOPE > hypot(normal.x, normal.y) &&
        fabs(normal.z) * STEEPEST_SLOPE * LIMIT_PLAN_NUMBER > fabs(plane.offset)) {
        flat->slope = (plan_point){-normal.x / normal.z, -normal.y / normal.z};
        flat->height = plane.offset / normal.z;
    }
}

static void slope_through(plan_flat *flat, clv_vec3 a, clv_vec3 b, clv_vec3 c)
{
    set_plane(flat, plane_through(a, vec3_cross(vec3_sub(b, a), vec3_sub(c, a))));
}

static bool faces(const plan_line *line, uint32_t sector)
{
    return line->sides[0].sector == sector || line->sides[1].sector == sector;
}

// The flat meets its neighbour's along the line, and keeps its height at its furthest corner.
static void align(const doom_map *map, floor_plan *plan, const plan_line *hinge, int side,
                  int which)
{
    uint32_t own = hinge->sides[side].sector, other = hinge->sides[!side].sector;
    if (own == NO_INDEX || other == NO_INDEX) {
        return;
    }
    plan_point run = plan_sub(hinge->ends[1], hinge->ends[0]), furthest = hinge->ends[0];
    double most = 0;
    for (size_t i = 0; i < 2 * plan->lines.count; i++) {
        const plan_line *line = &plan->lines.items[i / 2];
        plan_point offset = plan_sub(line->ends[i % 2], hinge->ends[0]);
        double distance = fabs(run.x * offset.y - run.y * offset.x);
        if (faces(line, own) && distance > most) {
            most = distance;
            furthest = line->ends[i % 2];
        }
    }
    double height = map->sectors.items[other].flats[which].height;
    slope_through(&plan->sectors.items[own].flats[which], plan_at(hinge->ends[0], height),
                  plan_at(hinge->ends[1], height),
                  plan_at(furthest, map->sectors.items[own].flats[which].height));
}

// Which side's flat a line slopes: 1 for the right, 2 for the left, or 0.
static int aligned_side(const doom_map *map, const map_line *line, int which)
{
    static const int doom_sides[][2] = {{1, 0}, {0, 1}, {1, 1}, {2, 0},
                                        {0, 2}, {2, 2}, {2, 1}, {1, 2}};
    if (map->has_hexen_specials) {
        return line->special == HEXEN_PLANE_ALIGN ? (int)line->arguments[which] & 3 : 0;
    }
    uint32_t kind = map_index(line->special - FIRST_DOOM_ALIGN, COUNT_OF(doom_sides));
    return kind == NO_INDEX ? 0 : doom_sides[kind][which];
}

static double corner_height(const doom_map *map, const map_vertex *corner, int which)
{
    for (size_t i = 0; map->has_hexen_specials && i < map->things.count; i++) {
        const map_thing *thing = &map->things.items[i];
        if (thing->type == FLOOR_VERTEX_THING + which && thing->x == corner->x &&
            thing->y == corner->y) {
            return thing->height;
        }
    }
    return corner->heights[which];
}

typedef struct triangle {
    size_t count;
    const map_vertex *corners[3];
} triangle;

// A sector of three lines takes the heights that its corners are given.
static bool slope_triangles(const doom_map *map, floor_plan *plan)
{
    triangle *shapes = ALLOCATE(triangle, plan->sectors.count);
    if (!shapes) {
        return false;
    }
    for (uint32_t side = 0; side < 2 * plan->lines.count; side++) {
        uint32_t sector = plan_side_of(plan, side)->sector;
        if (sector != NO_INDEX && shapes[sector].count++ < 3) {
            shapes[sector].corners[shapes[sector].count - 1] =
                &map->vertices.items[(size_t)map->lines.items[side / 2].vertices[side % 2]];
        }
    }
    for (size_t i = 0; i < 2 * plan->sectors.count; i++) {
        clv_vec3 points[3];
        bool is_given = false;
        for (size_t k = 0; k < 3 && shapes[i / 2].count == 3; k++) {
            const map_vertex *corner = shapes[i / 2].corners[k];
            double height = corner_height(map, corner, i % 2);
            is_given |= !isnan(height);
            points[k] =
                (clv_vec3){corner->x, corner->y,
                           isnan(height) ? map->sectors.items[i / 2].flats[i % 2].height : height};
        }
        if (is_given) {
            slope_through(&plan->sectors.items[i / 2].flats[i % 2], points[0], points[1],
                          points[2]);
        }
    }
    free(shapes);
    return true;
}

// The arguments are the tags of the sectors that the right's flats copy, and then the left's.
static void copy_planes(const doom_map *map, floor_plan *plan, size_t line)
{
    for (size_t k = 0; k < 4; k++) {
        uint32_t own = plan->lines.items[line].sides[k / 2].sector;
        double tag = map->lines.items[line].arguments[k];
        size_t source = 0;
        while (source < map->sectors.count && map->sectors.items[source].id != tag) {
            source++;
        }
        if (tag != 0 && own != NO_INDEX && source < map->sectors.count) {
            plan_flat *flat = &plan->sectors.items[own].flats[k % 2];
            flat->height = plan->sectors.items[source].flats[k % 2].height;
            flat->slope = plan->sectors.items[source].flats[k % 2].slope;
        }
    }
}

bool map_slope_sectors(const doom_map *map, floor_plan *plan)
{
    for (size_t i = 0; i < 2 * plan->sectors.count; i++) {
        const double *given = map->sectors.items[i / 2].flats[i % 2].plane;
        set_plane(&plan->sectors.items[i / 2].flats[i % 2],
                  (clv_plane){{given[0], given[1], given[2]}, -given[3]});
    }
    for (size_t i = 0; i < 2 * plan->lines.count; i++) {
        int side = aligned_side(map, &map->lines.items[i / 2], i % 2);
        if (side == 1 || side == 2) {
            align(map, plan, &plan->lines.items[i / 2], side - 1, i % 2);
        }
    }
    bool done = slope_triangles(map, plan);
    for (size_t i = 0; map->has_hexen_specials && i < plan->lines.count; i++) {
        if (map->lines.items[i].special == HEXEN_PLANE_COPY) {
            copy_planes(map, plan, i);
        }
    }
    return done;
}

void map_transfer_lights(const doom_map *map, floor_plan *plan)
{
    static const double specials[2][2] = {{BOOM_FLOOR_LIGHT, BOOM_CEILING_LIGHT},
                                          {HEXEN_FLOOR_LIGHT, HEXEN_CEILING_LIGHT}};
    for (size_t i = 0; i < 2 * plan->lines.count; i++) {
        const map_line *line = &map->lines.items[i / 2];
        if (line->special != specials[map->has_hexen_specials][i % 2] || line->arguments[0] == 0) {
            continue;
        }
        uint32_t source = plan->lines.items[i / 2].sides[0].sector;
        for (size_t k = 0; source != NO_INDEX && k < plan->sectors.count; k++) {
            if (map->sectors.items[k].id == line->arguments[0]) {
                plan->sectors.items[k].flats[i % 2].light = plan->sectors.items[source].light;
            }
        }
    }
}

// The flats are drawn at the model's heights, and the model's flats are what lies beyond them.
static void flood(plan_sector *sector, plan_sector model, const clv_scene *scene)
{
    for (int which = FLOOR; which <= CEILING && !plan_is_sloped(sector->flats); which++) {
        plan_flat *flat = &sector->flats[which];
        double height = model.flats[which].height;
        if (height > sector->flats[FLOOR].height && height < sector->flats[CEILING].height &&
            !sector->has_lid[which] && !scene->materials.items[flat->paint.material].sky) {
            sector->has_lid[which] = true;
            sector->lids[which] = *flat;
            sector->lids[which].height = height;
            flat->paint = model.flats[which].paint;
        }
    }
}

void map_flood_sectors(const doom_map *map, clv_scene *scene)
{
    floor_plan *plan = scene->plan;
    for (size_t i = 0; i < plan->lines.count; i++) {
        const map_line *line = &map->lines.items[i];
        uint32_t model = plan->lines.items[i].sides[0].sector;
        bool floods = map_is_deep_water(map, line) && line->arguments[0] != 0 && model != NO_INDEX;
        for (size_t k = 0; floods && k < plan->sectors.count; k++) {
            if (map->sectors.items[k].id == line->arguments[0]) {
                flood(&plan->sectors.items[k], plan->sectors.items[model], scene);
            }
        }
    }
}
