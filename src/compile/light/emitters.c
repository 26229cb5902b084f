// From lamps to the points and directions that their light comes from.
#include "base/hash.h"
#include "base/input_limits.h"
#include "base/sort.h"
#include "compile/light/baker.h"
#include "geometry/point_table.h"

// Less light than this from one emitter is left out. It is a twentieth of a stored step.
#define FAINTEST_LIGHT 4e-4

enum {
    SKY_RAYS = 64,
    SUN_RAYS = 32,
    POINT_COPIES = 16,
    FAST_DIVISOR = 8, // of all those
    // A surface that shines is divided into squares of so many texels, but into about this many at
    // least and at most.
    AREA_TEXELS = 8,
    FEWEST_AREAS = 32,
    MOST_AREAS = 1024,
    WALL_RAYS = 14,
};

// A grid line this near to a polygon's side, as a share of the spacing, does not cut it.
#define NARROWEST_PIECE (1.0 / 16)

typedef struct emitter_maker {
    baker *oven;
    bool is_fast;
    const lamp *given;
    double spacing, least_area, carried_area;
    ARRAY(point_array) pieces;
    bool is_full;
} emitter_maker;

static double reach_of(const lamp *own, bool is_area)
{
    clv_vec3 color = vec3_abs(own->basic.color);
    double times = vec3_along(color, vec3_main_axis(color)) / FAINTEST_LIGHT,
           range = own->basic.range;
    clv_falloff falloff = is_area ? CLV_FALLOFF_SQUARE : own->basic.falloff;
    return own->basic.kind == CLV_LAMP_SUN || own->is_floor || falloff == CLV_FALLOFF_NONE
               ? HUGE_VAL
           : falloff == CLV_FALLOFF_LINEAR  ? range
           : falloff == CLV_FALLOFF_INVERSE ? range * times
                                            : range * sqrt(times);
}

static uint64_t hash_lamp(const lamp *own, bool is_area)
{
    const clv_lamp *basic = &own->basic;
    const double values[] = {basic->kind,      basic->falloff,    basic->range,
                             basic->cone,      basic->inner_cone, basic->casts_no_shadow,
                             own->flatness,    own->dirt.scale,   own->dirt.gain,
                             own->bounce_loss, own->is_floor,     own->style,
                             is_area};
    uint64_t hash =
        hash_point(hash_point(hash_point(0, basic->color), basic->position), basic->direction);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        hash = hash_double(hash, values[i]);
    }
    return hash;
}

// `own` is in the level's units.
static bool add_emitter(emitter_maker *work, lamp own, bool is_area)
{
    baker *oven = work->oven;
    const bake_sight *sight = &oven->input->sight;
    bool is_placed =
        oven->uses_sight && own.basic.kind == CLV_LAMP_POINT && !own.basic.casts_no_shadow;
    emitter added = {.is_area = is_area,
                     .region = is_placed ? sight->region_at(sight->context, own.basic.position)
                                         : NO_INDEX,
                     .hash = hash_lamp(&own, is_area)};
    own.basic.position = in_radii(oven, own.basic.position);
    own.basic.direction = vec3_normalize(own.basic.direction);
    own.basic.range /= oven->radius;
    added.own = own;
    clv_vec3 color = own.basic.color;
    added.role = own.is_floor                      ? ROLE_FLOOR
                 : color.x + color.y + color.z < 0 ? ROLE_DARKENING
                                                   : ROLE_ADDING;
    oven->has_late_emitters |= added.role != ROLE_ADDING;
    added.reach = reach_of(&own, is_area);
    work->is_full = oven->emitters.count == LIMIT_LAMPS;
    return !work->is_full && ARRAY_PUSH(oven->emitters, added);
}

static uint32_t count_for(const emitter_maker *work, uint32_t usual)
{
    uint32_t count = work->given->copies > 0 ? work->given->copies : usual;
    return work->is_fast ? (count + FAST_DIVISOR - 1) / FAST_DIVISOR : count;
}

