#include "formats/doom/lumps.h"

#include "formats/common/files.h"

enum {
    HEADER_SIZE = 12,
    ENTRY_SIZE = 16,
};

void lump_name_from(const void *field, char name[LUMP_NAME_LENGTH + 1])
{
    const char *text = field;
    memset(name, 0, LUMP_NAME_LENGTH + 1);
    for (size_t i = 0; i < LUMP_NAME_LENGTH && text[i]; i++) {
        name[i] = g_ascii_toupper(text[i]);
    }
}

// Whether the name is a mark such as F_START or FF_END. Inner ones, such as F1_END, change nothing.
static bool follow_mark(const char *name, lump_space *space)
{
    static const char *const prefixes[SPACE_COUNT][2] = {[SPACE_PATCHES] = {"P_", "PP_"},
                                                         [SPACE_FLATS] = {"F_", "FF_"},
                                                         [SPACE_SPRITES] = {"S_", "SS_"},
                                                         [SPACE_TEXTURES] = {"TX_", "TX_"}};
    bool starts = g_str_has_suffix(name, "_START");
    if (!starts && !g_str_has_suffix(name, "_END")) {
        return false;
    }
    for (lump_space named = SPACE_PATCHES; named < SPACE_COUNT; named++) {
        if (g_str_has_prefix(name, prefixes[named][0]) ||
            g_str_has_prefix(name, prefixes[named][1])) {
            *space = starts ? named : SPACE_GLOBAL;
        }
    }
    return true;
}

static bool read_directory(byte_span file, bool keeps_marks, lump_array *lumps, clv_error *error)
{
    if (span_starts_with(file, "WAD2") || span_starts_with(file, "WAD3")) {
        return FAIL(error, CLV_ERROR_FORMAT,
                    "this WAD holds Quake textures and no maps; give it to a .map with --data");
    }
    if (file.size < HEADER_SIZE ||
        !(span_starts_with(file, "IWAD") || span_starts_with(file, "PWAD"))) {
        return FAIL(error, CLV_ERROR_FORMAT, "not a Doom WAD, which starts with IWAD or PWAD");
    }
    byte_span directory =
        span_part(file, u32_at(file.start + 8), (uint64_t)u32_at(file.start + 4) * ENTRY_SIZE);
    if (!directory.start) {
        return FAIL(error, CLV_ERROR_FORMAT, "the WAD is cut short: its directory is past its end");
    }
    lump_space space = SPACE_GLOBAL;
    for (size_t at = 0; at < directory.size; at += ENTRY_SIZE) {
        const uint8_t *entry = directory.start + at;
        uint32_t size = u32_at(entry + 4);
        lump found = {.space = space, .bytes = span_part(file, size ? u32_at(entry) : 0, size)};
        lump_name_from(entry + 8, found.name);
        if (!found.bytes.start) {
            return FAIL(error, CLV_ERROR_FORMAT, "the WAD is cut short: lump %s is past its end",
                        found.name);
        }
        if ((keeps_marks || !follow_mark(found.name, &space)) && !ARRAY_PUSH(*lumps, found)) {
            return FAIL_MEMORY(error);
        }
    }
    return true;
}

bool wad_read_directory(byte_span file, lump_array *lumps, clv_error *error)
{
    return read_directory(file, false, lumps, error);
}

bool wad_read_entries(byte_span file, lump_array *lumps, clv_error *error)
{
    return read_directory(file, true, lumps, error);
}

const lump *lump_among(const lump *lumps, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(lumps[i].name, name) == 0) {
            return &lumps[i];
        }
    }
    return NULL;
}

static bool add_wad(lump_stack *stack, GBytes *wad, unsigned rank)
{
    g_ptr_array_add(stack->files, g_bytes_ref(wad));
    size_t first = stack->lumps.count;
    bool is_iwad = span_starts_with(span_of(wad), "IWAD");
    stack->has_iwad |= is_iwad;
    bool done = wad_read_directory(span_of(wad), &stack->lumps, stack->in->error);
    for (size_t i = first; i < stack->lumps.count; i++) {
        stack->lumps.items[i].rank = is_iwad && rank < UINT_MAX ? 0 : rank;
        stack->lumps.items[i].is_of_iwad = is_iwad;
    }
    return done;
}

