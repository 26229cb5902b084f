// The lump of textures: those that the map names, and the other frames of those that are animated.
#include "base/input_limits.h"
#include "formats/quake/compile/project.h"
#include "formats/quake/surface.h"

// An animated texture's name is "+", a frame, and the name that its frames share. A game switches
// between the two runs.
static const char *const frame_runs[] = {"0123456789", "abcdefghij"};

enum {
    TEXTURE_STEP = 16, // the original engines refuse a side that is not a multiple of this
    SKY_SIDE = 128,    // of each of its two layers
    SQUARE_SIDE = 16,  // of a placeholder
};

typedef struct texture_list {
    map_project *made;
    image_store *store;
    GHashTable *numbers; // a stored name to its place plus 1
    index_array offsets; // in the pictures
    GByteArray *pictures;
} texture_list;

static void append_placeholder(texture_list *list, const char *name, const int size[2])
{
    static const uint8_t greys[] = {5, 10}; // in Quake's palette
    size_t width = (size_t)size[0], count = width * (size_t)size[1];
    g_autofree uint8_t *indices = g_malloc(count);
    for (size_t i = 0; i < count; i++) {
        indices[i] = greys[(i % width / SQUARE_SIDE + i / width / SQUARE_SIDE) % 2];
    }
    miptex_encode(&(miptex){size[0], size[1], indices, NULL}, (byte_span){0}, name, list->pictures);
}

static void append_picture(texture_list *list, const char *own_name, const char *name,
                           const map_image *found, stored_texture *added)
{
    clv_source *source = list->made->source;
    const wad_lump *lump = wad_set_find(&list->store->wads, own_name);
    miptex stored;
    if (lump && wad_lump_parse(lump, &stored, NULL) && !stored.palette) {
        miptex_encode(&stored, lump->bytes, name, list->pictures);
        if (stored.width % TEXTURE_STEP != 0 || stored.height % TEXTURE_STEP != 0) {
            source_warn(source, WARNING_ASSUMED,
                        "texture \"%.60s\" is %d x %d, and some engines need multiples of %d",
                        own_name, stored.width, stored.height, TEXTURE_STEP);
        }
        return;
    }
    if (!found->is_missing) {
        source_warn(source, WARNING_MISSING_TEXTURE,
                    "texture \"%.60s\" is not in a Quake WAD, and so is stored as a placeholder",
                    own_name);
    }
    bool is_sky = surface_of_name(name).substance == SUBSTANCE_SKY;
    append_placeholder(list, name, is_sky ? (int[]){2 * SKY_SIDE, SKY_SIDE} : added->size);
}

static bool is_frame(const char *name)
{
    return name[0] == '+' && name[1] &&
           (strchr(frame_runs[0], name[1]) || strchr(frame_runs[1], name[1]));
}

// As the engine will see it. It knows a sky, and matches frames, only in lower case.
static char *stored_name(const texture_list *list, const char *own_name)
{
    const char *slash = strrchr(own_name, '/');
    own_name = slash ? slash + 1 : own_name;
    char *name = g_ascii_strdown(own_name, (gssize)MIN(strlen(own_name), MIPTEX_NAME_BYTES - 1));
    if (name[0] == '+' && !is_frame(name)) {
        source_warn(
            list->made->source, WARNING_ASSUMED,
            "texture \"%.60s\" is stored with \"_\" for its \"+\", which engines allow only "
            "before a frame from 0 to 9 or from a to j",
            own_name);
        name[0] = '_';
    }
    return name;
}

static bool find_or_add(texture_list *list, const char *own_name, stored_texture *found)
{
    g_autofree char *name = stored_name(list, own_name);
    size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(list->numbers, name));
    map_image picture;
    if (!image_store_load(list->store, (image_request){.name = own_name}, &picture)) {
        return false;
    }
    *found = (stored_texture){known > 0 ? (uint32_t)known - 1 : (uint32_t)list->offsets.count,
                              {picture.width, picture.height}};
    if (known > 0) {
        return true;
    }
    if (!ARRAY_PUSH(list->offsets, list->pictures->len)) {
        return FAIL_MEMORY(list->store->in->error);
    }
    append_picture(list, own_name, name, &picture, found);
    g_byte_array_append(list->pictures, (const uint8_t[3]){0}, -list->pictures->len % 4);
    g_hash_table_insert(list->numbers, g_steal_pointer(&name),
                        GSIZE_TO_POINTER(list->offsets.count)); // NOLINT(performance-no-int-to-ptr)
    return list->pictures->len <= LIMIT_MAP_TEXTURE_PIXELS ||
           FAIL(list->store->in->error, CLV_ERROR_LIMIT,
                "the textures have more than %u million pixels",
                LIMIT_MAP_TEXTURE_PIXELS / 1000000);
}

// An engine stops at a gap in a run, so every frame before the last that exists is added.
static bool add_frames(texture_list *list, const char *own_name)
{
    g_autofree char *name = stored_name(list, own_name);
    char own = name[0] ? name[1] : 0;
    bool done = true;
    for (size_t run = 0; is_frame(name) && run < COUNT_OF(frame_runs); run++) {
        bool is_wanted = false;
        for (size_t i = strlen(frame_runs[run]); done && i-- > 0;) {
            name[1] = frame_runs[run][i];
            is_wanted |= name[1] == own || wad_set_find(&list->store->wads, name);
            done = !is_wanted || find_or_add(list, name, &(stored_texture){0});
        }
    }
    return done;
}

bool project_write_textures(map_project *made, image_store *store)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GByteArray) pictures = g_byte_array_new();
    texture_list list = {made, store, numbers, .pictures = pictures};
    const clv_source *source = made->source;
    bool done =
        ARRAY_RESIZE(made->textures, source->materials.count) || FAIL_MEMORY(store->in->error);
    for (size_t i = DEFAULT_MATERIAL + 1; done && i < source->materials.count; i++) {
        const char *name = source->materials.items[i].name;
        done = find_or_add(&list, name, &made->textures.items[i]) && add_frames(&list, name);
    }
    uint32_t count = (uint32_t)list.offsets.count;
    append_32(made->texture_lump, count);
    for (uint32_t i = 0; i < count; i++) {
        append_32(made->texture_lump, 4 * (1 + count) + list.offsets.items[i]);
    }
    g_byte_array_append(made->texture_lump, pictures->data, pictures->len);
    ARRAY_FREE(list.offsets);
    return done;
}
