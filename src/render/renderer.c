// Creating and destroying a renderer, and reading its picture.
#include "render/renderer.h"

#include "base/input_limits.h"
#include "render/renderer_state.h"

const char *const draw_mode_names[] = {"hybrid", "bsp", "zbuffer", "none", "peel", NULL};
const char *const terrain_light_names[] = {"both", "primary", "secondary", "neither", NULL};

renderer *renderer_create(const clv_scene *scene, const clv_tree *tree, clv_error *error)
{
    renderer *drawer = ALLOCATE(renderer, 1);
    if (!drawer) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    local_frame frame = local_frame_for(scene->bounds);
    size_t side = scene->source->lit_patches.count > 0 ? LIMIT_LIT_SIDE + 2 : 0;
    *drawer = (renderer){.host = drawer,
                         .scene = scene,
                         .tree = tree,
                         .is_animated = scene_is_animated(scene),
                         .shader = {.table = &drawer->table,
                                    .frame = frame,
                                    .tolerance = scene->tolerance,
                                    .source = scene->source},
                         .lists = {&drawer->builder, .geometry = &drawer->geometry},
                         .lights = relighter_of(scene->source),
                         .texels = ALLOCATE(uint8_t, 4 * side * side),
                         .bordered = ALLOCATE(uint8_t, 4 * side * side)};
    if (!((drawer->lights.is_dark && drawer->texels && drawer->bordered) || FAIL_MEMORY(error)) ||
        !frame_builder_create(&drawer->builder, scene, tree, NULL, error) ||
        !surface_table_create(&drawer->table, scene, tree, &frame, error) ||
        !renderer_set_paint(drawer, NULL, error) ||
        (scene_has_terrain(scene) &&
         !terrain_mesh_create(&drawer->terrains, scene, &frame, error)) ||
        !renderer_set_movers(drawer, NULL, NULL, error) || !gl_check("loading the level", error)) {
        renderer_destroy(drawer);
        return NULL;
    }
    return drawer;
}

renderer *renderer_create_guest(renderer *host, const clv_scene *scene, const clv_tree *tree,
                                clv_error *error)
{
    renderer *drawer = renderer_create(scene, tree, error);
    if (drawer) {
        drawer->host = host;
        surface_shader_share(&drawer->shader, &host->shader);
    }
    return drawer;
}

void renderer_set_guests(renderer *host, renderer_guests guests)
{
    host->guests = guests;
}

size_t renderer_bytes(const renderer *drawer)
{
    // Triangles are in the mesh, in the list being gathered, and in that list on the GPU. With its
    // mipmaps and the gaps in the atlas, an image takes about twice its size.
    const draw_mesh *mesh = &drawer->builder.mesh;
    size_t bytes = mesh->first_moving * sizeof(clv_vertex) +
                   (mesh->polygons.count + mesh->fragments.count) * sizeof(mesh_part) +
                   3 * sizeof(uint32_t) * mesh->triangles.count;
    // An order keeps a plane and a few indices for each fragment, and the last frame's list.
    bytes += drawer->tree ? 50 * drawer->tree->fragments.count : 0;
    bytes += terrain_mesh_bytes(&drawer->terrains);
    for (size_t i = 0; i < drawer->scene->source->images.count; i++) {
        const image *picture = &drawer->scene->source->images.items[i];
        bytes += 8 * (size_t)picture->width * (size_t)picture->height;
    }
    return bytes;
}

void renderer_destroy(renderer *drawer)
{
    if (!drawer) {
        return;
    }
    if (drawer->guests.destroy) {
        drawer->guests.destroy(drawer->guests.context);
    }
    gpu_lists_clear(&drawer->lists);
    frame_builder_free(&drawer->builder);
    relighter_free(&drawer->lights);
    free(drawer->flickering.pixels);
    free(drawer->texels);
    free(drawer->bordered);
    peeler_free(&drawer->layers);
    target_free(&drawer->picture);
    gpu_mesh_free(&drawer->geometry);
    terrain_mesh_free(&drawer->terrains);
    surface_shader_free(&drawer->shader);
    surface_table_free(&drawer->table);
    free(drawer);
}

bool renderer_set_paint(renderer *drawer, const paint_coat *coat, clv_error *error)
{
    gpu_lists_clear(&drawer->lists);
    gpu_mesh_free(&drawer->geometry);
    drawer->is_painted = coat != NULL;
    mesh_options options = {drawer->shader.frame, coat,
                            .row_of_polygon = drawer->table.row_of_polygon};
    if (!frame_builder_set_mesh(&drawer->builder, &options, error)) {
        return false;
    }
    gpu_mesh_create(&drawer->geometry, &drawer->builder.mesh);
    return true;
}

bool renderer_set_movers(renderer *drawer, const clv_scene *moving, const bool *hides_polygon,
                         clv_error *error)
{
    gpu_lists_clear(&drawer->lists);
    return frame_builder_set_movers(&drawer->builder, moving ? moving : drawer->scene,
                                    hides_polygon, error);
}

const bool *renderer_hidden_polygons(const renderer *drawer)
{
    return drawer->builder.from.hides_polygon;
}

bool renderer_is_animated(const renderer *drawer)
{
    return drawer->is_animated || drawer->guests.are_animated;
}

const pose_set *renderer_poses(const renderer *drawer)
{
    return &drawer->builder.poses;
}

void renderer_resume(const renderer *drawer)
{
    glBindFramebuffer(GL_FRAMEBUFFER, drawer->picture.framebuffer);
}

void renderer_finish(void)
{
    glFinish();
}

uint8_t *renderer_read(const renderer *drawer, clv_error *error)
{
    uint8_t *pixels = malloc(3 * (size_t)drawer->picture.width * (size_t)drawer->picture.height);
    if (!pixels) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    target_read(&drawer->picture, pixels);
    if (!gl_check("reading the picture", error)) {
        free(pixels);
        return NULL;
    }
    return pixels;
}

void renderer_show(const renderer *drawer)
{
    target_show(&drawer->picture);
}
