#include "formats/archive/archive.h"

#include "base/input_limits.h"
#include "formats/common/bytes.h"
#include "formats/common/files.h"
#include "platform/lazy_library.h"

#include <zip.h>

#define ZIP_FUNCTIONS(F)                                                                           \
    F(zip_discard)                                                                                 \
    F(zip_error_fini)                                                                              \
    F(zip_error_init)                                                                              \
    F(zip_error_strerror)                                                                          \
    F(zip_fclose)                                                                                  \
    F(zip_fopen_index)                                                                             \
    F(zip_fread)                                                                                   \
    F(zip_get_name)                                                                                \
    F(zip_get_num_entries)                                                                         \
    F(zip_open_from_source)                                                                        \
    F(zip_source_buffer_create)                                                                    \
    F(zip_source_free)                                                                             \
    F(zip_stat_index)                                                                              \
    F(zip_strerror)
LAZY_DECLARE(libzip, ZIP_FUNCTIONS);
LAZY_DEFINE(libzip, ZIP_FUNCTIONS)

// A .pak starts with "PACK" and its directory's offset and size. An entry is a name, an offset
// and a size.
enum {
    PAK_HEADER_BYTES = 12,
    PAK_NAME_BYTES = 56,
    PAK_ENTRY_BYTES = 64,
};

struct archive {
    GBytes *file;
    zip_t *zip;            // NULL for a .pak
    byte_span pak_entries; // none for a .pk3
    GHashTable *members;   // key to the number of its entry
    uint64_t unpacked;     // bytes read so far
};

bool archive_is_named(const char *path)
{
    return file_has_extension(path, ARCHIVE_EXTENSIONS);
}

char *archive_key(const char *name)
{
    char *key = g_strdelimit(g_ascii_strdown(name, -1), "\\", '/'), *end = key;
    for (const char *at = key; *at; at++) {
        if (*at != '/' || (end > key && end[-1] != '/')) {
            *end++ = *at;
        }
    }
    *end = '\0';
    return key;
}

static void add_member(archive *packed, const char *name, size_t entry)
{
    g_hash_table_insert(packed->members, archive_key(name), g_memdup2(&entry, sizeof entry));
}

static bool list_pak(archive *packed, clv_error *error)
{
    byte_span file = span_of(packed->file);
    if (file.size >= PAK_HEADER_BYTES) {
        packed->pak_entries = span_part(file, u32_at(file.start + 4), u32_at(file.start + 8));
    }
    size_t count = packed->pak_entries.size / PAK_ENTRY_BYTES;
    if (count > LIMIT_ARCHIVE_MEMBERS) {
        return FAIL(error, CLV_ERROR_LIMIT, "it holds more than %u files", LIMIT_ARCHIVE_MEMBERS);
    }
    // Backwards, as the game takes the first of two entries with one name.
    for (size_t i = count; i-- > 0;) {
        g_autofree char *name = g_strndup(
            (const char *)packed->pak_entries.start + i * PAK_ENTRY_BYTES, PAK_NAME_BYTES);
        add_member(packed, name, i);
    }
    return packed->pak_entries.start ||
           FAIL(error, CLV_ERROR_FORMAT,
                "the archive is cut short or damaged: its directory lies outside it");
}

static bool list_zip(archive *packed, clv_error *error)
{
    if (!libzip_load(error)) {
        return false;
    }
    byte_span file = span_of(packed->file);
    zip_error_t cause;
    libzip.zip_error_init(&cause);
    zip_source_t *buffer = libzip.zip_source_buffer_create(file.start, file.size, 0, &cause);
    packed->zip = buffer ? libzip.zip_open_from_source(buffer, ZIP_RDONLY, &cause) : NULL;
    if (!packed->zip) {
        error_set(error, CLV_ERROR_FORMAT, "it is cut short, or is no PAK or ZIP archive (%s)",
                  libzip.zip_error_strerror(&cause));
        libzip.zip_source_free(buffer);
    }
    libzip.zip_error_fini(&cause);
    size_t count = packed->zip ? (size_t)libzip.zip_get_num_entries(packed->zip, 0) : 0;
    if (count > LIMIT_ARCHIVE_MEMBERS) {
        return FAIL(error, CLV_ERROR_LIMIT, "it holds more than %u files", LIMIT_ARCHIVE_MEMBERS);
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = libzip.zip_get_name(packed->zip, i, ZIP_FL_ENC_RAW);
        add_member(packed, name ? name : "", i);
    }
    return packed->zip != NULL;
}

