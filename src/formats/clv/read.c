// Reads a .clv file back into a source that can be compiled again. This serves a level file that
// includes it, and a command that needs a whole world in one tree. src/document opens one as it is,
// without compiling.
#include "base/input_limits.h"
#include "formats/clv/world.h"
#include "formats/reader.h"
#include "source/instance.h"
#include "source/lightmaps.h"

static bool merge_placement(reader *in, world *whole, placement placed)
{
    const chunk *part = world_load(whole, placed.chunk, NEED_SCENE, in->error);
    if (!part) {
        return false;
    }
    const clv_source *stored = part->source;
    if (in->source->mesh.corners.count + stored->mesh.corners.count > LIMIT_EXPANDED_CORNERS &&
        in->source->mesh.corners.count > 0) {
        return FAIL(in->error, CLV_ERROR_LIMIT,
                    "as one scene, the world has more than the limit of %u corners",
                    LIMIT_EXPANDED_CORNERS);
    }
    if (source_texture_count(stored) < stored->images.count &&
        stored->brushwork.brushes.count + stored->plans.count + stored->terrains.count > 0) {
        source_warn(in->source, WARNING_ASSUMED,
                    "a level that is compiled again loses the baked light of its brushes, floor "
                    "plans and terrain; compile its source to keep that");
    }
    in->source->solids_may_overlap |= stored->solids_may_overlap;
    g_autofree char *name = g_path_get_basename(in->path);
    return source_place(in->source, stored, &(instancing){.name = name, .place = placed.place},
                        in->error);
}

bool read_compiled(reader *in)
{
    world *whole = world_create(0);
    const world_file *file = world_open_file(whole, in->path, in->error);
    bool done = file != NULL;
    for (size_t i = 0; done && i < file->stored.placement_count; i++) {
        done = merge_placement(in, whole, file->stored.placements[i]);
    }
    if (done) {
        in->source->up_axis = file->stored.up_axis;
        in->source->start = file->stored.outline ? file->stored.outline->start
                                                 : world_chunk(whole, 0)->source->start;
    }
    world_destroy(whole);
    return done;
}
