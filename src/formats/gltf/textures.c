#include "formats/gltf/textures.h"

#include "formats/common/files.h"
#include "formats/gltf/buffers.h"
#include "formats/gltf/constants.h"

// KHR_texture_transform scales, then turns about the image's top left corner, then moves. It may
// name another set of coordinates than the texture's own, which is there for those who lack it.
static bool read_mapping(const field *use, gltf_mapping *mapping)
{
    field extension;
    double offset[] = {0, 0}, scale[] = {1, 1}, angle = 0;
    if (!member_count(use, "texCoord", 0, UINT32_MAX, &mapping->set) ||
        !GLTF_EXTENSION(use, "KHR_texture_transform", &extension) ||
        !member_count(&extension, "texCoord", 0, UINT32_MAX, &mapping->set) ||
        !gltf_numbers(&extension, "offset", 2, offset) ||
        !gltf_numbers(&extension, "scale", 2, scale) ||
        !member_number(&extension, "rotation", -INFINITY, INFINITY, &angle)) {
        return false;
    }
    mapping->is_used = true;
    mapping->transform = (transform){.x = {scale[0] * cos(angle), -scale[0] * sin(angle), 0},
                                     .y = {scale[1] * sin(angle), scale[1] * cos(angle), 0},
                                     .origin = {offset[0], offset[1], 0}};
    return true;
}

static clv_wrap wrap_of(uint32_t mode)
{
    return mode == GLTF_CLAMP    ? CLV_WRAP_CLAMP
           : mode == GLTF_MIRROR ? CLV_WRAP_MIRROR
                                 : CLV_WRAP_REPEAT;
}

static bool read_sampler(const gltf_file *file, const field *listed, gltf_texture *result)
{
    field sampler;
    uint32_t across = GLTF_REPEAT, down = GLTF_REPEAT, filter = GLTF_LINEAR;
    bool done = gltf_follow_member(file, listed, "sampler", GLTF_SAMPLERS, &sampler) &&
                member_count(&sampler, "wrapS", 0, UINT32_MAX, &across) &&
                member_count(&sampler, "wrapT", 0, UINT32_MAX, &down) &&
                member_count(&sampler, "magFilter", 0, UINT32_MAX, &filter);
    result->wrap[0] = wrap_of(across);
    result->wrap[1] = wrap_of(down);
    result->nearest = filter == GLTF_NEAREST;
    return done;
}

// Takes the WebP image, or else the plain one. Failing both, it takes that of any other extension,
// such as a KTX2 image, so that this is listed as missing.
static bool choose_image(const gltf_file *file, const field *listed, field *picture)
{
    field webp, extensions;
    bool done = GLTF_EXTENSION(listed, "EXT_texture_webp", &webp) &&
                gltf_object(listed, "extensions", &extensions) &&
                gltf_follow_member(file, json_object_get(webp.json, "source") ? &webp : listed,
                                   "source", GLTF_IMAGES, picture);
    for (void *at = done ? json_object_iter(extensions.json) : NULL; done && at && !picture->json;
         at = json_object_iter_next(extensions.json, at)) {
        field other = field_member(&extensions, json_object_iter_key(at));
        done = gltf_follow_member(file, &other, "source", GLTF_IMAGES, picture);
    }
    return done;
}

static bool load_image(gltf_file *file, const field *listed, texture *loaded)
{
    field picture, view;
    if (!choose_image(file, listed, &picture) ||
        !gltf_follow_member(file, &picture, "bufferView", GLTF_BUFFER_VIEWS, &view)) {
        return false;
    }
    // A texture or an image that names no data is loaded as one of no bytes, and so is missing.
    byte_span held = {(const uint8_t *)listed->json, 0};
    g_autofree char *file_name = view.json ? NULL : gltf_file_name(file, &picture);
    bool has_data_uri = !view.json && !file_name && json_object_get(picture.json, "uri");
    if ((view.json && !gltf_view_bytes(file, &view, &held)) ||
        (has_data_uri && !gltf_data_uri_bytes(file, &picture, &held))) {
        return false;
    }
    g_autofree char *own_name = gltf_name(picture.json ? &picture : listed);
    image_source from = {.name = file_name ? file_name : own_name,
                         .named_in = file->in->path,
                         .bytes = file_name ? NULL : held.start,
                         .size = held.size};
    return texture_load(file->in, from, (image_source){0}, loaded);
}

bool gltf_load_texture(gltf_file *file, const field *object, const char *key, gltf_texture *result)
{
    *result = (gltf_texture){.loaded.image = NO_INDEX};
    field use, listed;
    return gltf_object(object, key, &use) &&
           (!use.json ||
            (member_is_given(&use, "index") &&
             gltf_follow_member(file, &use, "index", GLTF_TEXTURES, &listed) &&
             read_mapping(&use, &result->mapping) && read_sampler(file, &listed, result) &&
             load_image(file, &listed, &result->loaded)));
}

void gltf_find_image_files(gltf_file *file)
{
    for (size_t i = 0; i < gltf_count(file, GLTF_IMAGES); i++) {
        field picture = field_item(&file->lists[GLTF_IMAGES], i);
        g_autofree char *name = gltf_file_name(file, &picture);
        g_free(name ? file_find_moved(file->in, file->in->path, name) : NULL);
    }
}