archive *archive_open(const char *path, clv_error *error)
{
    g_autoptr(archive) packed = g_new0(archive, 1);
    packed->members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    packed->file = file_map(path, error);
    bool done =
        packed->file && (span_starts_with(span_of(packed->file), "PACK") ? list_pak(packed, error)
                                                                         : list_zip(packed, error));
    return done ? g_steal_pointer(&packed) : NULL;
}

void archive_close(archive *packed)
{
    if (packed) {
        if (packed->zip) {
            libzip.zip_discard(packed->zip);
        }
        g_hash_table_unref(packed->members);
        g_bytes_unref(packed->file);
        g_free(packed);
    }
}

static int by_place(const void *first, const void *second, void *members)
{
    const size_t *a = g_hash_table_lookup(members, first),
                 *b = g_hash_table_lookup(members, second);
    return *a < *b ? -1 : *a > *b;
}

GList *archive_keys(const archive *packed)
{
    return g_list_sort_with_data(g_hash_table_get_keys(packed->members), by_place, packed->members);
}

bool archive_has(const archive *packed, const char *key)
{
    return g_hash_table_contains(packed->members, key);
}

// The limits are checked before a byte is unpacked.
static char *make_room(archive *packed, uint64_t size, clv_error *error)
{
    if (size > LIMIT_MEMBER_BYTES || packed->unpacked + size > LIMIT_FILE_BYTES) {
        error_set(error, CLV_ERROR_LIMIT,
                  "it unpacks to more than %d MB, or its archive to more than %d MB in all",
                  LIMIT_MEMBER_BYTES / 1000000, LIMIT_FILE_BYTES / 1000000);
        return NULL;
    }
    packed->unpacked += size;
    char *room = g_try_malloc0(size + 1);
    return room || FAIL_MEMORY(error) ? room : NULL;
}

static GBytes *read_pak(archive *packed, size_t number, clv_error *error)
{
    const uint8_t *place = packed->pak_entries.start + number * PAK_ENTRY_BYTES + PAK_NAME_BYTES;
    byte_span stored = span_part(span_of(packed->file), u32_at(place), u32_at(place + 4));
    if (!stored.start) {
        error_set(error, CLV_ERROR_FORMAT, "it lies outside its archive");
        return NULL;
    }
    char *room = make_room(packed, stored.size, error);
    return room ? g_bytes_new_take(memcpy(room, stored.start, stored.size), stored.size) : NULL;
}

static GBytes *read_zip(archive *packed, size_t number, clv_error *error)
{
    zip_stat_t facts = {0};
    libzip.zip_stat_index(packed->zip, number, 0, &facts);
    g_autofree char *room = make_room(packed, facts.size, error);
    if (!room) {
        return NULL;
    }
    zip_file_t *member = libzip.zip_fopen_index(packed->zip, number, 0);
    if (!member) {
        error_set(error, CLV_ERROR_FORMAT, "it cannot be unpacked (%s)",
                  libzip.zip_strerror(packed->zip));
        return NULL;
    }
    // The checksum is compared on reading past the end.
    bool done = libzip.zip_fread(member, room, facts.size) == (zip_int64_t)facts.size &&
                libzip.zip_fread(member, &(char){0}, 1) == 0;
    libzip.zip_fclose(member);
    return done || FAIL(error, CLV_ERROR_FORMAT, "it is damaged in its archive")
               ? g_bytes_new_take(g_steal_pointer(&room), facts.size)
               : NULL;
}

GBytes *archive_read(archive *packed, const char *key, clv_error *error)
{
    const size_t *number = g_hash_table_lookup(packed->members, key);
    return packed->zip ? read_zip(packed, *number, error) : read_pak(packed, *number, error);
}
