#include "formats/assimp/transfer.h"

#include "formats/common/files.h"

typedef struct heading {
    bool is_read;
    clv_error error;
    int up_axis;
    size_t vertices, corners, polygons, materials, images, parts, instances, warnings,
        missing_textures;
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

// The path is flushed at once, so that a file that crashes the child is still watched for changes.
void send_path(void *stream, const char *path)
{
    if (*path) {
        send_text(stream, path);
        fflush(stream);
    }
}

void send_outcome(FILE *stream, const clv_source *source, const clv_error *error)
{
    send_text(stream, "");
    if (!source) {
        send_bytes(stream, &(heading){.error = *error}, sizeof(heading));
        return;
    }
    heading head = {.is_read = true,
                    .up_axis = source->up_axis,
                    .vertices = source->mesh.vertices.count,
                    .corners = source->mesh.corners.count,
                    .polygons = source->mesh.polygons.count,
                    .materials = source->materials.count,
                    .images = source->images.count,
                    .parts = source->parts.count,
                    .instances = source->instances.count,
                    .warnings = source->warnings.all.count,
                    .missing_textures = source->missing_textures.count};
    send_bytes(stream, &head, sizeof head);
    SEND_ARRAY(stream, source->mesh.vertices);
    SEND_ARRAY(stream, source->mesh.corners);
    SEND_ARRAY(stream, source->mesh.polygons);
    for (size_t i = DEFAULT_MATERIAL + 1; i < head.materials; i++) {
        send_text(stream, source->materials.items[i].name);
        send_bytes(stream, &source->materials.items[i], sizeof(clv_material));
    }
    for (size_t i = 0; i < head.images; i++) {
        const image *picture = &source->images.items[i];
        send_text(stream, picture->name);
        send_bytes(stream, picture, sizeof *picture);
        send_bytes(stream, picture->pixels, pixel_bytes(picture));
    }
    for (size_t i = 0; i < head.parts; i++) {
        send_text(stream, source->parts.items[i].name);
        send_bytes(stream, &source->parts.items[i], sizeof(named_part));
    }
    for (size_t i = 0; i < head.instances; i++) {
        send_text(stream, source->instances.items[i].name);
        send_bytes(stream, &source->instances.items[i], sizeof(instance));
    }
    for (size_t i = 0; i < head.warnings; i++) {
        send_text(stream, source->warnings.all.items[i].message);
        send_bytes(stream, &source->warnings.all.items[i].code, sizeof(warning_code));
    }
    for (size_t i = 0; i < head.missing_textures; i++) {
        send_text(stream, source->missing_textures.items[i]);
    }
}

// Each of these receives the rest of an item, whose name or message has arrived as `text`.

static bool receive_material(FILE *stream, const char *text, clv_source *source, clv_error *error)
{
    clv_material material;
    if (!receive_bytes(stream, &material, sizeof material)) {
        return false;
    }
    material.name = text;
    return source_add_material(source, material, error);
}

static bool receive_image(FILE *stream, const char *text, clv_source *source, clv_error *error)
{
    image picture;
    if (!receive_bytes(stream, &picture, sizeof picture)) {
        return false;
    }
    picture.name = text;
    picture.pixels = heap_take(source->heap, pixel_bytes(&picture));
    return (picture.pixels || FAIL_MEMORY(error)) && source_add_image(source, picture, error) &&
           receive_bytes(stream, picture.pixels, pixel_bytes(&picture));
}

static bool receive_part(FILE *stream, const char *text, clv_source *source, clv_error *error)
{
    named_part part;
    return receive_bytes(stream, &part, sizeof part) &&
           source_add_part(source, (named_part){text, part.line, part.entity, part.range}, error);
}

static bool receive_instance(FILE *stream, const char *text, clv_source *source, clv_error *error)
{
    instance placed;
    return receive_bytes(stream, &placed, sizeof placed) &&
           source_add_instance(source, (instance){text, placed.place, placed.range, placed.kind},
                               error);
}

static bool receive_warning(FILE *stream, const char *text, clv_source *source,
                            G_GNUC_UNUSED clv_error *error)
{
    warning_code code;
    if (!receive_bytes(stream, &code, sizeof code)) {
        return false;
    }
    source_warn(source, code, "%s", text);
    return true;
}

static bool receive_missing(FILE *stream, const char *text, clv_source *source, clv_error *error)
{
    return !feof(stream) && source_note_missing_texture(source, text, error);
}

static bool receive_items(FILE *stream, size_t count,
                          bool (*receive)(FILE *, const char *, clv_source *, clv_error *),
                          clv_source *source, clv_error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        g_autofree char *text = receive_text(stream);
        done = receive(stream, text, source, error);
    }
    return done;
}

bool receive_outcome(FILE *stream, clv_source *source, clv_error *error)
{
    for (;;) {
        g_autofree char *path = receive_text(stream);
        if (!*path) {
            break;
        }
        files_notify_observer(path);
    }
    heading head;
    if (!receive_bytes(stream, &head, sizeof head)) {
        return false;
    }
    if (!head.is_read) {
        return FAIL(error, head.error.code, "%s", head.error.message);
    }
    source->up_axis = head.up_axis;
    return RECEIVE_ARRAY(stream, source->mesh.vertices, head.vertices, error) &&
           RECEIVE_ARRAY(stream, source->mesh.corners, head.corners, error) &&
           RECEIVE_ARRAY(stream, source->mesh.polygons, head.polygons, error) &&
           receive_items(stream, head.materials - 1, receive_material, source, error) &&
           receive_items(stream, head.images, receive_image, source, error) &&
           receive_items(stream, head.parts, receive_part, source, error) &&
           receive_items(stream, head.instances, receive_instance, source, error) &&
           receive_items(stream, head.warnings, receive_warning, source, error) &&
           receive_items(stream, head.missing_textures, receive_missing, source, error);
}
