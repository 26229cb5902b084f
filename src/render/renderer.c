// Making and ending a renderer, and getting at its picture.
#include "render/renderer_state.h"

const char *const draw_mode_names[] = {"hybrid", "bsp", "zbuffer", "none", "peel", NULL};
const char *const terrain_light_names[] = {"both", "primary", "secondary", "neither", NULL};

static bool prepare_slots(renderer *drawer, const clv_scene *moving)
{
    return !drawer->tree || !(drawer->scene->ground || scene_has_poses(moving)) ||
           slot_finder_create(&drawer->slots, drawer->tree);
}

renderer *renderer_create(const clv_scene *scene, const clv_tree *tree, clv_error *error)
{
    renderer *drawer = ALLOCATE(renderer, 1);
    if (!drawer) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    local_frame frame = local_frame_for(scene->bounds);
    *drawer = (renderer){.host = drawer,
                         .scene = scene,
                         .tree = tree,
                         .order = tree ? clv_order_create(tree) : NULL,
                         .shader = {.table = &drawer->table,
                                    .frame = frame,
                                    .tolerance = scene->tolerance,
                                    .ground = scene->ground}};
    if (!surface_table_create(&drawer->table, scene, tree, &frame, error) ||
        !mesh_create(&drawer->geometry, scene, tree, NULL, drawer->table.row_of_polygon, &frame,
                     error) ||
        (scene->ground && !terrain_mesh_create(&drawer->land, scene, &frame, error)) ||
        !(((drawer->order || !tree) && prepare_slots(drawer, scene) &&
           draw_lists_create(&drawer->lists, &drawer->geometry, scene, tree)) ||
          FAIL_MEMORY(error)) ||
        !moving_create(&drawer->moving, scene, error) || !gl_check("loading the level", error)) {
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
    size_t bytes =
        mesh_bytes(&drawer->geometry) + 3 * sizeof(uint32_t) * drawer->geometry.triangles.count;
    // An order keeps a plane and a few indices for each fragment.
    bytes += drawer->tree ? 40 * drawer->tree->fragments.count : 0;
    bytes += terrain_pages_bytes(&drawer->land.pages);
    for (size_t i = 0; i < drawer->scene->images.count; i++) {
        const image *picture = &drawer->scene->images.items[i];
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
    draw_lists_free(&drawer->lists);
    moving_free(&drawer->moving);
    occlusion_free(&drawer->walls);
    peeler_free(&drawer->layers);
    target_free(&drawer->picture);
    mesh_free(&drawer->geometry);
    terrain_mesh_free(&drawer->land);
    slot_finder_free(&drawer->slots);
    surface_shader_free(&drawer->shader);
    surface_table_free(&drawer->table);
    clv_order_destroy(drawer->order);
    free(drawer);
}

bool renderer_set_paint(renderer *drawer, const paint_coat *coat, clv_error *error)
{
    const bool *hides_polygon = drawer->lists.hides_polygon;
    draw_lists_free(&drawer->lists);
    drawer->lists = (draw_lists){0};
    mesh_free(&drawer->geometry);
    bool done =
        mesh_create(&drawer->geometry, drawer->scene, drawer->tree, coat,
                    drawer->table.row_of_polygon, &drawer->shader.frame, error) &&
        (draw_lists_create(&drawer->lists, &drawer->geometry, drawer->scene, drawer->tree) ||
         FAIL_MEMORY(error));
    draw_lists_hide(&drawer->lists, hides_polygon);
    return done;
}

bool renderer_set_cast(renderer *drawer, const clv_scene *cast, const bool *hides_polygon,
                       clv_error *error)
{
    const clv_scene *moving = cast ? cast : drawer->scene;
    draw_lists_hide(&drawer->lists, hides_polygon);
    slot_finder_free(&drawer->slots);
    drawer->slots = (slot_finder){0};
    return (prepare_slots(drawer, moving) || FAIL_MEMORY(error)) &&
           moving_set_cast(&drawer->moving, moving, error);
}

const bool *renderer_hidden_polygons(const renderer *drawer)
{
    return drawer->lists.hides_polygon;
}

bool renderer_is_animated(const renderer *drawer)
{
    return drawer->moving.is_animated || drawer->guests.are_animated;
}

const pose_set *renderer_poses(const renderer *drawer)
{
    return &drawer->moving.poses;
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
