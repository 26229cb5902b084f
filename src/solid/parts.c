#include "solid/parts.h"

#include "base/arguments.h"
#include "source/instance.h"

static clv_material ghost_material(void)
{
    clv_material ghost = clv_plain_material();
    ghost.name = "ghost";
    ghost.blend = CLV_BLEND_ALPHA;
    ghost.opacity = 0.12F;
    memcpy(ghost.color, (float[]){0.8F, 0.87F, 1}, sizeof ghost.color);
    return ghost;
}

// A face with no corners is dropped when the source is finished.
static void show_polygon(polygon *face, clv_showing showing, uint32_t ghost)
{
    face->corner_count = showing == CLV_HIDDEN ? 0 : face->corner_count;
    face->material = showing == CLV_GHOSTED ? ghost : face->material;
}

// A hidden brush keeps its number, and does nothing.
static void show_brush(brush_set *set, brush *solid, clv_showing showing, uint32_t ghost)
{
    if (showing == CLV_SHOWN) {
        return;
    }
    solid->role = showing == CLV_HIDDEN             ? BRUSH_TRIGGER
                  : solid->role < BRUSH_SEE_THROUGH ? BRUSH_SEE_THROUGH
                                                    : solid->role;
    for (uint32_t i = 0; i < solid->side_count; i++) {
        uint32_t *material = &set->sides.items[solid->first_side + i].material;
        *material = showing == CLV_HIDDEN || *material == NO_INDEX ? NO_INDEX : ghost;
    }
    // What is left of the world has no outside to tell from its inside.
    set->seeds.count = solid->model == WORLD_MODEL ? 0 : set->seeds.count;
}

bool source_show_ranges(clv_source *source, const range_showing *ranges, size_t count,
                        clv_showing rest, clv_error *error)
{
    size_t polygons = source->mesh.polygons.count, brushes = source->brushwork.brushes.count;
    uint32_t ghost = (uint32_t)source->materials.count;
    uint8_t *showings = heap_take(source->heap, polygons + brushes);
    if (!showings) {
        return FAIL_MEMORY(error);
    }
    memset(showings, (int)rest, polygons + brushes);
    for (const range_showing *at = ranges; at && at < ranges + count; at++) {
        memset(showings + at->range.first_polygon, (int)at->showing, at->range.polygon_count);
        memset(showings + polygons + at->range.first_brush, (int)at->showing,
               at->range.brush_count);
    }
    bool done = !memchr(showings, CLV_GHOSTED, polygons + brushes) ||
                source_add_material(source, ghost_material(), error);
    for (size_t i = 0; done && i < polygons; i++) {
        show_polygon(&source->mesh.polygons.items[i], showings[i], ghost);
    }
    for (size_t i = 0; done && i < brushes; i++) {
        show_brush(&source->brushwork, &source->brushwork.brushes.items[i], showings[polygons + i],
                   ghost);
    }
    heap_free(source->heap, showings);
    if (rest == CLV_HIDDEN) {
        source_keep_only_still_solids(source);
    }
    return done && source_finish(source, error);
}

clv_source *clv_source_show_parts(const clv_source *source, const clv_showing *parts, size_t count,
                                  clv_showing rest, clv_error *error)
{
    bool done = source_check_stage(source, SOURCE_FINISHED, error) &&
                (count == 0 || GIVEN(parts, error)) &&
                REQUIRE(count == source->parts.count, error, "the source has %zu parts, not %zu",
                        source->parts.count, count);
    for (size_t i = 0; done && i <= count; i++) {
        done = REQUIRE((unsigned)(i < count ? parts[i] : rest) <= CLV_HIDDEN, error,
                       "there is no such showing");
    }
    if (!done) {
        return NULL;
    }
    clv_source *made = source_create(source->heap);
    range_showing *ranges = HEAP_NEW(source->heap, range_showing, count);
    done = ((made && ranges) || FAIL_MEMORY(error)) &&
           source_place(made, source, &(instancing){"", .place = transform_identity()}, error);
    if (done) {
        made->up_axis = source->up_axis;
        made->start = source->start;
        made->asked_tolerance = source->asked_tolerance;
    }
    for (size_t i = 0; done && i < count; i++) {
        ranges[i] = (range_showing){made->parts.items[i].range, parts[i]};
    }
    done = done && source_show_ranges(made, ranges, count, rest, error);
    heap_free(source->heap, ranges);
    if (!done) {
        source_destroy(made);
        return NULL;
    }
    made->stage = SOURCE_FINISHED;
    return made;
}
