// The warnings of what had to be mended or assumed to give the meshes an inside.
#include "compile/cells/boundaries.h"

#include <stdio.h>

#define WARN(set, ...)                                                                             \
    warnings_add(&(set)->cells->warnings, (warning){.code = WARNING_NOT_CLOSED}, __VA_ARGS__)

typedef struct place_text {
    char text[48];
} place_text;

static place_text place_of(const boundary_set *set, finding found)
{
    uint32_t line = set->cells->scene->mesh.polygons.items[found.polygon].line;
    place_text place;
    (void)snprintf(place.text, sizeof place.text, "%s%s %u",
                   found.count == 1 ? "" : "the first: ", line ? "line" : "polygon",
                   line ? line : found.polygon);
    return place;
}

static const char *faces_are(size_t count)
{
    return count == 1 ? "face is" : "faces are";
}

void boundaries_warn(const boundary_set *set)
{
    const clv_scene *scene = set->cells->scene;
    if (set->flipped.count > 0) {
        WARN(set, "%zu %s flipped (%s), and taken the right way round", set->flipped.count,
             faces_are(set->flipped.count), place_of(set, set->flipped).text);
    }
    if (set->openings.count > 0) {
        WARN(set, "the mesh is not closed (%s), so its inside ends at its openings",
             place_of(set, set->openings).text);
    }
    if (set->cracks.count > 0) {
        WARN(set,
             "the mesh has cracks up to %.3g wide (%s), and may enclose nothing; a larger "
             "--tolerance closes them",
             set->widest_crack, place_of(set, set->cracks).text);
    }
    if (set->too_thin.count > 0) {
        WARN(set,
             "a solid only %.3g thick is finer than the tolerance of %.3g (%s), and may be lost; "
             "a smaller --tolerance keeps it",
             set->thinnest, scene->tolerance, place_of(set, set->too_thin).text);
    }
    if (scene->source->solids_may_overlap) {
        return;
    }
    if (set->doubled.count > 0) {
        WARN(set, "%zu %s doubled (%s), and counted once", set->doubled.count,
             faces_are(set->doubled.count), place_of(set, set->doubled).text);
    } else if (set->overlaps) {
        WARN(set, "the mesh crosses itself, so its inside is all that any part encloses");
    }
    if (set->rooms.count > 0) {
        WARN(set, "the mesh has a closed part that faces inward (%s), which is taken as a room",
             place_of(set, set->rooms).text);
    }
}
