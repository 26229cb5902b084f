// The command line's options.
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "check/overview.h"
#include "document/document.h"
#include "formats/doom/nodes/one_map.h"
#include "formats/export/engines.h"
#include "formats/quake/compile/lumps.h"
#include "view/frame.h"

#include <cleave/solid.h>

typedef struct arguments {
    ARRAY(const char *) words; // what is not an option: the command and the file
    ARRAY(const char *) data_paths;
    const char *output;
    bool json, solids, cells, help, version;
    double scale; // of what is exported
    bool wants_colliders, with_surfaces;
    clv_collider_options colliders;
    engine_kind engine;
    double grid;
    arena part_rules;
    read_options reading;
    clv_tree_options compiling;
    rebuild_options rebuilding;
    bool in_place;
    bsp_version bsp;
    clv_visibility visibility;
    clv_light_effort light;
    bool has_visibility, only_entities, writes_portals, strict;
    bool skips_cells;
    double chunk_size;
    camera_request camera;
    frame_settings frame;
    annotation_request annotations;
    bool walks;
    clv_body body;
} arguments;

// The result is to be freed even if this fails.
bool arguments_parse(arguments *given, int argc, char **argv, clv_error *error);
void arguments_free(arguments *given);
void arguments_print_help(void);

// Whether a picture shows more than the level.
static inline bool is_annotated(const arguments *given)
{
    return given->annotations.shows_problems || given->annotations.shows_heat ||
           given->reading.shows_entities || given->camera.view == VIEW_MAP;
}

// In upper or lower case. There must be an output.
bool output_ends_in(const arguments *given, const char *extension);

#endif
