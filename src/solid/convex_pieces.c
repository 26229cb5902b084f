#include "solid/convex_pieces.h"

#include "base/input_limits.h"
#include "motion/poses.h"

#define THICKNESS_OF_RADIUS 0.002

// The tiles of one terrain that become prisms.
enum {
    MOST_TERRAIN_TILES = 65536
};

typedef struct piece_maker {
    const piece_search *search;
    const clv_scene *scene; // the level's, or a mover's body
    const transform *place; // of that body, or NULL
    uint32_t owner;
    double thickness;
    size_t count;
    polyhedron shape[2];
    ARRAY(clv_plane) planes;
    point_array points;
} piece_maker;

static bool add_face(piece_maker *maker, winding face, clv_plane plane)
{
    polyhedron *shape = &maker->shape[0];
    return ARRAY_PUSH(shape->faces,
                      (polyhedron_face){0, (uint32_t)shape->points.count, (uint32_t)face.count}) &&
           ARRAY_APPEND(shape->points, face.points, face.count) && ARRAY_PUSH(maker->planes, plane);
}

// Hands on the shape and the planes, and empties them.
static bool emit(piece_maker *maker, convex_piece made)
{
    polyhedron *shape = &maker->shape[0];
    const transform *place = maker->place;
    for (size_t i = 0; place && i < shape->points.count; i++) {
        shape->points.items[i] = transform_point(place, shape->points.items[i]);
    }
    for (size_t i = 0; place && i < shape->faces.count; i++) {
        maker->planes.items[i] =
            plane_through(polygon_centre(polyhedron_winding(shape, i)),
                          transform_normal(place, maker->planes.items[i].normal));
    }
    made.shape = shape;
    made.planes = maker->planes.items;
    bool done = ++maker->count <= LIMIT_CONVEX_PIECES &&
                maker->search->visit(maker->search->context, &made);
    shape->faces.count = shape->points.count = maker->planes.count = 0;
    return done;
}

// `in_front` is the share of the thickness that stands before the polygon.
static bool add_prism(piece_maker *maker, winding face, double in_front)
{
    clv_plane plane = polygon_plane(face);
    clv_vec3 up = vec3_scale(plane.normal, in_front * maker->thickness);
    clv_vec3 down = vec3_scale(plane.normal, (in_front - 1) * maker->thickness);
    bool done = true;
    for (size_t end = 0; done && end < 2; end++) {
        done = add_face(maker, face,
                        plane_through(vec3_add(polygon_centre(face), end ? down : up),
                                      vec3_scale(plane.normal, end ? -1 : 1)));
        for (size_t i = 0; done && i < face.count; i++) {
            maker->shape[0].points.items[end * face.count + i] =
                vec3_add(face.points[end ? face.count - 1 - i : i], end ? down : up);
        }
    }
    for (size_t i = 0; done && i < face.count; i++) {
        clv_vec3 a = face.points[i], b = face.points[ring_next(i, face.count)];
        const clv_vec3 side[] = {vec3_add(a, down), vec3_add(b, down), vec3_add(b, up),
                                 vec3_add(a, up)};
        done = add_face(maker, (winding){side, 4},
                        plane_through(a, vec3_cross(vec3_sub(b, a), plane.normal)));
    }
    return done && emit(maker, (convex_piece){.cell = NO_INDEX, .owner = maker->owner});
}

static bool add_polygon(piece_maker *maker, size_t index, double in_front)
{
    return mesh_polygon_points(&maker->scene->mesh, index, &maker->points) &&
           add_prism(maker, winding_of(maker->points), in_front);
}

static bool add_meshes(piece_maker *maker, const clv_cells *cells, const enclosure *meshes)
{
    bool done = true;
    for (uint32_t i = 0; done && meshes->surface.faces.count > 0 && i < cells->cells.count; i++) {
        if (!cell_is_of_solids(&cells->cells.items[i])) {
            continue;
        }
        done = cells_shape(cells, i, maker->shape);
        for (size_t k = 0; done && k < maker->shape[0].faces.count; k++) {
            done = ARRAY_PUSH(maker->planes,
                              cells_side_plane(cells, maker->shape[0].faces.items[k].label));
        }
        done = done && (maker->planes.count == 0 ||
                        emit(maker, (convex_piece){.cell = maker->place ? NO_INDEX : i,
                                                   .owner = maker->owner}));
    }
    for (size_t i = 0; done && i < meshes->sheets.count; i++) {
        done = add_polygon(maker, meshes->sheets.items[i], 0.5);
    }
    return done;
}

// Behind a floor or a wall of a plan is its solid, unless the surface is thin.
static bool add_plans(piece_maker *maker)
{
    const clv_scene *scene = maker->scene;
    bool done = true;
    for (size_t i = scene->source->mesh.polygons.count; done && i < scene_loose_count(scene); i++) {
        collision rule = scene->mesh.polygons.items[i].collision;
        done = rule.passable || add_polygon(maker, i, rule.thin ? 0.5 : 0);
    }
    return done;
}

