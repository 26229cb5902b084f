// A game's files, wherever they lie: loose in its folders, or in their archives.
//
// What is added later wins. Names may have either kind of slash and any letter case.
#ifndef FORMATS_ARCHIVE_SEARCH_PATH_H
#define FORMATS_ARCHIVE_SEARCH_PATH_H

#include "formats/reader.h"

typedef struct search_path search_path;

// In order: the base games beside the level's own game, the data paths, and the level's own game.
// That is the folder above "maps", or else the one that holds the level or its archive. In each
// folder the archives follow the loose files, by name. A damaged archive is a warning.
search_path *search_path_open(reader *in);
void search_path_close(search_path *places);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(search_path, search_path_close)

bool search_path_has(const search_path *places, const char *name);

// The contents, with a NUL after their end. NULL if the file is nowhere, or with a warning if it
// cannot be read.
GBytes *search_path_read(search_path *places, const char *name);

// The names of the files in one of the game's folders that have one of the extensions. Each comes
// once, in the order of Quake III: those from places that win come first.
GStrv search_path_list(const search_path *places, const char *folder, const char *extensions);

#endif
