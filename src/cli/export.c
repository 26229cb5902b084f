// `cleave export`: writes the surfaces, the cells, colliders or brushes.
#include "cli/commands.h"
#include "cli/progress.h"
#include "formats/clv/world.h"
#include "formats/export/model.h"
#include "formats/quake/write_map.h"
#include "solid/colliders.h"

static bool add_surfaces(model *made, const clv_scene *scene, const arguments *given, bool is_flat,
                         clv_error *error)
{
    clv_camera camera =
        camera_resolve(scene, &given->camera, (double)given->frame.width / given->frame.height);
    camera_axes axes = camera_axes_of(&camera);
    surface_options options = {given->frame.time, camera.eye, axes.right, axes.up, is_flat};
    return model_add_surfaces(made, scene, &options, error);
}

static json_t *summary_of(const model *made)
{
    json_int_t faces = 0;
    for (size_t i = 0; i < made->objects.count; i++) {
        const model_object *object = &made->objects.items[i];
        for (size_t k = 0; k < object->part_count; k++) {
            faces += (json_int_t)model_part_face_count(&made->parts.items[object->first_part + k]);
        }
    }
    return json_pack("{sI sI sI sI}", "objects", (json_int_t)made->objects.count, "faces", faces,
                     "materials", (json_int_t)made->materials.count, "images",
                     (json_int_t)made->images.count);
}

static void warn_of_budget(const clv_collider_report *report, const arguments *given)
{
    const clv_collider_options *asked = &given->colliders;
    double error = report->error * given->scale;
    g_autofree char *news =
        asked->pieces > 0 && report->pieces > asked->pieces
            ? g_strdup_printf("warning: reached %zu hulls and not %zu, with an error of %.3g; one "
                              "more merge would %sclose an opening or join things that move apart",
                              report->pieces, asked->pieces, error,
                              asked->error > 0 ? "pass --error, " : "")
        : asked->error > 0 && report->error > asked->error / given->scale
            ? g_strdup_printf("warning: reached an error of %.3g and not %.3g, with %zu corners to "
                              "a hull; --corners allows more",
                              error, asked->error, report->corners)
            : NULL;
    if (news) {
        print_message(news);
    }
}

// The budget is in the units of the output.
static json_t *add_colliders(model *made, const clv_level *level, const arguments *given,
                             clv_error *error)
{
    clv_collider_options options = given->colliders;
    options.error /= given->scale;
    options.thickness /= given->scale;
    options.progress = given->compiling.progress;
    options.progress_context = (void *)"colliders";
    progress_begin("making colliders");
    collider_set found;
    bool done = colliders_find(&found, level, options, error) &&
                model_add_colliders(made, level->scene->source, &found, given->engine, error);
    progress_end();
    print_warnings(&found.warnings, 0);
    clv_collider_report report = found.report;
    colliders_free(&found);
    if (!done) {
        return NULL;
    }
    warn_of_budget(&report, given);
    double cubed = pow(given->scale, 3);
    return json_pack("{sI sI sI sf sf sf}", "pieces", (json_int_t)report.pieces, "exact_pieces",
                     (json_int_t)report.exact_pieces, "corners", (json_int_t)report.corners,
                     "error", report.error * given->scale, "volume", report.volume * cubed,
                     "exact_volume", report.exact_volume * cubed);
}

// The solid cells are not all that stops a player.
static void warn_of_other_obstacles(const clv_level *level)
{
    const clv_source *source = level->scene->source;
    bool has_others = source->movers.count + source->terrains.count + source->plans.count > 0;
    for (size_t i = 0; i < source->brushwork.brushes.count; i++) {
        const brush *solid = &source->brushwork.brushes.items[i];
        has_others |=
            brush_stops_sweeps(solid) && (solid->role == BRUSH_CLIP || solid->model != WORLD_MODEL);
    }
    enclosure meshes;
    has_others |= enclosure_find(&meshes, level->scene, false) && meshes.sheets.count > 0;
    enclosure_free(&meshes);
    if (has_others) {
        print_message("warning: --solids leaves out the level's clip brushes, entities, terrain or "
                      "thin surfaces; --colliders writes all that stops a player");
    }
}

