// What the reader of a format is given.
#ifndef FORMATS_READER_H
#define FORMATS_READER_H

#include "source/source.h"

#include <glib.h>

typedef enum byte_order {
    BYTES_ASSUMED,
    BYTES_LITTLE_ENDIAN,
    BYTES_BIG_ENDIAN,
} byte_order;

// How an image's colours give heights.
typedef enum height_encoding {
    ENCODING_RECOGNISED,
    ENCODING_GREY,
    ENCODING_TERRARIUM,
    ENCODING_TERRAIN_RGB,
} height_encoding;

// These override what a file says.
typedef struct terrain_options {
    double tile_size, light_range;
    double height_scale; // multiplies a level's own
    int raw_size[2];     // columns and rows of a heightmap with no header
    byte_order byte_order;
    height_encoding encoding;
    clv_vec3 light_direction, sun; // in which each travels
    bool has_sky;
    const char *drape;   // the path of an image
    bool has_neighbours; // the elevation files round the one that is opened join it
} terrain_options;

typedef enum part_action {
    PART_HIDE,
    PART_ISOLATE,
    PART_GHOST,
} part_action;

// A list, newest first.
typedef struct part_rule {
    const char *pattern; // the name of a part or a group, with * and ?; or # and a part's number
    part_action action;
    const char *path, *map; // that it was made for, or NULL for any
    const struct part_rule *before;
} part_rule;

// Zero means the default throughout.
typedef struct read_options {
    const char *map;               // which map of a file that holds several
    const char *const *data_paths; // more places to look for textures
    size_t data_path_count;
    terrain_options terrain;
    double tolerance;
    size_t memory_budget; // for the compiled levels of a world, in bytes
    play_request play;
    const part_rule *part_rules;    // which a document follows
    bool shows_entities;            // as models, and triggers and clip brushes as glass
    struct game_findings *findings; // gets what a game's folder finds wrong, or is NULL

    // If given, it gets each .clv that a level file places as it is, which is then not merged.
    bool (*place_compiled)(void *context, const char *path, const transform *place,
                           clv_error *error);
    void *place_context;
} read_options;

// Shared by a file and everything that it includes.
typedef struct read_job {
    read_options options;
    GHashTable *included; // real path, and any map's name, to finished source, or to NULL while it
                          // is being read
    unsigned depth;
    double expanded_corners;
} read_job;

// One file being read. A reader adds faces to the source and does not finish it. Its messages give
// the place and the cause; the file's name is put in front for it.
typedef struct reader {
    read_job *job;
    const char *path;
    clv_source *source;
    GHashTable *textures; // those loaded so far; see textures.c
    clv_error *error;
    const char *map; // which to read, spelt as its format lists it; NULL if that has no list

    bool has_placed; // something through the options' place_compiled

    const char *member; // the name of a file inside the archive at `path`, or NULL
    GBytes *contents;   // the bytes to read in place of those at `path`, or NULL
} reader;

// An included file is not checked.
static inline struct game_findings *reader_findings(const reader *in)
{
    return in->job->depth == 0 ? in->job->options.findings : NULL;
}

// As read_source, within a job.
clv_source *read_in_job(read_job *job, const char *path, clv_error *error);

static inline void warn_of_lines_and_points(reader *in, size_t count)
{
    if (count > 0) {
        source_warn(in->source, WARNING_BAD_GEOMETRY, "left out %zu %s", count,
                    count == 1 ? "line or point" : "lines or points");
    }
}

#define HEIGHTMAP_EXTENSIONS ".png .raw .r8 .r16 .r32 .hgt .asc .tif .tiff"

// Adds the names of a file's maps, in order.
bool list_archive(const char *path, GStrvBuilder *names, clv_error *error);
bool list_doom_wad(const char *path, GStrvBuilder *names, clv_error *error);

bool read_3mf(reader *in);
bool read_archive(reader *in);
bool read_compiled(reader *in);
bool read_doom_wad(reader *in);
bool read_dxf(reader *in);
bool read_gltf(reader *in);
bool read_heightmap(reader *in);
bool read_ifc(reader *in);
bool read_level(reader *in);
bool read_obj(reader *in);
bool read_off(reader *in);
bool read_ply(reader *in);
bool read_quake_bsp(reader *in);
bool read_quake_map(reader *in);
bool read_stl(reader *in);

// assimp gives these in the file's own axes.
bool read_with_assimp(reader *in);

// assimp turns and scales these in a root node of its own making, which is undone.
bool read_with_assimp_unturned(reader *in);

#endif
