#include "viewer/maps.h"

#include "viewer/hud.h"
#include "viewer/keys.h"

#include <glib.h>

static bool show_map(viewer *view, const char *name, clv_error *error)
{
    read_options reading = view->options->reading;
    reading.map = name;
    level next;
    bool compiled = level_read(&next, view->shown->path, &reading, error) &&
                    level_carve(&next, &view->options->compiling, error) &&
                    level_compile(&next, &view->options->compiling, error);
    renderer *drawer = compiled ? renderer_create(next.scene, next.tree, error) : NULL;
    if (drawer) {
        renderer_destroy(view->drawer);
        view->drawer = drawer;
        SWAP(level, *view->shown, next);
        for (size_t i = 0; i < view->shown->scene->warnings.count; i++) {
            view->options->report(view->shown->scene->warnings.items[i].message);
        }
    }
    level_close(&next);
    return drawer != NULL;
}

void viewer_change_map(viewer *view, int step)
{
    clv_error error = {0};
    g_auto(GStrv) names = read_map_names(view->shown->path, &error);
    int count = names ? (int)g_strv_length(names) : 0, at = 0;
    if (count < 2) {
        hud_notify(view, "%s", names ? "the file holds no other map" : error.message);
        return;
    }
    while (at < count && g_strcmp0(names[at], view->shown->scene->map_name) != 0) {
        at++;
    }
    view->maps_skipped = (view->maps_skipped + step + count) % count;
    at = (at + view->maps_skipped) % count;
    if (!show_map(view, names[at], &error)) {
        hud_notify(view, "%s", error.message);
        view->options->report(view->notice);
        return;
    }
    view->maps_skipped = 0;
    view->has_other_camera = false;
    // A place given on the command line belongs to the first map.
    view->options->camera.has_eye = view->options->camera.has_target = false;
    viewer_reset_camera(view);
    hud_set_title(view);
    hud_notify(view, "%s, map %d of %d", names[at], at + 1, count);
}