static lump_space space_of_key(const char *key)
{
    static const char *const folders[] = {[SPACE_PATCHES] = "patches/",
                                          [SPACE_FLATS] = "flats/",
                                          [SPACE_SPRITES] = "sprites/",
                                          [SPACE_TEXTURES] = "textures/"};
    lump_space space = SPACE_COUNT - 1;
    while (space > SPACE_GLOBAL && !g_str_has_prefix(key, folders[space])) {
        space--;
    }
    return space;
}

static bool add_member(lump_stack *stack, archive *packed, const char *key, unsigned rank)
{
    if (!strchr(key, '/') && g_str_has_suffix(key, ".wad")) {
        g_autoptr(GBytes) wad = archive_read(packed, key, stack->in->error);
        return wad && add_wad(stack, wad, rank);
    }
    lump found = {.space = space_of_key(key), .packed = packed, .key = key, .rank = rank};
    g_autofree char *name = g_path_get_basename(key);
    name[strcspn(name, ".")] = '\0';
    lump_name_from(g_strdelimit(name, "^", '\\'), found.name);
    return g_str_has_prefix(key, "maps/") || ARRAY_PUSH(stack->lumps, found) ||
           FAIL_MEMORY(stack->in->error);
}

static bool add_archive(lump_stack *stack, const char *path, unsigned rank)
{
    archive *packed = archive_open(path, stack->in->error);
    if (!packed) {
        return false;
    }
    g_ptr_array_add(stack->archives, packed);
    g_autoptr(GList) keys = g_list_sort(archive_keys(packed), (GCompareFunc)g_strcmp0);
    bool done = true;
    for (const GList *key = keys; done && key; key = key->next) {
        done = add_member(stack, packed, key->data, rank);
    }
    return done;
}

static bool add_file(lump_stack *stack, const char *path, unsigned rank)
{
    g_autoptr(GBytes) wad = archive_is_named(path) ? NULL : file_map(path, stack->in->error);
    if (archive_is_named(path) ? add_archive(stack, path, rank)
                               : wad && add_wad(stack, wad, rank)) {
        return true;
    }
    error_prefix(stack->in->error, "%s: ", path);
    return false;
}

static GStrv iwad_folders(const reader *in)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (size_t i = 0; i < in->job->options.data_path_count; i++) {
        g_strv_builder_add(folders, in->job->options.data_paths[i]);
    }
    const char *one = g_getenv("DOOMWADDIR"), *several = g_getenv("DOOMWADPATH");
    g_auto(GStrv) listed = g_strsplit(several ? several : "", G_SEARCHPATH_SEPARATOR_S, -1);
    g_strv_builder_add(folders, one ? one : "");
    g_strv_builder_addv(folders, (const char **)listed);
    const char *const *shared = g_get_system_data_dirs();
    for (const char *data = g_get_user_data_dir(); data; data = *shared++) {
        g_autofree char *games = g_build_filename(data, "games", "doom", NULL);
        g_autofree char *plain = g_build_filename(data, "doom", NULL);
        g_strv_builder_add_many(folders, games, plain, NULL);
    }
    return g_strv_builder_end(folders);
}

// Takes an IWAD from the first folder that has one. Within that folder it prefers a game that names
// its maps as this map is named, ExMy or MAPxx.
static char *find_iwad(const reader *in)
{
    static const char *const games[2][5] = {
        {"doom2.wad", "freedoom2.wad", "plutonia.wad", "tnt.wad", "freedm.wad"},
        {"doom.wad", "doomu.wad", "freedoom1.wad", "doom1.wad", "freedoom.wad"}};
    bool has_episodes = g_ascii_toupper(in->map[0]) == 'E' && g_ascii_isdigit(in->map[1]);
    g_auto(GStrv) folders = iwad_folders(in);
    for (char **folder = folders; *folder; folder++) {
        size_t count = g_file_test(*folder, G_FILE_TEST_IS_DIR) ? COUNT_OF(games[0]) : 0;
        for (size_t i = 0; i < 2 * count; i++) {
            char *path = file_find_under(*folder, games[has_episodes != (i >= count)][i % count]);
            if (path) {
                return path;
            }
        }
    }
    return NULL;
}

