// One .pak or .pk3 file.
#ifndef FORMATS_ARCHIVE_ARCHIVE_H
#define FORMATS_ARCHIVE_ARCHIVE_H

#include "base/error.h"

#include <glib.h>

#define ARCHIVE_EXTENSIONS ".pak .pk3"

typedef struct archive archive;

// Whether the path has one of the extensions.
bool archive_is_named(const char *path);

// The contents decide the kind, not the name. NULL if it fails.
archive *archive_open(const char *path, clv_error *error);
void archive_close(archive *packed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(archive, archive_close)

// A name as the games compare it: in lower case, with single forward slashes and none in front.
char *archive_key(const char *name);

// The keys of all members, in the order in which they are stored. Free the list with g_list_free.
GList *archive_keys(const archive *packed);
bool archive_has(const archive *packed, const char *key);

// The contents of a member that is there, with a NUL after their end, or NULL.
GBytes *archive_read(archive *packed, const char *key, clv_error *error);

#endif
