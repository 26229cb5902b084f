#include "viewer/shown.h"

#include "viewer/inspector/inspector.h"
#include "viewer/settings.h"
#include "viewer/walking.h"

// Before the scene or the tree changes.
static void drop_level_state(viewer *view)
{
    inspector_forget_level(view->tools);
    renderer_destroy(view->renderer);
    view->renderer = NULL;
    walking_forget_level(view);
}

// After the scene or the tree has changed. There may be no tree.
static void make_level_state(viewer *view, renderer *drawer)
{
    view->renderer = drawer;
    view->needs_frame = true;
    viewer_settle_mode(view);
}

// Resets the view for another file or map. It is not called when the same one is reloaded.
static void arrive(viewer *view)
{
    view->maps_skipped = 0;
    view->has_other_camera = false;
    view->turned_up = (clv_vec3){0, 0, 0};
    viewer_reset_camera(view);
    inspector_arrive(view);
}

void shown_close(viewer *view)
{
    drop_level_state(view);
    document_close(view->shown);
}

void shown_replace(viewer *view, document next, renderer *drawer, bool keeps_camera)
{
    shown_close(view);
    *view->shown = next;
    if (!keeps_camera) {
        arrive(view);
    }
    make_level_state(view, drawer);
}

void shown_add_tree(viewer *view, const document *compiled, renderer *drawer)
{
    drop_level_state(view);
    view->shown->level.tree = compiled->level.tree;
    view->shown->compile_seconds = compiled->compile_seconds;
    make_level_state(view, drawer);
}
