// From a map to a floor plan, with the same numbers for its lines and sectors.
#include "base/hash.h"
#include "read/doom/looks.h"

enum {
    DOOM_SCROLL_LEFT = 48,
    BOOM_SCROLL_RIGHT = 85,
    BOOM_SCROLL_BY_OFFSETS = 255,
    BOOM_TRANSLUCENT = 260,
    HEXEN_SCROLL_LEFT = 100, // then right, up and down
    HEXEN_TRANSLUCENT = 208,
    // The game lights walls that run north and south a step more, and the others a step less.
    CONTRAST = 16,
};

#define BOOM_OPACITY 0.66F
#define STRIFE_OPACITY 0.75F

// Many of one flaw make one warning, which names the first.
typedef struct flaw {
    size_t count, first;
} flaw;

typedef struct planner {
    const doom_map *map;
    look_set *looks;
    floor_plan *plan;
    index_array tinters; // the lines that make others translucent
    double *travels;     // of each sector's floor and ceiling
    flaw no_vertex, no_length, no_sector, unclosed;
} planner;

static void note(flaw *found, size_t index)
{
    found->first = found->count++ == 0 ? index : found->first;
}

static void report(clv_scene *scene, flaw found, const char *kind, const char *what)
{
    if (found.count == 1) {
        scene_warn(scene, WARNING_BAD_GEOMETRY, "%s %zu %s", kind, found.first, what);
    } else if (found.count > 1) {
        scene_warn(scene, WARNING_BAD_GEOMETRY, "%s %zu %s (and so for %zu more)", kind,
                   found.first, what, found.count - 1);
    }
}

static double usable_scale(double scale)
{
    return fabs(scale) * LIMIT_PLAN_NUMBER < 1 ? 1 : scale;
}

static bool add_sector(planner *work, const map_sector *source)
{
    plan_sector made = {.light = (int)clamp(source->light, 0, UINT8_MAX)};
    for (int which = FLOOR; which <= CEILING; which++) {
        const map_flat *flat = &source->flats[which];
        look shown;
        look_request request = {flat->texture, which == FLOOR ? ON_FLOOR : ON_CEILING,
                                .opacity = 1};
        if (!looks_find(work->looks, request, &shown)) {
            return false;
        }
        double across = usable_scale(flat->scale[0]) / shown.width;
        double down = usable_scale(flat->scale[1]) / shown.height;
        made.flats[which] =
            (plan_flat){.height = flat->height,
                        .paint = {shown.material,
                                  {across, down},
                                  {flat->offset[0] * across, flat->offset[1] * down}},
                        .turn = radians(flat->degrees),
                        .light = (int)flat->light + (flat->light_is_absolute ? 0 : made.light)};
    }
    work->plan->sectors.items[work->plan->sectors.count++] = made;
    return true;
}

static const map_side *side_of(const doom_map *map, const map_line *line, int side)
{
    uint32_t index = map_index(line->sides[side], map->sides.count);
    return index == NO_INDEX ? NULL : &map->sides.items[index];
}

static void add_line(planner *work, size_t index)
{
    const doom_map *map = work->map;
    const map_line *source = &map->lines.items[index];
    plan_line *made = &work->plan->lines.items[index];
    *made = (plan_line){.sides = {{.sector = NO_INDEX}, {.sector = NO_INDEX}}};
    for (int end = 0; end < 2; end++) {
        uint32_t corner = map_index(source->vertices[end], map->vertices.count);
        if (corner == NO_INDEX) {
            note(&work->no_vertex, index);
            return;
        }
        made->ends[end] =
            (plan_point){map->vertices.items[corner].x, map->vertices.items[corner].y};
    }
    if (plan_length(plan_sub(made->ends[1], made->ends[0])) == 0) {
        note(&work->no_length, index);
        return;
    }
    bool lacks_sector = false;
    for (int side = 0; side < 2; side++) {
        const map_side *face = side_of(map, source, side);
        made->sides[side].sector = face ? map_index(face->sector, map->sectors.count) : NO_INDEX;
        lacks_sector |=
            made->sides[side].sector == NO_INDEX && (side == 0 || source->sides[1] >= 0);
    }
    if (lacks_sector) {
        note(&work->no_sector, index);
    }
}

