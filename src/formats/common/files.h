// Reading files, and finding those that other files name.
#ifndef FORMATS_COMMON_FILES_H
#define FORMATS_COMMON_FILES_H

#include "formats/reader.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

// From now on, reports each file that this thread reads, or looks for by a name in another file.
// It is the thread's setting and not a reader's, so that no format has to pass it on.
void files_observe(void (*notify)(void *context, const char *path), void *context);

// Tells the observer, and counts the file among the inputs that no output may replace. Every file
// that is read must pass through here, as it does in all the functions below.
void files_notify_observer(const char *path);

// Whether the path is a plain file that can be read, is not empty and is within the size limit.
bool file_check(const char *path, clv_error *error);

// The contents, with a NUL after their end, or NULL.
GBytes *file_read(const char *path, clv_error *error);

// As file_read, for a large file of which little is needed. No NUL follows the contents.
GBytes *file_map(const char *path, clv_error *error);

// As file_read, less a byte-order mark. The text holds no NUL.
GBytes *file_read_text(const char *path, clv_error *error);

// The same for what file_read gave, which may be NULL.
GBytes *bytes_as_text(GBytes *bytes, clv_error *error);

// As file_read and file_read_text, for the reader's own file, which may lie inside an archive.
GBytes *reader_bytes(const reader *in);
GBytes *reader_text(const reader *in);

// Whether the name ends, in any letter case, in one of the extensions, which spaces separate.
bool file_has_extension(const char *name, const char *extensions);

// The file that `name` means in the folder, with either kind of slash and in any letter case.
// Free it with g_free. NULL if none.
char *file_find_under(const char *folder, const char *name);
char *folder_find_under(const char *folder, const char *name);

// The same for a name inside the file `named_in`: beside that file, else under a data path.
char *file_find(const reader *in, const char *named_in, const char *name);

// As file_find, for a name that an exporter wrote on another machine: its leading folders are
// dropped one by one, and last a folder called "textures" is tried.
char *file_find_moved(const reader *in, const char *named_in, const char *name);

#endif
