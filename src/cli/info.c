#include "bsp/cells/cells.h"
#include "cli/commands.h"
#include "cli/world.h"

#include <inttypes.h>

static void set_count(json_t *object, const char *key, size_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static double area_when_moved(const clv_scene *body, transform place)
{
    double area = 0;
    for (size_t i = 0; i < body->polygons.count; i++) {
        const polygon *face = &body->polygons.items[i];
        for (size_t k = 2; k < face->corner_count; k++) {
            clv_vec3 fan[] = {transform_point(&place, scene_corner(body, face, 0)->position),
                              transform_point(&place, scene_corner(body, face, k - 1)->position),
                              transform_point(&place, scene_corner(body, face, k)->position)};
            area += polygon_area((winding){fan, 3});
        }
    }
    return area;
}

static void describe_tree(json_t *result, const clv_tree *tree)
{
    const clv_scene *scene = tree->scene;
    // A terrain's triangles are outside the tree, each a polygon that is its own fragment.
    size_t apart = scene->ground ? 2 * scene->ground->tile_count : 0;
    double area_apart = scene->ground ? terrain_area(scene->ground) : 0;
    // So are the movers' polygons.
    for (size_t i = 0; i < scene->movers.count; i++) {
        const clv_scene *body = scene->movers.items[i].body;
        apart += body ? body->polygons.count : 0;
        area_apart += body ? area_when_moved(body, mover_place(&scene->movers.items[i], 0)) : 0;
    }
    set_count(result, "polygons", scene_source_count(scene) + apart);
    set_count(result, "fragments", clv_tree_fragment_count(tree) + apart);
    set_count(result, "nodes", clv_tree_node_count(tree));
    set_count(result, "depth", clv_tree_depth(tree));
    json_object_set_new(result, "area", json_real(scene->area + area_apart));
    json_object_set_new(result, "fragment_area", json_real(tree_fragment_area(tree) + area_apart));

    clv_box bounds = box_is_empty(scene->bounds) ? (clv_box){.min.x = 0} : scene->bounds;
    json_object_set_new(result, "bounds", json_box(bounds));
    json_object_set_new(result, "tree_hash", json_sprintf("%016" PRIx64, clv_tree_hash(tree)));
}

static void describe_terrain(json_t *result, const terrain *ground)
{
    json_t *facts = json_object();
    set_count(facts, "rows", ground->rows);
    set_count(facts, "columns", ground->columns);
    set_count(facts, "tiles", ground->tile_count);
    set_count(facts, "nodes", (size_t)(ground->rows + 2) * (ground->columns + 1));
    json_object_set_new(facts, "tile_size", json_pack("[ff]", ground->scale.x, ground->scale.y));
    json_object_set_new(facts, "light_range", json_real(ground->light_range));
    json_object_set_new(result, "terrain", facts);
}

static void describe_cells(json_t *result, const clv_cells *cells)
{
    size_t open_cells = 0, open_portals = 0;
    double solid_volume = 0;
    const cell *all = cells->cells.items;
    for (size_t i = 0; i < cells->cells.count; i++) {
        open_cells += contents_are_open(all[i].contents);
        solid_volume += all[i].contents == CLV_CONTENTS_SOLID ? all[i].volume : 0;
    }
    for (size_t i = 0; i < cells->portals.count; i++) {
        const uint32_t *ends = cells->portals.items[i].cell;
        open_portals += contents_are_open(all[ends[FRONT]].contents) &&
                        contents_are_open(all[ends[BACK]].contents);
    }
    set_count(result, "cells", open_cells);
    if (cells->scene->plan) {
        set_count(result, "plan_cells", cells->scene->plan->layout.cell_count);
    }
    set_count(result, "portals", open_portals);
    json_object_set_new(result, "solid_volume", json_real(solid_volume));
}

static void describe_level(json_t *result, const clv_tree *tree, const clv_cells *cells)
{
    describe_tree(result, tree);
    describe_cells(result, cells);
}

static void describe_reading(json_t *result, const clv_scene *scene, bool with_warnings)
{
    set_count(result, "textures", scene->images.count);
    json_t *missing = json_array(), *warnings = json_array();
    for (size_t i = 0; i < scene->missing_textures.count; i++) {
        json_array_append_new(missing, json_text(scene->missing_textures.items[i]));
    }
    for (size_t i = 0; i < scene->warnings.count; i++) {
        json_array_append_new(warnings, json_text(scene->warnings.items[i].message));
    }
    json_object_set_new(result, "missing_textures", missing);
    json_object_set_new(result, "warnings", warnings);
    if (!with_warnings) {
        // A person has just seen them on stderr.
        set_count(result, "warnings", scene->warnings.count);
    }
}

bool command_info(level *opened, const arguments *given, clv_error *error)
{
    if (!need_cells(opened, given, error) || !level_compile(opened, &given->compiling, error)) {
        return false;
    }
    json_t *result = json_pack("{ss}", "format", opened->scene->format);
    describe_level(result, opened->tree, opened->cells);
    if (opened->scene->ground) {
        describe_terrain(result, opened->scene->ground);
    }
    describe_reading(result, opened->scene, given->json);
    if (opened->world) {
        // The cell of the scene that stands for the world is none of its own.
        set_count(result, "cells", 0);
        if (!describe_world(result, opened->world, describe_level, error)) {
            json_decref(result);
            return false;
        }
    }
    json_object_set_new(result, "seconds",
                        json_pack("{sf sf sf}", "read", opened->read_seconds, "compile",
                                  opened->compile_seconds, "cells", opened->cell_seconds));
    return print_result(result, given->json, error);
}