// It is if it sees the back of a solid's face, and the front of nothing.
static bool is_in_wall(const baker *oven, clv_vec3 position)
{
    ray_packet rays = {.receiver = WORLD_MODEL};
    bool sees_back = false;
    for (uint32_t i = 0; i < WALL_RAYS; i++) {
        lane_set(rays.from, 0, in_radii(oven, position));
        lane_set(
            rays.run, 0,
            vec3_scale(spiral_ray(vec3_axis(2), 1 - (2 * i + 1.0) / WALL_RAYS, i), LONGEST_RAY));
        rays.until[0] = 1;
        rays_measure(&rays);
        rays_find_nearest(&oven->solids, &rays);
        if (hit_is_inside_solid(oven, &rays, 0)) {
            sees_back = true;
        } else if (rays.hits[0] != NO_INDEX &&
                   oven->input->mesh.polygons.items[oven->solids.blockers.items[rays.hits[0]].face]
                           .material != NO_INDEX) {
            return false;
        }
    }
    return sees_back;
}

// One that is only just inside a wall is moved out of it.
static void free_from_wall(baker *oven, lamp *own)
{
    for (int i = -1; i < 6; i++) {
        clv_vec3 moved = i < 0 ? own->basic.position
                               : vec3_add_scaled(own->basic.position, vec3_axis(i / 2),
                                                 (i % 2 ? -2 : 2) * oven->lift * oven->radius);
        if (own->basic.casts_no_shadow || !is_in_wall(oven, moved)) {
            own->basic.position = moved;
            return;
        }
    }
    clv_vec3 at = own->basic.position;
    if (own->line > 0) {
        warnings_add(&oven->warnings, (warning){.code = WARNING_BAD_GEOMETRY},
                     "line %u: the light at %g %g %g is inside a wall", own->line, at.x, at.y,
                     at.z);
    } else {
        warnings_add(&oven->warnings, (warning){.code = WARNING_BAD_GEOMETRY},
                     "the light at %g %g %g is inside a wall", at.x, at.y, at.z);
    }
}

static bool add_point(emitter_maker *work, lamp own)
{
    uint32_t count = own.basic.spread > 0 ? count_for(work, POINT_COPIES) : 1;
    clv_vec3 centre = own.basic.position;
    own.basic.color = vec3_scale(own.basic.color, own.is_floor ? 1 : 1.0 / count);
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) {
        clv_vec3 way = spiral_ray(vec3_axis(2), 1 - (2 * i + 1.0) / count, i);
        own.basic.position = vec3_add_scaled(centre, way, count > 1 ? own.basic.spread : 0);
        done = add_emitter(work, own, false);
    }
    return done;
}

// A sky's rays that are even over its area have a mean cosine of a half.
static bool add_directions(emitter_maker *work, lamp own)
{
    bool is_sky = own.basic.kind == CLV_LAMP_SKY;
    uint32_t count = is_sky                 ? count_for(work, SKY_RAYS)
                     : own.basic.spread > 0 ? count_for(work, SUN_RAYS)
                                            : 1;
    clv_vec3 axis = vec3_normalize(own.basic.direction);
    own.basic.kind = CLV_LAMP_SUN;
    own.basic.color =
        vec3_scale(own.basic.color, (is_sky && own.highest_ray == 0 ? 2.0 : 1.0) / count);
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) {
        double share = (i + 0.5) / count;
        double cosine = !is_sky               ? cos(radians(own.basic.spread) * sqrt(share))
                        : own.highest_ray > 0 ? sin(radians(own.highest_ray) * share)
                                              : share;
        own.basic.direction = spiral_ray(axis, cosine, i);
        done = add_emitter(work, own, false);
    }
    return done;
}

// Pieces that are too small to be emitters leave their area to the next.
static bool add_piece(emitter_maker *work, winding piece, clv_vec3 normal)
{
    lamp own = *work->given;
    bool is_area = own.spacing == 0;
    work->carried_area += polygon_area(piece);
    if (work->carried_area < work->least_area) {
        return true;
    }
    own.basic.kind = CLV_LAMP_POINT;
    own.basic.direction =
        vec3_is_zero(own.basic.direction) || is_area ? normal : own.basic.direction;
    own.basic.position =
        vec3_add_scaled(polygon_centre(piece), normal,
                        is_area ? work->oven->lift * work->oven->radius : own.stand_off);
    own.basic.range = is_area ? sqrt(work->carried_area / PI) : own.basic.range;
    work->carried_area = 0;
    return is_area ? add_emitter(work, own, true) : add_point(work, own);
}

