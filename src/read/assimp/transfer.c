#include "read/assimp/transfer.h"

#include "read/files.h"

typedef struct heading {
    bool is_read;
    clv_error error;
    int up_axis;
    size_t vertices, corners, polygons, materials, images, warnings, missing_textures;
} heading;

static void send_bytes(FILE *stream, const void *bytes, size_t size)
{
    if (size > 0) {
        fwrite(bytes, size, 1, stream);
    }
}

static bool receive_bytes(FILE *stream, void *bytes, size_t size)
{
    return size == 0 || fread(bytes, size, 1, stream) == 1;
}

#define SEND_ARRAY(stream, array)                                                                  \
    send_bytes(stream, (array).items, (array).count * sizeof *(array).items)

#define RECEIVE_ARRAY(stream, array, wanted, error)                                                \
    ((ARRAY_RESIZE(array, wanted) || FAIL_MEMORY(error)) &&                                        \
     receive_bytes(stream, (array).items, (wanted) * sizeof *(array).items))

static void send_text(FILE *stream, const char *text)
{
    send_bytes(stream, text, strlen(text) + 1);
}

// Free it with g_free. It is empty once the stream has ended.
static char *receive_text(FILE *stream)
{
    GString *text = g_string_new(NULL);
    for (int letter; (letter = getc(stream)) > 0;) {
        g_string_append_c(text, (char)letter);
    }
    return g_string_free(text, FALSE);
}

static size_t pixel_bytes(const image *picture)
{
    return 4 * (size_t)picture->width * (size_t)picture->height;
}

// At once, so that a file that makes the child crash is watched too.
void send_path(void *stream, const char *path)
{
    if (*path) {
        send_text(stream, path);
        fflush(stream);
    }
}

void send_outcome(FILE *stream, const clv_scene *scene, const clv_error *error)
{
    send_text(stream, "");
    if (!scene) {
        send_bytes(stream, &(heading){.error = *error}, sizeof(heading));
        return;
    }
    heading head = {.is_read = true,
                    .up_axis = scene->up_axis,
                    .vertices = scene->vertices.count,
                    .corners = scene->corners.count,
                    .polygons = scene->polygons.count,
                    .materials = scene->materials.count,
                    .images = scene->images.count,
                    .warnings = scene->warnings.count,
                    .missing_textures = scene->missing_textures.count};
    send_bytes(stream, &head, sizeof head);
    SEND_ARRAY(stream, scene->vertices);
    SEND_ARRAY(stream, scene->corners);
    SEND_ARRAY(stream, scene->polygons);
    for (size_t i = DEFAULT_MATERIAL + 1; i < head.materials; i++) {
        send_text(stream, scene->materials.items[i].name);
        send_bytes(stream, &scene->materials.items[i], sizeof(material));
    }
    for (size_t i = 0; i < head.images; i++) {
        const image *picture = &scene->images.items[i];
        send_text(stream, picture->name);
        send_bytes(stream, picture, sizeof *picture);
        send_bytes(stream, picture->pixels, pixel_bytes(picture));
    }
    for (size_t i = 0; i < head.warnings; i++) {
        send_text(stream, scene->warnings.items[i].message);
        send_bytes(stream, &scene->warnings.items[i].code, sizeof(warning_code));
    }
    for (size_t i = 0; i < head.missing_textures; i++) {
        send_text(stream, scene->missing_textures.items[i]);
    }
}

// Each of these takes the rest of an item that starts with the text.

static bool receive_material(FILE *stream, const char *text, clv_scene *scene, clv_error *error)
{
    material look;
    if (!receive_bytes(stream, &look, sizeof look)) {
        return false;
    }
    look.name = text;
    return scene_add_material(scene, look, error);
}

static bool receive_image(FILE *stream, const char *text, clv_scene *scene, clv_error *error)
{
    image picture;
    if (!receive_bytes(stream, &picture, sizeof picture)) {
        return false;
    }
    picture.name = text;
    picture.pixels = heap_take(scene->heap, pixel_bytes(&picture));
    return (picture.pixels || FAIL_MEMORY(error)) && scene_add_image(scene, picture, error) &&
           receive_bytes(stream, picture.pixels, pixel_bytes(&picture));
}

static bool receive_warning(FILE *stream, const char *text, clv_scene *scene,
                            G_GNUC_UNUSED clv_error *error)
{
    warning_code code;
    if (!receive_bytes(stream, &code, sizeof code)) {
        return false;
    }
    scene_warn(scene, code, "%s", text);
    return true;
}

static bool receive_missing(FILE *stream, const char *text, clv_scene *scene, clv_error *error)
{
    return !feof(stream) && scene_note_missing_texture(scene, text, error);
}

static bool receive_items(FILE *stream, size_t count,
                          bool (*receive)(FILE *, const char *, clv_scene *, clv_error *),
                          clv_scene *scene, clv_error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        g_autofree char *text = receive_text(stream);
        done = receive(stream, text, scene, error);
    }
    return done;
}

bool receive_outcome(FILE *stream, clv_scene *scene, clv_error *error)
{
    for (;;) {
        g_autofree char *path = receive_text(stream);
        if (!*path) {
            break;
        }
        files_tell_observer(path);
    }
    heading head;
    if (!receive_bytes(stream, &head, sizeof head)) {
        return false;
    }
    if (!head.is_read) {
        return FAIL(error, head.error.code, "%s", head.error.message);
    }
    scene->up_axis = head.up_axis;
    return RECEIVE_ARRAY(stream, scene->vertices, head.vertices, error) &&
           RECEIVE_ARRAY(stream, scene->corners, head.corners, error) &&
           RECEIVE_ARRAY(stream, scene->polygons, head.polygons, error) &&
           receive_items(stream, head.materials - 1, receive_material, scene, error) &&
           receive_items(stream, head.images, receive_image, scene, error) &&
           receive_items(stream, head.warnings, receive_warning, scene, error) &&
           receive_items(stream, head.missing_textures, receive_missing, scene, error);
}
