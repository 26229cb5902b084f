// Turns a map into a floor plan, step by step, and reports its flaws.
#include "base/hash.h"
#include "formats/doom/plan_builder.h"
#include "formats/doom/rules.h"

// Many of one flaw make one warning, which names the first.
typedef struct flaw {
    size_t count, first;
} flaw;

typedef struct flaw_list {
    flaw no_vertex, no_length, no_sector, unclosed;
} flaw_list;

static void note(flaw *found, size_t index)
{
    found->first = found->count++ == 0 ? index : found->first;
}

static void report(clv_source *source, flaw found, const char *kind, const char *what)
{
    warning made = {WARNING_BAD_GEOMETRY, .is_itemised = true};
    if (found.count == 1) {
        warnings_add(&source->warnings, made, "%s %zu %s", kind, found.first, what);
    } else if (found.count > 1) {
        warnings_add(&source->warnings, made, "%s %zu %s (and so for %zu more)", kind, found.first,
                     what, found.count - 1);
    }
}

static void add_line(plan_builder *work, size_t index, flaw_list *flaws)
{
    const doom_map *map = work->map;
    const map_linedef *given = &map->lines.items[index];
    linedef *made = &work->plan->lines.items[index];
    *made = (linedef){.sides = {{.sector = NO_INDEX}, {.sector = NO_INDEX}}};
    for (int end = 0; end < 2; end++) {
        uint32_t corner = map_index(given->vertices[end], map->vertices.count);
        if (corner == NO_INDEX) {
            note(&flaws->no_vertex, index);
            return;
        }
        made->ends[end] =
            (plan_point){map->vertices.items[corner].x, map->vertices.items[corner].y};
    }
    if (plan_length(plan_sub(made->ends[1], made->ends[0])) == 0) {
        note(&flaws->no_length, index);
        return;
    }
    bool lacks_sector = false;
    for (int side = 0; side < 2; side++) {
        const map_sidedef *face = map_side_of(map, given, side);
        made->sides[side].sector = face ? map_index(face->sector, map->sectors.count) : NO_INDEX;
        lacks_sector |= made->sides[side].sector == NO_INDEX && (side == 0 || given->sides[1] >= 0);
    }
    if (lacks_sector) {
        note(&flaws->no_sector, index);
    }
}

// In a closed sector each vertex starts as many sidedefs as it ends. So adding the hash of each
// start and subtracting that of each end gives zero.
static bool find_unclosed(const floor_plan *plan, flaw_list *flaws)
{
    uint64_t *sums = ALLOCATE(uint64_t, plan->sectors.count);
    for (uint32_t side = 0; sums && side < 2 * plan->lines.count; side++) {
        uint32_t sector = plan_sidedef(plan, side)->sector;
        for (uint32_t end = 0; sector != NO_INDEX && end < 2; end++) {
            plan_point corner = plan->lines.items[side / 2].ends[end];
            uint64_t hash = hash_double(hash_double(0, corner.x), corner.y);
            sums[sector] += end == side % 2 ? hash : -hash;
        }
    }
    for (size_t i = 0; sums && i < plan->sectors.count; i++) {
        if (sums[i] != 0) {
            note(&flaws->unclosed, i);
        }
    }
    bool done = sums != NULL;
    free(sums);
    return done;
}

// Adds the linedefs, and lists those that have a special.
static bool add_lines(plan_builder *work, flaw_list *flaws)
{
    doom_map *map = work->map;
    bool done = ARRAY_RESIZE(work->plan->lines, map->lines.count);
    for (uint32_t i = 0; done && i < map->lines.count; i++) {
        add_line(work, i, flaws);
        // A linedef with no length is no wall, but may still be a control.
        const map_sidedef *front = map_side_of(map, &map->lines.items[i], 0);
        control_line control = {line_effect_of(map, &map->lines.items[i]), i,
                                front ? map_index(front->sector, map->sectors.count) : NO_INDEX};
        if (control.effect.special != 0) {
            omissions_note(&map->omitted, omission_of_special(control.effect.special), "line %u",
                           i);
            done = ARRAY_PUSH(work->controls, control);
        }
    }
    return done || FAIL_MEMORY(work->error);
}

static bool add_rules_and_tour(plan_builder *work)
{
    map_lookup lookup = lookup_open(work->map, work->plan);
    bool done = map_add_rules(&lookup, work->materials, work->sector_tags) &&
                map_add_tour(&lookup, work->source, work->travels, work->error);
    lookup_close(&lookup);
    return done;
}

static bool fill_plan(plan_builder *work, flaw_list *flaws)
{
    if (!add_lines(work, flaws)) {
        return false;
    }
    apply_scrollers(work);
    apply_skies_and_translucency(work);
    apply_colors(work);
    if (!paint_sectors(work) || !add_atmospheres(work) ||
        !((find_unclosed(work->plan, flaws) && slope_sectors(work)) || FAIL_MEMORY(work->error)) ||
        !add_rules_and_tour(work)) {
        return false;
    }
    transfer_lights(work);
    if (!add_3d_floors(work)) {
        return false;
    }
    add_deep_water(work);
    return paint_sidedefs(work);
}

bool map_make_plan(doom_map *map, material_set *materials)
{
    reader *in = materials->pictures.in;
    g_autofree double *travels = g_new0(double, 2 * map->sectors.count);
    g_autoptr(GArray) sector_tags = map_sector_tags(map);
    g_autoptr(GArray) line_tags = map_line_tags(map);
    plan_builder work = {map,        materials,         source_add_plan(in->source, in->error),
                         in->source, in->error,         sector_tags,
                         line_tags,  .travels = travels};
    flaw_list flaws = {0};
    bool done = work.plan && fill_plan(&work, &flaws);
    report(in->source, flaws.no_vertex, "line", "ends at no vertex, and is left out");
    report(in->source, flaws.no_length, "line", "has no length, and is left out");
    report(in->source, flaws.no_sector, "line", "has a side with no sector");
    report(in->source, flaws.unclosed, "sector", "is not closed");
    ARRAY_FREE(work.controls);
    return done;
}
