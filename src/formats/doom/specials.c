// The specials that change sectors before play begins: slopes, light transfers and deep water.
#include "formats/doom/plan_builder.h"
#include "source/plan_ray.h"

enum {
    FAKES_FLOOR_ONLY = 2, // flags of TRANSFER_HEIGHTS
    IS_UNDER_WATER = 8,
    FAKES_NOTHING = 16,
    // The type after each of these does the same to the ceiling.
    FLOOR_VERTEX_THING = 1504,
    FLOOR_TO_LINES_THING = 9500,
    FLOOR_TILT_THING = 9502,
    FLOOR_COPY_THING = 9510,
};

// A floor or ceiling steeper than this counts as vertical, and its slope is ignored.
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

static bool faces(const linedef *line, uint32_t sector)
{
    return line->sides[0].sector == sector || line->sides[1].sector == sector;
}

// Plane_Align: slopes a floor or ceiling so that it meets its neighbour's along the linedef, and
// keeps its own height at the vertex furthest from that.
static void align(const doom_map *map, floor_plan *plan, const linedef *hinge, int side, int which)
{
    uint32_t own = hinge->sides[side].sector, other = hinge->sides[!side].sector;
    if (own == NO_INDEX || other == NO_INDEX) {
        return;
    }
    plan_point run = plan_sub(hinge->ends[1], hinge->ends[0]), furthest = hinge->ends[0];
    double most = 0;
    for (size_t i = 0; i < 2 * plan->lines.count; i++) {
        const linedef *line = &plan->lines.items[i / 2];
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

// A triangular sector slopes through the heights that its vertices are given.
static bool slope_triangles(const doom_map *map, floor_plan *plan)
{
    triangle *shapes = ALLOCATE(triangle, plan->sectors.count);
    if (!shapes) {
        return false;
    }
    for (uint32_t side = 0; side < 2 * plan->lines.count; side++) {
        uint32_t sector = plan_sidedef(plan, side)->sector;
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

// The flat on the thing's side of each linedef of its id is hinged there, and goes through the
// thing.
static void slope_to_lines(const plan_builder *work, const map_thing *thing, int which,
                           clv_vec3 point)
{
    FOR_EACH_TAGGED (work->line_tags, thing->arguments[0], at) {
        const linedef *line = &work->plan->lines.items[at->index];
        plan_point run = plan_sub(line->ends[1], line->ends[0]);
        plan_point offset = plan_sub((plan_point){point.x, point.y}, line->ends[0]);
        uint32_t sector = line->sides[run.x * offset.y > run.y * offset.x].sector;
        if (sector != NO_INDEX) {
            plan_flat *flat = &work->plan->sectors.items[sector].flats[which];
            slope_through(flat, plan_at(line->ends[0], plan_height(flat, line->ends[0])),
                          plan_at(line->ends[1], plan_height(flat, line->ends[1])), point);
        }
    }
}

// Copies the plane of the first sector that has the tag.
static void copy_plane(const plan_builder *work, uint32_t sector, int which, double tag)
{
    const tagged_item *model = tag == 0 ? NULL : tags_first(work->sector_tags, tag);
    if (model && sector != NO_INDEX) {
        plan_sector *sectors = work->plan->sectors.items;
        sectors[sector].flats[which].height = sectors[model->index].flats[which].height;
        sectors[sector].flats[which].slope = sectors[model->index].flats[which].slope;
    }
}

// A thing's height counts from the flat that it slopes. One that tilts the flat gives its normal:
// the thing's angle is the heading, and its argument the elevation.
static void slope_by_thing(const plan_builder *work, const map_thing *thing, uint32_t sector)
{
    int which = (int)thing->type % 2, kind = (int)thing->type - which;
    plan_flat *flat = &work->plan->sectors.items[sector].flats[which];
    plan_point spot = {thing->x, thing->y};
    clv_vec3 point = plan_at(spot, plan_height(flat, spot) + thing->height);
    if (kind == FLOOR_TO_LINES_THING) {
        slope_to_lines(work, thing, which, point);
    } else if (kind == FLOOR_TILT_THING) {
        double heading = radians(thing->degrees),
               elevation = radians(clamp(thing->arguments[0], 1, 179));
        set_plane(flat,
                  plane_through(point, (clv_vec3){cos(elevation) * cos(heading),
                                                  cos(elevation) * sin(heading), sin(elevation)}));
    } else {
        copy_plane(work, sector, which, thing->arguments[0]);
    }
}

// For the things of so many types from the first.
static void slope_by_things(const plan_builder *work, int first_type, size_t type_count)
{
    for (size_t i = 0; i < work->map->things.count; i++) {
        const map_thing *thing = &work->map->things.items[i];
        uint32_t sector = map_index(thing->type - first_type, type_count) == NO_INDEX
                              ? NO_INDEX
                              : plan_sector_by_ray(work->plan, (plan_point){thing->x, thing->y});
        if (sector != NO_INDEX) {
            slope_by_thing(work, thing, sector);
        }
    }
}

// Plane_Copy: the arguments are the tags of the sectors to copy from, for the right side's floor
// and ceiling and then for the left side's.
static void copy_planes(const plan_builder *work, const control_line *control)
{
    for (int k = 0; k < 4; k++) {
        copy_plane(work, work->plan->lines.items[control->line].sides[k / 2].sector, k % 2,
                   control->effect.arguments[k]);
    }
}

bool slope_sectors(plan_builder *work)
{
    const doom_map *map = work->map;
    floor_plan *plan = work->plan;
    for (size_t i = 0; i < 2 * plan->sectors.count; i++) {
        const double *given = map->sectors.items[i / 2].flats[i % 2].plane;
        set_plane(&plan->sectors.items[i / 2].flats[i % 2],
                  (clv_plane){{given[0], given[1], given[2]}, -given[3]});
    }
    FOR_EACH_CONTROL (work, control) {
        for (int which = FLOOR; control->effect.special == PLANE_ALIGN && which <= CEILING;
             which++) {
            // 1 slopes the right side's flat, and 2 the left side's.
            unsigned side = effect_bits(&control->effect, (size_t)which) & 3;
            if (side == 1 || side == 2) {
                align(map, plan, &plan->lines.items[control->line], (int)side - 1, which);
            }
        }
    }
    slope_by_things(work, FLOOR_TO_LINES_THING, 4);
    bool done = slope_triangles(map, plan);
    slope_by_things(work, FLOOR_COPY_THING, 2);
    FOR_EACH_CONTROL (work, control) {
        if (control->effect.special == PLANE_COPY) {
            copy_planes(work, control);
        }
    }
    return done;
}

void transfer_lights(plan_builder *work)
{
    plan_sector *sectors = work->plan->sectors.items;
    FOR_EACH_CONTROL (work, control) {
        uint32_t which = map_index(control->effect.special - TRANSFER_FLOOR_LIGHT, 2);
        if (which == NO_INDEX || control->effect.arguments[0] == 0 || control->sector == NO_INDEX) {
            continue;
        }
        FOR_EACH_TAGGED (work->sector_tags, control->effect.arguments[0], at) {
            sectors[at->index].flats[which].light = sectors[control->sector].light;
        }
    }
}

// Boom's deep water: the floor and ceiling are drawn at the heights of the control sector, `model`,
// as lids. The real ones beyond them take the control sector's textures.
static void add_lids(plan_sector *sector, plan_sector model, int last, const clv_source *source)
{
    for (int which = FLOOR; which <= last && !plan_is_sloped(sector->flats); which++) {
        plan_flat *flat = &sector->flats[which];
        double height = model.flats[which].height;
        if (height > sector->flats[FLOOR].height && height < sector->flats[CEILING].height &&
            !sector->has_lid[which] && !source->materials.items[flat->paint.material].sky) {
            sector->has_lid[which] = true;
            sector->lids[which] = *flat;
            sector->lids[which].height = height;
            flat->paint = model.flats[which].paint;
        }
    }
}

static void note_deep_water_omissions(plan_builder *work, const control_line *control)
{
    const map_sidedef *face = map_side_of(work->map, &work->map->lines.items[control->line], 0);
    bool has_colormap = false;
    for (int part = LOWER; part <= MIDDLE; part++) {
        const char *name = face->textures[part];
        has_colormap |= name && strcmp(name, "COLORMAP") != 0 &&
                        !picture_cache_has_texture(&work->materials->pictures, name);
    }
    if (has_colormap) {
        omissions_note(&work->map->omitted, OMIT_COLORMAPS, "line %u", control->line);
    }
    if (effect_bits(&control->effect, 1) & IS_UNDER_WATER) {
        omissions_note(&work->map->omitted, OMIT_WATER_ZONES, "line %u", control->line);
    }
}

void add_deep_water(plan_builder *work)
{
    plan_sector *sectors = work->plan->sectors.items;
    FOR_EACH_CONTROL (work, control) {
        const line_effect *effect = &control->effect;
        if (effect->special != TRANSFER_HEIGHTS || effect->arguments[0] == 0 ||
            control->sector == NO_INDEX || effect_bits(effect, 1) & FAKES_NOTHING) {
            continue;
        }
        note_deep_water_omissions(work, control);
        FOR_EACH_TAGGED (work->sector_tags, effect->arguments[0], at) {
            if (sectors[at->index].slab_count > 0) {
                omissions_note(&work->map->omitted, OMIT_FALSE_FLOORS, "sector %u", at->index);
            } else {
                add_lids(&sectors[at->index], sectors[control->sector],
                         effect_bits(effect, 1) & FAKES_FLOOR_ONLY ? FLOOR : CEILING, work->source);
            }
        }
    }
}
