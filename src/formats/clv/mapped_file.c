#include "formats/clv/mapped_file.h"

#include "platform/memory.h"

mapped_file *mapped_file_open(const char *path, clv_error *error)
{
    g_autoptr(GError) cause = NULL;
    GMappedFile *mapping = g_mapped_file_new(path, FALSE, &cause);
    if (!mapping) {
        error_set(error, CLV_ERROR_FILE, "cannot be read: %s", cause->message);
        return NULL;
    }
    mapped_file *file = g_new(mapped_file, 1);
    *file = (mapped_file){.path = g_strdup(path), .mapping = mapping};
    if (!compiled_file_read(&file->stored, g_mapped_file_get_contents(mapping),
                            g_mapped_file_get_length(mapping), error)) {
        mapped_file_close(file);
        return NULL;
    }
    return file;
}

void mapped_file_close(mapped_file *file)
{
    g_mapped_file_unref(file->mapping);
    g_free(file->path);
    g_free(file);
}

void mapped_file_release(const mapped_file *file, uint32_t first_chunk, uint32_t end_chunk)
{
    memory_release_mapped(file->stored.bytes, compiled_file_chunk_start(&file->stored, first_chunk),
                          compiled_file_chunk_start(&file->stored, end_chunk));
}
