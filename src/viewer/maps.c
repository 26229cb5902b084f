#include "viewer/maps.h"

#include "viewer/loading.h"
#include "viewer/notice.h"

#include <glib.h>

void viewer_change_map(viewer *view, int step)
{
    clv_error error = {0};
    g_auto(GStrv) names = read_map_names(view->shown->path, &error);
    int count = names ? (int)g_strv_length(names) : 0, at = 0;
    if (count < 2) {
        viewer_notify(view, "%s", names ? "the file holds no other map" : error.message);
        return;
    }
    while (at < count && g_strcmp0(names[at], view->shown->level.scene->source->map_name) != 0) {
        at++;
    }
    view->maps_skipped = (view->maps_skipped + step + count) % count;
    at = (at + view->maps_skipped) % count;
    g_autofree char *news = g_strdup_printf("%s, map %d of %d", names[at], at + 1, count);
    loading_open(view, view->shown->path, names[at], news);
}
