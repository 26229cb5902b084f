// `cleave info`: compiles a level, and reports its counts and measures.
#include "cli/commands.h"
#include "cli/world.h"
#include "level/cells.h"
#include "source/lightmaps.h"

#include <inttypes.h>

static void set_count(json_t *object, const char *key, size_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static double area_when_moved(const clv_source *body, transform place)
{
    double area = 0;
    for (size_t i = 0; i < body->mesh.polygons.count; i++) {
        const polygon *face = &body->mesh.polygons.items[i];
        for (size_t k = 2; k < face->corner_count; k++) {
            clv_vec3 fan[] = {
                transform_point(&place, mesh_corner(&body->mesh, face, 0)->position),
                transform_point(&place, mesh_corner(&body->mesh, face, k - 1)->position),
                transform_point(&place, mesh_corner(&body->mesh, face, k)->position)};
            area += polygon_area((winding){fan, 3});
        }
    }
    return area;
}

static void describe_tree(json_t *result, const clv_tree *tree)
{
    const clv_scene *scene = tree->scene;
    // A terrain's triangles are outside the tree, each a polygon that is its own fragment.
    size_t apart = 0;
    double area_apart = 0;
    for (size_t i = 0; i < scene->source->terrains.count; i++) {
        apart += 2 * scene->source->terrains.items[i].tile_count;
        area_apart += terrain_area(&scene->source->terrains.items[i]);
    }
    // So are the movers' polygons.
    for (size_t i = 0; i < scene->source->movers.count; i++) {
        const clv_source *body = scene->source->movers.items[i].body;
        apart += body ? body->mesh.polygons.count : 0;
        area_apart +=
            body ? area_when_moved(body, mover_place(&scene->source->movers.items[i], 0)) : 0;
    }
    set_count(result, "polygons", scene_input_count(scene) + apart);
    set_count(result, "fragments", clv_tree_fragment_count(tree) + apart);
    set_count(result, "nodes", clv_tree_node_count(tree));
    set_count(result, "depth", clv_tree_depth(tree));
    json_object_set_new(result, "area", json_real(scene->area + area_apart));
    json_object_set_new(result, "fragment_area", json_real(tree_fragment_area(tree) + area_apart));

    clv_box bounds = box_is_empty(scene->bounds) ? (clv_box){.min.x = 0} : scene->bounds;
    json_object_set_new(result, "bounds", json_box(bounds));
    json_object_set_new(result, "tree_hash", json_sprintf("%016" PRIx64, clv_tree_hash(tree)));
}

static json_t *describe_terrain(const terrain *ground)
{
    json_t *facts = json_object();
    set_count(facts, "rows", ground->rows);
    set_count(facts, "columns", ground->columns);
    set_count(facts, "tiles", ground->tile_count);
    set_count(facts, "nodes", (size_t)(ground->rows + 2) * (ground->columns + 1));
    json_object_set_new(facts, "tile_size", json_pack("[ff]", ground->scale.x, ground->scale.y));
    json_object_set_new(facts, "light_range", json_real(ground->light_range));
    const terrain_survey *place = &ground->survey;
    if (survey_is_given(place)) {
        json_object_set_new(facts, "survey",
                            json_pack("{s[ff] s[ff] sb so*}", "first", place->first[0],
                                      place->first[1], "step", place->step[0], place->step[1],
                                      "geographic", place->is_geographic, "epsg",
                                      place->epsg_code ? json_integer(place->epsg_code) : NULL));
    }
    return facts;
}

static void describe_terrains(json_t *result, const clv_source *source)
{
    if (source->terrains.count > 0) {
        json_object_set_new(result, "terrain", describe_terrain(source->terrains.items));
    }
    if (source->terrains.count > 1) {
        json_t *all = json_array();
        for (size_t i = 0; i < source->terrains.count; i++) {
            json_array_append_new(all, describe_terrain(&source->terrains.items[i]));
        }
        json_object_set_new(result, "terrains", all);
    }
}

static void describe_cells(json_t *result, const clv_cells *cells)
{
    size_t open_cells = 0, open_portals = 0;
    double solid_volume = 0;
    const cell *all = cells->cells.items;
    for (size_t i = 0; i < cells->cells.count; i++) {
        open_cells += contents_are_open(all[i].contents);
        solid_volume += cell_is_of_solids(&all[i]) ? all[i].volume : 0;
    }
    for (size_t i = 0; i < cells->portals.count; i++) {
        const uint32_t *ends = cells->portals.items[i].cell;
        open_portals += contents_are_open(all[ends[FRONT]].contents) &&
                        contents_are_open(all[ends[BACK]].contents);
    }
    set_count(result, "cells", open_cells);
    size_t subsectors = 0;
    for (size_t i = 0; i < cells->scene->layouts.count; i++) {
        subsectors += cells->scene->layouts.items[i].subsector_count;
    }
    if (cells->scene->layouts.count > 0) {
        set_count(result, "plan_cells", subsectors);
    }
    set_count(result, "portals", open_portals);
    json_object_set_new(result, "solid_volume", json_real(solid_volume));
}

static void describe_level(json_t *result, const clv_tree *tree, const clv_cells *cells)
{
    describe_tree(result, tree);
    if (cells) {
        describe_cells(result, cells);
    }
    const clv_source *source = tree->scene->source;
    set_count(result, "entities", source->entities.count);
    set_count(result, "parts", source->parts.count);
    size_t instances = 0;
    for (size_t i = 0; i < source->instances.count; i++) {
        instances += source->instances.items[i].kind != INSTANCE_GROUP;
    }
    set_count(result, "instances", instances);
}

static void describe_reading(json_t *result, const clv_level *compiled, bool with_warnings)
{
    const clv_scene *scene = compiled->scene;
    set_count(result, "textures", source_texture_count(scene->source));
    json_t *missing = json_array(), *warnings = json_array();
    for (size_t i = 0; i < scene->source->missing_textures.count; i++) {
        json_array_append_new(missing, json_text(scene->source->missing_textures.items[i]));
    }
    for (size_t i = 0; i < compiled->warnings.all.count; i++) {
        json_array_append_new(warnings, json_text(compiled->warnings.all.items[i].message));
    }
    json_object_set_new(result, "missing_textures", missing);
    json_object_set_new(result, "warnings", warnings);
    if (!with_warnings) {
        // A person has just seen them on stderr.
        set_count(result, "warnings", compiled->warnings.all.count);
    }
}

bool command_info(document *opened, const arguments *given, clv_error *error)
{
    if ((given->frame.inspection.has_section && !need_one_level(opened, given, error)) ||
        (!given->skips_cells && !need_cells(opened, given, error)) ||
        !document_need_tree(opened, &given->compiling, error)) {
        return false;
    }
    json_t *result = json_pack("{ss}", "format", opened->level.scene->source->format);
    describe_level(result, opened->level.tree, opened->level.cells);
    describe_terrains(result, opened->level.scene->source);
    describe_reading(result, &opened->level, given->json);
    if (opened->world) {
        // An empty scene stands in for the world, and its one cell is not counted.
        set_count(result, "cells", 0);
        if (!describe_world(result, opened->world, describe_level, error)) {
            json_decref(result);
            return false;
        }
    }
    const frame_inspection *shown = &given->frame.inspection;
    double area = 0;
    if (shown->has_section) {
        if (!clv_level_section(&opened->level, shown->section, NULL, NULL, &area, error)) {
            json_decref(result);
            return false;
        }
        json_object_set_new(result, "section_area", json_real(area));
    }
    // Brushes and compiled levels have cells in any case.
    static const char *const of_cells[] = {"cells", "plan_cells", "portals", "solid_volume"};
    for (size_t i = 0; given->skips_cells && i < COUNT_OF(of_cells); i++) {
        json_object_del(result, of_cells[i]);
    }
    json_object_set_new(result, "seconds",
                        json_pack("{sf sf sf}", "read", opened->read_seconds, "compile",
                                  opened->compile_seconds, "cells", opened->level.cell_seconds));
    return print_result(result, given->json, error);
}
