// Hiding, isolating and ghosting the part that was clicked. The level is read again with one more
// rule, so that its tree, its sections and its colliders all follow.
#include "inspect/provenance.h"
#include "viewer/inspector/tools.h"
#include "viewer/loading.h"

void part_act(viewer *view, int action)
{
    const pick *picked = &view->tools->surface.picked;
    const clv_scene *scene = view->shown->level.scene;
    provenance found = picked->kind == PICKED_FRAGMENT
                           ? provenance_of_polygon(scene, picked->polygon, picked->point)
                           : (provenance){0};
    if (!found.part && !(found.placed && found.placed->kind == INSTANCE_OF_FILE)) {
        viewer_notify(view, picked->kind == PICKED_NOTHING
                                ? "click a part first"
                                : "that is in no named part that stands still");
        return;
    }
    g_autofree char *pattern =
        found.part ? g_strdup_printf("#%td", found.part - scene->source->parts.items)
                   : g_strdup(found.placed->name);
    // A reading that is under way may hold any earlier rule, so they all last until the window
    // ends.
    arena *memory = &view->tools->part_rules;
    const char *map = scene->source->map_name;
    part_rule made = {arena_copy_text(memory, pattern), (part_action)action,
                      arena_copy_text(memory, view->shown->path),
                      map ? arena_copy_text(memory, map) : NULL, view->options->reading.part_rules};
    const part_rule *kept = arena_copy(memory, &made, sizeof made);
    must(kept && made.pattern && made.path);
    view->options->reading.part_rules = kept;
    loading_reload(view);
}

void parts_show_all(viewer *view, G_GNUC_UNUSED int unused)
{
    if (view->options->reading.part_rules) {
        view->options->reading.part_rules = NULL;
        loading_reload(view);
    }
}
