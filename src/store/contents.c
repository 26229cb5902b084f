#include "store/contents.h"

#include "base/input_limits.h"
#include "store/load.h"

bool world_can_place(const transform *place)
{
    double scale = vec3_length(place->x);
    const clv_vec3 axes[] = {place->x, place->y, place->z};
    bool fits = scale >= 1 / LIMIT_COORDINATE && transform_determinant(place) > 0;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        fits &=
            vec3_equal(vec3_abs(axes[i]), vec3_scale(vec3_axis(vec3_main_axis(axes[i])), scale));
    }
    return fits;
}

static bool read_placements(file_contents *contents, section_group *group, clv_error *error)
{
    contents->outline = group_read_source(group, error);
    if (!contents->outline || !group_read(group, SECTION_PLACEMENTS, error)) {
        return false;
    }
    contents->placements = group->items[SECTION_PLACEMENTS];
    contents->placement_count = group->counts[SECTION_PLACEMENTS];
    for (size_t i = 0; i < contents->placement_count; i++) {
        if (!world_can_place(&contents->placements[i].place)) {
            return DAMAGED(error, "placement %zu is not valid", i);
        }
    }
    return true;
}

bool file_read_contents(const compiled_file *file, const clv_allocator *heap,
                        file_contents *contents, clv_error *error)
{
    static const placement as_it_is = {.place = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
    *contents = (file_contents){.placements = &as_it_is, .placement_count = 1, .memory.heap = heap};
    section_group group;
    if (!group_open(&group, file, 0, 0, &contents->memory, error)) {
        return false;
    }
    if (group.counts[SECTION_PLACEMENTS] > 0 ? !group_read(&group, SECTION_CHUNKS, error) ||
                                                   !read_placements(contents, &group, error)
                                             : !group_read_one(&group, SECTION_CHUNKS, error)) {
        return false;
    }
    contents->summaries = group.items[SECTION_CHUNKS];
    contents->chunk_count = group.counts[SECTION_CHUNKS];
    contents->up_axis =
        contents->outline ? contents->outline->up_axis : contents->summaries[0].up_axis;
    return true;
}
