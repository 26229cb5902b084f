// A document is a file that has been opened as a level: read and compiled, or mapped from a .clv,
// or streamed as a world of such files. The commands and the window treat all three alike.
#ifndef DOCUMENT_DOCUMENT_H
#define DOCUMENT_DOCUMENT_H

#include "formats/formats.h"
#include "level/level.h"

// As --splitter spells them, ending with NULL.
extern const char *const splitter_names[];

typedef struct document {
    const char *path; // the caller's
    read_options reading;
    clv_source *source; // NULL for a mapped level
    clv_level level;    // empty until document_need_surfaces, unless it is mapped or a world
    double read_seconds, compile_seconds;

    // A level from a .clv comes with its scene and its tree. This then owns the level.
    struct world *mapped;
    // A world of such levels is here. The level then has only its bounds, start and warnings.
    struct world *world;
} document;

// The document is to be closed even if one of these fails. A message names the file.
bool document_open(document *opened, const char *path, const read_options *options,
                   clv_error *error);

// Reads a mapped level or a world again, as one source that is yet to be compiled.
bool document_read_whole(document *opened, clv_error *error);

// Adds transparent walls, each of four corners. Call it before the surfaces are compiled.
bool document_add_walls(document *opened, const clv_vec3 *corners, size_t wall_count,
                        clv_error *error);

// The compiler's three steps, timed. Each does nothing if it has been done, and the last two take
// the first if they must.
bool document_need_surfaces(document *opened, const clv_tree_options *options, clv_error *error);
bool document_need_tree(document *opened, const clv_tree_options *options, clv_error *error);
bool document_need_cells(document *opened, const clv_tree_options *options, clv_error *error);

// It takes the cells first. A mapped level or a world is read and compiled again.
bool document_find_visibility(document *opened, clv_visibility effort,
                              const clv_tree_options *options, clv_error *error);

// It does nothing for a mapped level or a world, whose light is stored.
bool document_need_light(document *opened, clv_light_effort effort, const clv_tree_options *options,
                         clv_error *error);

void document_close(document *opened);

#endif
