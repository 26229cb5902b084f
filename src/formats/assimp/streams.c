// The files that assimp opens. Going through here, it finds a model's other parts as textures are
// found, and never sees a byte-order mark, which several of its importers stumble on.
#include "formats/assimp/child.h"
#include "formats/assimp/import.h"
#include "formats/common/files.h"

#include <stdio.h>

typedef struct stream {
    struct aiFile calls; // first, so that assimp's pointer to it points to the whole
    FILE *file;
    long start, end;
} stream;

static size_t read_stream(struct aiFile *handle, char *buffer, size_t size, size_t count)
{
    return fread(buffer, size, count, ((stream *)handle)->file);
}

static size_t position_of(struct aiFile *handle)
{
    const stream *open = (stream *)handle;
    return (size_t)(ftell(open->file) - open->start);
}

static size_t size_of(struct aiFile *handle)
{
    const stream *open = (stream *)handle;
    return (size_t)(open->end - open->start);
}

static enum aiReturn seek_stream(struct aiFile *handle, size_t offset, enum aiOrigin origin)
{
    const stream *open = (stream *)handle;
    int from = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    long distance = (long)(offset + (from == SEEK_SET ? (size_t)open->start : 0));
    return fseek(open->file, distance, from) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

// assimp puts the model's folder in front of a name, and leaves a URI's escapes in it.
static char *locate(const reader *in, const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return g_strdup(path);
    }
    const char *slash = strrchr(in->path, '/');
    size_t folder_length = slash ? (size_t)(slash + 1 - in->path) : 0;
    const char *name = strncmp(path, in->path, folder_length) == 0 ? path + folder_length : path;
    g_autofree char *decoded = g_uri_unescape_string(name, NULL);
    return file_find_moved(in, in->path, decoded ? decoded : name);
}

static struct aiFile *open_stream(struct aiFileIO *files, const char *name, const char *mode)
{
    const reader *in = (const reader *)files->UserData;
    g_autofree char *path = mode[0] == 'r' ? locate(in, name) : NULL;
    FILE *file = path && file_check(path, NULL) ? fopen(path, "rb") : NULL;
    if (!file) {
        return NULL;
    }
    char head[4] = {0};
    bool has_mark = fread(head, 3, 1, file) == 1 && strcmp(head, BYTE_ORDER_MARK) == 0;
    stream *open = g_new(stream, 1);
    *open = (stream){
        .calls = {.ReadProc = read_stream,
                  .TellProc = position_of,
                  .FileSizeProc = size_of,
                  .SeekProc = seek_stream},
        .file = file,
        // Raw numbers may start with the same three bytes.
        .start = has_mark && strcmp(path, in->path) == 0 ? 3 : 0,
        .end = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0,
    };
    seek_stream(&open->calls, 0, aiOrigin_SET);
    child_allow_for_file(size_of(&open->calls));
    return &open->calls;
}

static void close_stream(struct aiFileIO *files G_GNUC_UNUSED, struct aiFile *handle)
{
    fclose(((stream *)handle)->file);
    g_free(handle);
}

struct aiFileIO import_streams(reader *in)
{
    return (struct aiFileIO){open_stream, close_stream, (aiUserData)in};
}