static void index_lump(lump_stack *stack, lump *added, char *name)
{
    GHashTable *names = stack->by_name[added->space];
    lump *held = g_hash_table_lookup(names, name);
    if (held && held->rank > added->rank) {
        // The IWAD is added last, and goes under all the rest.
        while (held->earlier && held->earlier->rank > added->rank) {
            held = (lump *)held->earlier;
        }
        added->earlier = held->earlier;
        held->earlier = added;
    } else {
        added->earlier = held;
        g_hash_table_insert(names, name, added);
    }
}

bool lump_stack_open(lump_stack *stack, reader *in, GBytes *wad)
{
    *stack =
        (lump_stack){.in = in,
                     .files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                     .archives = g_ptr_array_new_with_free_func((GDestroyNotify)archive_close)};
    bool done = true;
    for (size_t i = 0; done && i < in->job->options.data_path_count; i++) {
        const char *path = in->job->options.data_paths[i];
        done = g_file_test(path, G_FILE_TEST_IS_DIR) || add_file(stack, path, (unsigned)i + 1);
    }
    done = done && (!in->member || add_archive(stack, in->path, UINT_MAX - 1)) &&
           add_wad(stack, wad, UINT_MAX);
    g_autofree char *iwad = done && !stack->has_iwad ? find_iwad(in) : NULL;
    done = done && (!iwad || add_file(stack, iwad, 0));
    stack->has_iwad |= iwad != NULL;
    for (lump_space space = SPACE_GLOBAL; space < SPACE_COUNT; space++) {
        stack->by_name[space] = g_hash_table_new(g_str_hash, g_str_equal);
    }
    for (size_t i = 0; i < stack->lumps.count; i++) {
        index_lump(stack, &stack->lumps.items[i], stack->lumps.items[i].name);
    }
    return done;
}

void lump_stack_close(lump_stack *stack)
{
    for (lump_space space = SPACE_GLOBAL; space < SPACE_COUNT; space++) {
        g_hash_table_unref(stack->by_name[space]);
    }
    g_ptr_array_unref(stack->files);
    g_ptr_array_unref(stack->archives);
    ARRAY_FREE(stack->lumps);
}

const lump *lump_find(const lump_stack *stack, lump_space space, const char *name)
{
    for (size_t i = strpbrk(name, "/.") ? stack->lumps.count : 0; i-- > 0;) {
        const lump *member = &stack->lumps.items[i];
        if (member->key && g_ascii_strcasecmp(member->key, name) == 0) {
            return member;
        }
    }
    return g_hash_table_lookup(stack->by_name[space], name);
}

GPtrArray *lumps_named(const lump_stack *stack, const char *name)
{
    GPtrArray *found = g_ptr_array_new();
    for (const lump *at = lump_find(stack, SPACE_GLOBAL, name); at; at = at->earlier) {
        if (!at->key || !strchr(at->key, '/')) {
            g_ptr_array_add(found, (void *)at);
        }
    }
    for (guint i = 0; i < found->len / 2; i++) {
        SWAP(void *, found->pdata[i], found->pdata[found->len - 1 - i]);
    }
    return found;
}

byte_span lump_bytes(lump_stack *stack, const lump *found)
{
    if (!found || found->bytes.start) {
        return found ? found->bytes : (byte_span){0};
    }
    clv_error cause;
    GBytes *contents = archive_read(found->packed, found->key, &cause);
    if (!contents) {
        source_warn(stack->in->source, WARNING_MISSING_FILE, "%s", cause.message);
        return (byte_span){0};
    }
    g_ptr_array_add(stack->files, contents);
    return stack->lumps.items[found - stack->lumps.items].bytes = span_of(contents);
}