// In a closed sector each corner starts as many sides as it ends, so their hashes cancel.
static bool find_unclosed(planner *work)
{
    const floor_plan *plan = work->plan;
    uint64_t *sums = ALLOCATE(uint64_t, plan->sectors.count);
    for (uint32_t side = 0; sums && side < 2 * plan->lines.count; side++) {
        uint32_t sector = plan_side_of(plan, side)->sector;
        for (uint32_t end = 0; sector != NO_INDEX && end < 2; end++) {
            plan_point corner = plan->lines.items[side / 2].ends[end];
            uint64_t hash = hash_double(hash_double(0, corner.x), corner.y);
            sums[sector] += end == side % 2 ? hash : -hash;
        }
    }
    for (size_t i = 0; sums && i < plan->sectors.count; i++) {
        if (sums[i] != 0) {
            note(&work->unclosed, i);
        }
    }
    bool done = sums != NULL;
    free(sums);
    return done;
}

static void request_blend(const planner *work, const map_line *line, look_request *request)
{
    request->opacity = line->is_translucent ? STRIFE_OPACITY : (float)clamp(line->alpha, 0, 1);
    request->is_additive = g_strcmp0(line->style, "ADD") == 0;
    for (size_t i = 0; i < work->tinters.count; i++) {
        const map_line *tinter = &work->map->lines.items[work->tinters.items[i]];
        if (tinter->arguments[0] == 0 ? tinter == line : tinter->arguments[0] == line->id) {
            bool is_hexen = work->map->has_hexen_specials;
            request->opacity =
                is_hexen ? (float)clamp(tinter->arguments[1] / UINT8_MAX, 0, 1) : BOOM_OPACITY;
            request->is_additive = is_hexen && tinter->arguments[2] == 1;
        }
    }
}

static void request_scroll(const doom_map *map, const map_line *line, const map_side *face,
                           look_request *request)
{
    float *speed = request->scroll;
    uint32_t way = map_index(line->special - HEXEN_SCROLL_LEFT, 4);
    if (map->has_hexen_specials && way != NO_INDEX) {
        speed[way / 2] = (float)line->arguments[0] / (way % 2 ? -64.0F : 64.0F) * TICS_PER_SECOND;
    } else if (!map->has_hexen_specials && line->special == BOOM_SCROLL_BY_OFFSETS) {
        speed[0] = (float)-face->offset[0] * TICS_PER_SECOND;
        speed[1] = (float)face->offset[1] * TICS_PER_SECOND;
    } else if (!map->has_hexen_specials) {
        speed[0] = line->special == DOOM_SCROLL_LEFT    ? TICS_PER_SECOND
                   : line->special == BOOM_SCROLL_RIGHT ? -TICS_PER_SECOND
                                                        : 0;
    }
}

static bool both_have_sky(const map_sector *own, const map_sector *other)
{
    return g_strcmp0(own->flats[CEILING].texture, "F_SKY1") == 0 &&
           own->flats[CEILING].texture == other->flats[CEILING].texture;
}

// The height of a texture's top edge, before the side's offset. `other` is `own` at a wall.
static double pegged_top(const map_line *line, int part, const map_sector *own,
                         const map_sector *other, double texture_height)
{
    double top = own->flats[CEILING].height, sill = other->flats[FLOOR].height;
    double lintel = other->flats[CEILING].height;
    if (part == UPPER) {
        return line->unpegged[UPPER] ? top : lintel + texture_height;
    }
    if (part == LOWER) {
        return !line->unpegged[LOWER] ? sill : both_have_sky(own, other) ? lintel : top;
    }
    return line->unpegged[LOWER] ? greater(own->flats[FLOOR].height, sill) + texture_height
                                 : lesser(top, lintel);
}

// Maps name many textures where they can never be seen, and need not have them.
static bool can_show(const planner *work, uint32_t own, uint32_t other, int part)
{
    const plan_flat *near = work->plan->sectors.items[own].flats;
    const plan_flat *far = work->plan->sectors.items[other].flats;
    const map_sector *sectors = work->map->sectors.items;
    if (part == UPPER && both_have_sky(&sectors[own], &sectors[other])) {
        return false;
    }
    if (part == MIDDLE || plan_is_sloped(near) || plan_is_sloped(far)) {
        return true;
    }
    // The step is at its highest when the far flat has moved inward, and the near one outward.
    double inward = part == LOWER ? 1 : -1;
    return own != other &&
           inward * (far[part].height - near[part].height) +
                   greater(inward * work->travels[2 * (size_t)other + (size_t)part], 0) +
                   greater(-inward * work->travels[2 * (size_t)own + (size_t)part], 0) >
               0;
}