// The line of the grid that is nearest to the middle of a piece, along the first axis that has one.
static bool find_grid_cut(winding piece, double spacing, clv_plane *cut)
{
    clv_box box = box_of_points(piece.points, piece.count);
    for (int axis = 0; axis < 3; axis++) {
        *cut = (clv_plane){vec3_axis(axis),
                           spacing * round(vec3_along(box_centre(box), axis) / spacing)};
        if (side_of_box(*cut, box, NARROWEST_PIECE * spacing) == SIDE_BOTH) {
            return true;
        }
    }
    return false;
}

static bool add_polygon(emitter_maker *work, size_t index, bool has_back)
{
    const clv_allocator *heap = work->oven->heap;
    bool done = (work->pieces.count > 0 || ARRAY_PUSH(work->pieces, (point_array){.heap = heap})) &&
                mesh_polygon_points(&work->oven->input->mesh, index, work->pieces.items);
    clv_vec3 normal = done ? polygon_plane(winding_of(*work->pieces.items)).normal : vec3_axis(2);
    for (size_t height = 1; done && height > 0;) {
        while (done && work->pieces.count < height + 2) {
            done = ARRAY_PUSH(work->pieces, (point_array){.heap = heap});
        }
        point_array *top = &work->pieces.items[height - 1];
        clv_plane cut;
        if (done && find_grid_cut(winding_of(*top), work->spacing, &cut)) {
            done = polygon_split(winding_of(*top), cut, 0, &top[1], &top[2]);
            SWAP(point_array, top[0], top[2]);
            height++;
        } else {
            done = done && add_piece(work, winding_of(*top), normal) &&
                   (!has_back || add_piece(work, winding_of(*top), vec3_scale(normal, -1)));
            height--;
        }
    }
    return done;
}

static bool add_surface(emitter_maker *work)
{
    const bake_input *input = work->oven->input;
    const polygon_mesh *mesh = &input->mesh;
    uint32_t material = work->given->basic.material;
    double area = 0;
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        const polygon *face = &mesh->polygons.items[i];
        area += face->material == material
                    ? vec3_length(face_normal(mesh_corner(mesh, face, 0), face->corner_count)) / 2
                    : 0;
    }
    double side =
        clamp(AREA_TEXELS * input->texel, sqrt(area / MOST_AREAS), sqrt(area / FEWEST_AREAS));
    work->spacing =
        work->given->spacing > 0 ? work->given->spacing : side * (work->is_fast ? 2 : 1);
    work->least_area = work->given->spacing > 0 ? 0 : side * side / 4;
    work->carried_area = 0;
    bool has_back = !input->has_backs && input->source->materials.items[material].two_sided,
         done = true;
    for (size_t i = 0; done && i < mesh->polygons.count; i++) {
        done = mesh->polygons.items[i].material != material || add_polygon(work, i, has_back);
    }
    return done;
}

static int compare_emitters(const void *first, const void *second)
{
    const emitter *a = first, *b = second;
    return a->own.style != b->own.style ? COMPARE(a->own.style, b->own.style)
                                        : COMPARE(a->hash, b->hash);
}

bool emitters_make(baker *oven, clv_light_effort effort, clv_error *error)
{
    emitter_maker work = {oven, effort == CLV_LIGHT_FAST, .pieces.heap = oven->heap};
    oven->emitters.count = 0;
    bool done = true;
    for (size_t i = 0; done && i < oven->plan->lamps.count; i++) {
        lamp own = *(work.given = &oven->plan->lamps.items[i]);
        if (own.basic.kind == CLV_LAMP_POINT) {
            free_from_wall(oven, &own);
        }
        done = own.basic.kind == CLV_LAMP_POINT     ? add_point(&work, own)
               : own.basic.kind == CLV_LAMP_SURFACE ? add_surface(&work)
                                                    : add_directions(&work, own);
    }
    for (size_t i = 0; i < work.pieces.count; i++) {
        ARRAY_FREE(work.pieces.items[i]);
    }
    ARRAY_FREE(work.pieces);
    // Their light is summed in this order, which does not change when another is added or moved.
    SORT(emitter, oven->emitters.items, oven->emitters.count, compare_emitters);
    return done ||
           (work.is_full ? FAIL(error, CLV_ERROR_LIMIT,
                                "the lights come to more than %u, counting each part of those "
                                "that have a size or cover a surface",
                                LIMIT_LAMPS)
                         : FAIL_MEMORY(error));
}