// Returns the result to print, or NULL after a failure.
static json_t *fill_model(model *made, document *opened, const arguments *given, bool is_flat,
                          clv_error *error)
{
    const clv_level *level = &opened->level;
    if (given->wants_colliders) {
        return need_cells(opened, given, error) &&
                       (!given->with_surfaces ||
                        add_surfaces(made, level->scene, given, is_flat, error))
                   ? add_colliders(made, level, given, error)
                   : NULL;
    }
    if (!given->solids && !given->cells) {
        return add_surfaces(made, level->scene, given, is_flat, error) ? summary_of(made) : NULL;
    }
    if (!need_cells(opened, given, error) ||
        !model_add_cells(made, level->cells, given->solids, given->cells, error)) {
        return NULL;
    }
    if (given->solids) {
        warn_of_other_obstacles(level);
    }
    return json_pack("{sI}", "pieces", (json_int_t)made->objects.count);
}

// STL and .map have Z up, and the others Y.
static transform turn_for(const document *opened, const arguments *given, bool keeps_axes)
{
    if (keeps_axes && vec3_is_zero(given->camera.up)) {
        return transform_identity();
    }
    transform turn = turn_upright(vec3_is_zero(given->camera.up)
                                      ? vec3_axis(opened->level.scene->source->up_axis)
                                      : given->camera.up);
    return output_ends_in(given, ".stl") || output_ends_in(given, ".map")
               ? transform_compose(placed_upright(transform_identity(), 1), turn)
               : turn;
}

static json_t *export_model(document *opened, const arguments *given, bool is_one_solid,
                            clv_error *error)
{
    bool of_cells = given->solids || given->cells, is_gltf = output_ends_in(given, ".glb"),
         is_stl = output_ends_in(given, ".stl");
    // Cells in OBJ keep the axes that queries about them use, and a boolean those of its operands.
    model made = {.turn = turn_for(opened, given,
                                   (of_cells && !is_stl && !is_gltf) || (is_one_solid && !is_gltf)),
                  .scale = given->scale,
                  .is_gltf = is_gltf,
                  .is_triangulated = is_gltf || is_stl,
                  .is_unlit = given->frame.unlit};
    json_t *result = fill_model(&made, opened, given, is_one_solid, error);
    bool has_materials = !of_cells && (!given->wants_colliders || given->with_surfaces);
    if (result && !(is_gltf  ? write_glb(given->output, &made, error)
                    : is_stl ? write_stl(given->output, &made, error)
                             : write_obj(given->output, &made, has_materials, error))) {
        json_decref(g_steal_pointer(&result));
    }
    if (result && made.objects.count == 0 && !is_one_solid) {
        print_message(of_cells ? "warning: there are no such cells, so the file holds no object"
                      : given->wants_colliders
                          ? "warning: nothing stops a player, so the file holds no object"
                          : "warning: the level shows nothing, so the file holds no object");
    }
    model_free(&made);
    return result;
}

static json_t *export_brushes(document *opened, const arguments *given, clv_error *error)
{
    if (!need_cells(opened, given, error)) {
        return NULL;
    }
    transform place =
        transform_compose(transform_scaling((clv_vec3){given->scale, given->scale, given->scale}),
                          turn_for(opened, given, false));
    clv_brush_options options = {.grid = given->grid,
                                 .thickness = given->colliders.thickness / given->scale};
    progress_begin("making brushes");
    brush_conversion result;
    size_t images = 0, count = 0;
    bool done = brushes_convert(&result, &opened->level, &place, options, error) &&
                write_quake_map(given->output, opened->level.scene, &result.made, &place,
                                given->grid, &images, error);
    progress_end();
    print_warnings(&result.warnings, 0);
    count = result.made.brushes.count;
    if (done && count == 0) {
        print_message("warning: there is no solid, so the file holds no brush");
    }
    brush_conversion_free(&result);
    return done ? json_pack("{sI sI sf sf}", "brushes", (json_int_t)count, "images",
                            (json_int_t)images, "volume", result.volume, "exact_volume",
                            result.exact_volume)
                : NULL;
}

json_t *export_level(document *opened, const arguments *given, bool is_one_solid, clv_error *error)
{
    return output_ends_in(given, ".map") ? export_brushes(opened, given, error)
                                         : export_model(opened, given, is_one_solid, error);
}

bool command_export(document *opened, const arguments *given, clv_error *error)
{
    json_t *result =
        need_one_level(opened, given, error) ? export_level(opened, given, false, error) : NULL;
    if (result && !given->json && !given->wants_colliders) {
        json_decref(result);
        return true;
    }
    return result && print_result(result, given->json, error);
}