static uint32_t owner_of_brush(const clv_source *source, size_t index)
{
    for (uint32_t i = 0;
         source->brushwork.brushes.items[index].model != WORLD_MODEL && i < source->parts.count;
         i++) {
        geometry_range range = source->parts.items[i].range;
        if (index - range.first_brush < range.brush_count) {
            return i;
        }
    }
    return NO_INDEX;
}

// Where there are meshes too, the solid cells take in the world's solid brushes.
static bool add_brushes(piece_maker *maker)
{
    const clv_source *source = maker->scene->source;
    const brush_set *set = &source->brushwork;
    bool has_cells = maker->search->meshes->surface.faces.count > 0, done = true;
    for (size_t i = 0; done && i < set->brushes.count; i++) {
        const brush *solid = &set->brushes.items[i];
        if (!(maker->search->takes_every_brush || brush_stops_sweeps(solid)) ||
            (has_cells && solid->model == WORLD_MODEL && solid->role < BRUSH_ILLUSION &&
             solid->contents == CLV_CONTENTS_SOLID)) {
            continue;
        }
        for (uint32_t k = 0; done && k < solid->side_count; k++) {
            const brush_side *side = &set->sides.items[solid->first_side + k];
            done = add_face(maker, brush_side_winding(set, side), side->plane);
        }
        done = done && emit(maker, (convex_piece){.solid = solid,
                                                  .cell = NO_INDEX,
                                                  .owner = owner_of_brush(source, i)});
    }
    return done;
}

static bool add_terrain(piece_maker *maker, const terrain *ground)
{
    if ((size_t)ground->rows * ground->columns > MOST_TERRAIN_TILES) {
        warnings_add(maker->search->warnings, (warning){.code = WARNING_TOO_MANY},
                     "left out a terrain of more than %d tiles; an engine's height field suits it",
                     MOST_TERRAIN_TILES);
        return true;
    }
    bool done = true;
    for (uint32_t i = 0; done && i < ground->rows * ground->columns; i++) {
        clv_vec3 triangles[2][3];
        if (!terrain_is_hole(ground, i / ground->columns, i % ground->columns)) {
            terrain_tile_triangles(ground, i / ground->columns, i % ground->columns, triangles);
            done = add_prism(maker, (winding){triangles[0], 3}, 0) &&
                   add_prism(maker, (winding){triangles[1], 3}, 0);
        }
    }
    return done;
}

static bool add_body(piece_maker *maker, const pose *posed)
{
    maker->scene = posed->body->scene;
    maker->place = &posed->place;
    enclosure meshes;
    clv_cells *cells = NULL;
    bool done = enclosure_find(&meshes, maker->scene, false) &&
                (cells = clv_cells_build(maker->scene, &(clv_tree_options){.threads = 1}, NULL)) &&
                add_meshes(maker, cells, &meshes);
    clv_cells_destroy(cells);
    enclosure_free(&meshes);
    return done;
}

static bool add_movers(piece_maker *maker)
{
    const clv_source *source = maker->scene->source;
    pose_set poses;
    bool done = pose_set_create(&poses, maker->scene, NULL) && pose_set_update(&poses, 0, NULL);
    for (size_t i = 0; done && i < source->movers.count; i++) {
        const pose *posed = &poses.poses.items[i];
        maker->owner = (uint32_t)(source->parts.count + i);
        if (!posed->body) {
            warnings_add(maker->search->warnings, (warning){.code = WARNING_ASSUMED},
                         "left out the metaballs, which change their shape");
        }
        done = !posed->body || box_is_empty(posed->box) || add_body(maker, posed);
    }
    pose_set_free(&poses);
    return done;
}

bool convex_pieces_visit(const piece_search *search, clv_error *error)
{
    const clv_scene *scene = search->level->scene;
    const clv_allocator *heap = scene->heap;
    piece_maker maker = {search,
                         scene,
                         .owner = NO_INDEX,
                         search->thickness > 0 ? search->thickness
                                               : THICKNESS_OF_RADIUS * box_radius(scene->bounds),
                         .shape = {polyhedron_empty(heap), polyhedron_empty(heap)},
                         .planes.heap = heap,
                         .points.heap = heap};
    bool done = add_meshes(&maker, search->level->cells, search->meshes) && add_plans(&maker) &&
                add_brushes(&maker);
    for (size_t i = 0; done && i < scene->source->terrains.count; i++) {
        done = add_terrain(&maker, &scene->source->terrains.items[i]);
    }
    done = done && add_movers(&maker);
    polyhedron_free(&maker.shape[0]);
    polyhedron_free(&maker.shape[1]);
    ARRAY_FREE(maker.planes);
    ARRAY_FREE(maker.points);
    return done || (maker.count <= LIMIT_CONVEX_PIECES
                        ? FAIL_MEMORY(error)
                        : FAIL(error, CLV_ERROR_LIMIT, "there are more than %u convex pieces",
                               LIMIT_CONVEX_PIECES));
}
