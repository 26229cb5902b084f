// A compiled level as a scene that can be changed and compiled again: for a level that includes it,
// and for a command that needs a whole world in one tree. To open one as it is, see level/.
#include "base/input_limits.h"
#include "compiled/world.h"
#include "read/reader.h"

// Brushes are carved anew among their new neighbours. A floor plan stays as the polygons that it
// was raised into, and so loses its doors.
static clv_scene as_it_was_read(const clv_scene *scene)
{
    clv_scene source = *scene;
    source.polygons.count = scene_loose_count(scene);
    source.plan = NULL;
    source.machinery =
        scene->plan ? (machine_set){.body = scene->machinery.body} : scene->machinery;
    return source;
}

static bool merge_piece(reader *in, world *whole, placement placed)
{
    const chunk *part = world_load(whole, placed.chunk, NEED_SCENE, in->error);
    if (!part) {
        return false;
    }
    clv_scene source = as_it_was_read(part->scene);
    if (in->scene->corners.count + source.corners.count > LIMIT_EXPANDED_CORNERS &&
        in->scene->corners.count > 0) {
        return FAIL(in->error, CLV_ERROR_LIMIT,
                    "as one scene, the world has more than the limit of %u corners",
                    LIMIT_EXPANDED_CORNERS);
    }
    in->scene->solids_may_overlap |= source.solids_may_overlap;
    return scene_merge(in->scene, &source, &placed.place, NO_INDEX, in->error);
}

bool read_compiled(reader *in)
{
    world *whole = world_create(0);
    const world_file *file = world_open_file(whole, in->path, in->error);
    bool done = file != NULL;
    for (size_t i = 0; done && i < file->placement_count; i++) {
        done = merge_piece(in, whole, file->placements[i]);
    }
    if (done) {
        in->scene->up_axis = file->up_axis;
        in->scene->start =
            file->outline ? file->outline->start : world_chunk(whole, 0)->scene->start;
    }
    world_destroy(whole);
    return done;
}
