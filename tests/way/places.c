#include "way/places.h"

#include "support/check.h"
#include "support/files.h"

#include <cleave/io.h>
#include <glib.h>

static clv_level *open_path(const char *path)
{
    clv_level *level;
    require_ok(level = clv_level_open(path, NULL, &error));
    return level;
}

clv_level *open_place(real_place which)
{
    return open_path(which == LQDM3 ? corpus_path("quake-map/librequake/lq1/maps/src/dm/lqdm3.map")
                     : which == DUNGEON ? corpus_path("mesh/recast/dungeon.obj")
                                        : freedoom_path(2));
}

clv_level *open_objects(const char *objects)
{
    g_autofree char *text = g_strdup_printf("{'cleave': 1, 'objects': [%s]}", objects);
    return open_path(scratch_quoted("way.level.json", text));
}

size_t pair_count(void)
{
#ifdef __SANITIZE_ADDRESS__
    return 100;
#else
    return 1000;
#endif
}

double way_length(clv_way way)
{
    double length = 0;
    for (size_t i = 1; i < way.point_count; i++) {
        length += vec3_distance(way.points[i - 1], way.points[i]);
    }
    return length;
}
