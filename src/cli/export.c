// `cleave export`: writes the surfaces or the cells as GLB or OBJ.
#include "cli/commands.h"
#include "formats/export/model.h"

static bool add_surfaces(model *made, const clv_scene *scene, const arguments *given,
                         clv_error *error)
{
    clv_camera camera =
        camera_resolve(scene, &given->camera, (double)given->frame.width / given->frame.height);
    camera_axes axes = camera_axes_of(&camera);
    surface_options options = {given->frame.time, camera.eye, axes.right, axes.up};
    return model_add_surfaces(made, scene, &options, error);
}

static json_t *summary_of(const model *made)
{
    json_int_t faces = 0;
    for (size_t i = 0; i < made->parts.count; i++) {
        faces += (json_int_t)model_part_face_count(&made->parts.items[i]);
    }
    return json_pack("{sI sI sI sI}", "objects", (json_int_t)made->objects.count, "faces", faces,
                     "materials", (json_int_t)made->materials.count, "images",
                     (json_int_t)made->images.count);
}

bool command_export(document *opened, const arguments *given, clv_error *error)
{
    if (!need_one_level(opened, given, error)) {
        return false;
    }
    bool of_cells = given->solids || given->cells, is_gltf = output_ends_in(given, ".glb");
    // Cells in OBJ keep the axes that queries about them use.
    clv_vec3 up = !vec3_is_zero(given->camera.up) ? given->camera.up
                  : of_cells && !is_gltf          ? vec3_axis(1)
                                                  : vec3_axis(opened->level.scene->source->up_axis);
    model made = {.turn = turn_upright(up),
                  .scale = given->scale,
                  .is_gltf = is_gltf,
                  .is_unlit = given->frame.unlit};
    bool done = of_cells ? need_cells(opened, given, error) &&
                               model_add_cells(&made, opened->level.cells, given->solids,
                                               given->cells, error)
                         : add_surfaces(&made, opened->level.scene, given, error);
    done = done && (is_gltf ? write_glb(given->output, &made, error)
                            : write_obj(given->output, &made, !of_cells, error));
    if (done && made.objects.count == 0) {
        print_message(of_cells ? "warning: there are no such cells, so the file holds no object"
                               : "warning: the level shows nothing, so the file holds no object");
    }
    if (done && given->json) {
        done = print_result(of_cells ? json_pack("{sI}", "pieces", (json_int_t)made.objects.count)
                                     : summary_of(&made),
                            true, error);
    }
    model_free(&made);
    return done;
}
