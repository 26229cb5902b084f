// A .clv file that is mapped into memory.
#ifndef FORMATS_CLV_MAPPED_FILE_H
#define FORMATS_CLV_MAPPED_FILE_H

#include "store/file.h"

#include <glib.h>

typedef struct mapped_file {
    compiled_file stored;
    char *path;
    GMappedFile *mapping;
} mapped_file;

mapped_file *mapped_file_open(const char *path, clv_error *error);
void mapped_file_close(mapped_file *file);

// Gives the pages of these chunks back to the system. They are read again if they are touched.
void mapped_file_release(const mapped_file *file, uint32_t first_chunk, uint32_t end_chunk);

#endif
