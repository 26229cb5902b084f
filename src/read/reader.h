// What the reader of a format is given.
#ifndef READ_READER_H
#define READ_READER_H

#include "read/read.h"

#include <glib.h>

// Shared by a file and everything that it includes.
typedef struct read_job {
    read_options options;
    GHashTable *included; // real path to finished scene, or to NULL while it is being read
    unsigned depth;
    double expanded_corners;
} read_job;

// One file being read. A reader adds faces to the scene and does not finish it. Its messages give
// the place and the cause; the file's name is put in front for it.
typedef struct reader {
    read_job *job;
    const char *path;
    clv_scene *scene;
    GHashTable *textures; // those loaded so far; see textures.c
    clv_error *error;
    const char *map; // which to read, spelt as its format lists it; NULL if that has no list

    bool has_placed; // something through the options' place_compiled

    const char *member; // the name of a file inside the archive at `path`, or NULL
    GBytes *contents;   // the bytes to read in place of those at `path`, or NULL
} reader;

// As read_scene, within a job.
clv_scene *read_in_job(read_job *job, const char *path, clv_error *error);

static inline void warn_of_lines_and_points(reader *in, size_t count)
{
    if (count > 0) {
        scene_warn(in->scene, WARNING_BAD_GEOMETRY, "left out %zu %s", count,
                   count == 1 ? "line or point" : "lines or points");
    }
}

#define HEIGHTMAP_EXTENSIONS ".png .raw .r8 .r16 .r32 .hgt .asc .tif .tiff"

// Adds the names of a file's maps, in order.
bool list_archive(const char *path, GStrvBuilder *names, clv_error *error);
bool list_doom_wad(const char *path, GStrvBuilder *names, clv_error *error);

bool read_archive(reader *in);
bool read_compiled(reader *in);
bool read_doom_wad(reader *in);
bool read_heightmap(reader *in);
bool read_level(reader *in);
bool read_obj(reader *in);
bool read_quake_bsp(reader *in);
bool read_quake_map(reader *in);

// assimp gives these in the file's own axes.
bool read_with_assimp(reader *in);

// assimp turns and scales these in a root node of its own making, which is undone.
bool read_with_assimp_unturned(reader *in);

#endif