static bool paint_part(planner *work, size_t index, int side, int part)
{
    const doom_map *map = work->map;
    const map_line *line = &map->lines.items[index];
    const map_side *face = side_of(map, line, side);
    plan_side *sides = work->plan->lines.items[index].sides, *made = &sides[side];
    uint32_t other = made->is_wall ? made->sector : sides[!side].sector;
    look_request request = {face->textures[part], ON_WALL, .opacity = 1};
    made->paints[part].material = NO_INDEX;
    // These lines name colour tables where textures would be.
    bool names_tables = side == 0 && map_is_deep_water(map, line);
    if (!request.name || !can_show(work, made->sector, other, part) ||
        (names_tables &&
         !g_hash_table_contains(work->looks->art.composite_of_name, request.name))) {
        return true;
    }
    if (part == MIDDLE && !made->is_wall) {
        request.use = ON_SHEET;
        request.repeats = made->sheet_repeats;
        request_blend(work, line, &request);
    }
    if (side == 0) {
        request_scroll(map, line, face, &request);
    }
    look shown;
    if (!looks_find(work->looks, request, &shown)) {
        return false;
    }
    double across = usable_scale(face->part_scales[part][0]) / shown.width;
    double down = usable_scale(face->part_scales[part][1]) / shown.height;
    double top = pegged_top(line, part, &map->sectors.items[made->sector],
                            &map->sectors.items[other], 1 / down);
    made->paints[part] =
        (plan_paint){shown.material,
                     {across, down},
                     {(face->offset[0] + face->part_offsets[part][0]) / shown.width,
                      (face->offset[1] + face->part_offsets[part][1]) / shown.height + top * down}};
    return true;
}

static bool paint_side(planner *work, size_t index, int side)
{
    plan_line *line = &work->plan->lines.items[index];
    plan_side *made = &line->sides[side];
    const map_side *face = side_of(work->map, &work->map->lines.items[index], side);
    if (made->sector == NO_INDEX) {
        return true;
    }
    plan_point run = plan_sub(line->ends[1], line->ends[0]);
    int contrast = face->has_no_contrast ? 0 : CONTRAST * ((run.x == 0) - (run.y == 0));
    int step = face->light_is_absolute ? -work->plan->sectors.items[made->sector].light : contrast;
    made->light_step = (int16_t)clamp(face->light + step, -UINT8_MAX, UINT8_MAX);
    made->is_wall = line->sides[!side].sector == NO_INDEX;
    made->sheet_repeats = face->sheet_repeats || work->map->lines.items[index].sheet_repeats;
    return paint_part(work, index, side, LOWER) && paint_part(work, index, side, UPPER) &&
           paint_part(work, index, side, MIDDLE);
}

static bool fill_plan(planner *work, clv_error *error)
{
    const doom_map *map = work->map;
    bool done = (ARRAY_RESERVE(work->plan->sectors, map->sectors.count) &&
                 ARRAY_RESIZE(work->plan->lines, map->lines.count)) ||
                FAIL_MEMORY(error);
    for (size_t i = 0; done && i < map->sectors.count; i++) {
        done = add_sector(work, &map->sectors.items[i]);
    }
    double tinting = map->has_hexen_specials ? HEXEN_TRANSLUCENT : BOOM_TRANSLUCENT;
    for (uint32_t i = 0; done && i < map->lines.count; i++) {
        add_line(work, i);
        done = map->lines.items[i].special != tinting || ARRAY_PUSH(work->tinters, i) ||
               FAIL_MEMORY(error);
    }
    if (!done || !(find_unclosed(work) || FAIL_MEMORY(error))) {
        return false;
    }
    done = map_slope_sectors(map, work->plan) || FAIL_MEMORY(error);
    done = done && map_add_machinery(map, work->looks->art.in->scene, work->travels, error);
    map_transfer_lights(map, work->plan);
    map_flood_sectors(map, work->looks->art.in->scene);
    for (size_t i = 0; done && i < 2 * map->lines.count; i++) {
        done = paint_side(work, i / 2, i % 2);
    }
    return done;
}

bool map_make_plan(const doom_map *map, look_set *looks)
{
    reader *in = looks->art.in;
    g_autofree double *travels = g_new0(double, 2 * map->sectors.count);
    planner work = {.map = map,
                    .travels = travels,
                    .looks = looks,
                    .plan = scene_add_plan(in->scene, in->error)};
    bool done = work.plan && fill_plan(&work, in->error);
    report(in->scene, work.no_vertex, "line", "ends at no vertex, and is left out");
    report(in->scene, work.no_length, "line", "has no length, and is left out");
    report(in->scene, work.no_sector, "line", "has a side with no sector");
    report(in->scene, work.unclosed, "sector", "is not closed");
    ARRAY_FREE(work.tinters);
    return done;
}
