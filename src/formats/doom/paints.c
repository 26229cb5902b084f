// The textures of a map's flats and sidedefs: which they are, and how they lie.
#include "formats/doom/plan_builder.h"

enum {
    // The game lights walls that run north and south a step more, and the others a step less.
    CONTRAST = 16,
    SECTOR_HAS_SECOND_SKY = 200,
};

#define STRIFE_OPACITY 0.75F
#define STRIFE_FAINT_OPACITY 0.25F

static double usable_scale(double scale)
{
    return fabs(scale) * LIMIT_PLAN_NUMBER < 1 ? 1 : scale;
}

static void make_translucent(plan_builder *work, const line_effect *effect, uint32_t index)
{
    map_linedef *line = &work->map->lines.items[index];
    line->alpha = effect->arguments[1] / UINT8_MAX;
    line->style = effect->arguments[2] == 1 ? "ADD" : NULL;
    line->is_translucent = line->is_faint = false;
}

void apply_skies_and_translucency(plan_builder *work)
{
    FOR_EACH_CONTROL (work, control) {
        const line_effect *effect = &control->effect;
        double tag = effect->arguments[0];
        if (effect->special == TRANSLUCENT_LINE && tag == 0) {
            make_translucent(work, effect, control->line);
        } else if (effect->special == TRANSLUCENT_LINE) {
            FOR_EACH_TAGGED (work->line_tags, tag, at) {
                make_translucent(work, effect, at->index);
            }
        } else if (effect->special == STATIC_INIT && effect->arguments[1] == INIT_SKY) {
            FOR_EACH_TAGGED (work->sector_tags, tag, at) {
                work->map->sectors.items[at->index].sky_line = control->line;
                work->map->sectors.items[at->index].sky_is_mirrored = effect->arguments[2] == 0;
            }
        }
    }
}

wall_placing placing_of(const doom_map *map, const map_linedef *line, int side, int part)
{
    const map_sidedef *face = map_side_of(map, line, side);
    wall_placing placing = {.top = 0};
    for (size_t k = 0; k < 2; k++) {
        placing.offset[k] = face->offset[k] + face->part_offsets[part][k];
        placing.scale[k] = usable_scale(face->part_scales[part][k]);
        placing.scroll[k] = face->scroll[k] + face->part_scrolls[part][k] +
                            (side == 0 ? line->scrolls[part][k] : 0);
    }
    return placing;
}

// A transferred sky is the upper texture of its linedef, and moves with that.
static material_request sky_request(plan_builder *work, const map_sector *sector, int which)
{
    doom_map *map = work->map;
    const map_info *info = &work->materials->info;
    material_request request = {.use = which == FLOOR ? ON_FLOOR : ON_CEILING,
                                .is_sky = true,
                                .opacity = 1,
                                .color = WHITE};
    const map_linedef *line =
        sector->sky_line == NO_INDEX ? NULL : &map->lines.items[sector->sky_line];
    const map_sidedef *face = line ? map_side_of(map, line, 0) : NULL;
    if (face && face->textures[UPPER]) {
        wall_placing placing = placing_of(map, line, 0, UPPER);
        request.name = face->textures[UPPER];
        request.is_transferred = true;
        request.is_mirrored = sector->sky_is_mirrored;
        request.scroll[0] = (float)placing.scroll[0];
        request.sky_offset[0] = (float)placing.offset[0];
        request.sky_offset[1] = (float)placing.offset[1];
        return request;
    }
    bool is_second = map->has_hexen_specials &&
                     (uint8_t)(int)sector->special == SECTOR_HAS_SECOND_SKY && info->skies[1];
    request.name = sector->flats[which].sky ? sector->flats[which].sky : info->skies[is_second];
    request.scroll[0] = (float)info->sky_speeds[is_second];
    if (info->has_two_sky_layers && map->omitted.kinds[OMIT_SKY_LAYERS].count == 0) {
        omissions_note(&map->omitted, OMIT_SKY_LAYERS, "doublesky in MAPINFO");
    }
    return request;
}

bool paint_flat(plan_builder *work, const map_flat *flat, material_request request, plan_flat *made)
{
    double turn = radians(flat->degrees),
           scale[] = {usable_scale(flat->scale[0]), usable_scale(flat->scale[1])};
    if (!request.is_sky) {
        // The picture moves against its offsets, and v runs south.
        request.scroll[0] = (float)(sin(turn) * flat->velocity[1] - cos(turn) * flat->velocity[0]);
        request.scroll[1] = (float)(sin(turn) * flat->velocity[0] + cos(turn) * flat->velocity[1]);
        request.stretch[0] = (float)scale[0];
        request.stretch[1] = (float)scale[1];
    }
    material shown;
    if (!materials_find(work->materials, request, &shown)) {
        return false;
    }
    double across = scale[0] / shown.size[0], down = scale[1] / shown.size[1];
    made->paint = (plan_texture){.material = shown.material,
                                 .scale = {across, down},
                                 {flat->offset[0] * across, flat->offset[1] * down}};
    made->turn = turn;
    return true;
}

bool paint_sectors(plan_builder *work)
{
    for (size_t i = 0; i < work->map->sectors.count; i++) {
        const map_sector *given = &work->map->sectors.items[i];
        plan_sector made = {.light = (int)clamp(given->light, 0, UINT8_MAX)};
        for (int which = FLOOR; which <= CEILING; which++) {
            const map_flat *flat = &given->flats[which];
            material_request request = {flat->texture, which == FLOOR ? ON_FLOOR : ON_CEILING,
                                        .opacity = 1, .color = flat->color};
            bool is_sky = flat->texture && flat->texture == work->materials->info.sky_flat;
            made.flats[which] =
                (plan_flat){.height = flat->height,
                            .light = (int)flat->light + (flat->light_is_absolute ? 0 : made.light)};
            if (!paint_flat(work, flat, is_sky ? sky_request(work, given, which) : request,
                            &made.flats[which])) {
                return false;
            }
        }
        if (!ARRAY_PUSH(work->plan->sectors, made)) {
            return FAIL_MEMORY(work->error);
        }
    }
    return true;
}

bool paint_wall(plan_builder *work, material_request request, const wall_placing *placing,
                plan_texture *made)
{
    for (size_t k = 0; k < 2; k++) {
        request.scroll[k] = (float)placing->scroll[k];
        request.stretch[k] = (float)placing->scale[k];
    }
    material shown;
    if (!materials_find(work->materials, request, &shown)) {
        return false;
    }
    *made = (plan_texture){.material = shown.is_null ? NO_INDEX : shown.material};
    for (size_t k = 0; k < 2; k++) {
        made->scale[k] = placing->scale[k] / shown.size[k];
        made->offset[k] = placing->offset[k] * (shown.pans_in_world_units ? placing->scale[k] : 1) /
                          shown.pan_units[k];
    }
    made->offset[1] +=
        (placing->top + (placing->is_pegged_at_bottom ? 1 / made->scale[1] : 0)) * made->scale[1];
    return true;
}

static bool both_have_sky(const plan_builder *work, const map_sector *own, const map_sector *other)
{
    const char *sky_flat = work->materials->info.sky_flat;
    return sky_flat && own->flats[CEILING].texture == sky_flat &&
           other->flats[CEILING].texture == sky_flat;
}

// Doom's pegging rules. For a one-sided linedef, `other` is `own`.
static void peg(const plan_builder *work, const map_linedef *line, int part, const map_sector *own,
                const map_sector *other, wall_placing *placing)
{
    double top = own->flats[CEILING].height, sill = other->flats[FLOOR].height;
    double lintel = other->flats[CEILING].height;
    if (part == UPPER) {
        placing->is_pegged_at_bottom = !line->unpegged[UPPER];
        placing->top = line->unpegged[UPPER] ? top : lintel;
    } else if (part == LOWER) {
        placing->top = !line->unpegged[LOWER]            ? sill
                       : both_have_sky(work, own, other) ? lintel
                                                         : top;
    } else {
        placing->is_pegged_at_bottom = line->unpegged[LOWER];
        placing->top =
            line->unpegged[LOWER] ? greater(own->flats[FLOOR].height, sill) : lesser(top, lintel);
    }
}

// Whether this part of a sidedef can ever be seen. Maps name many textures that cannot, and those
// need not exist.
static bool can_show(const plan_builder *work, uint32_t own, uint32_t other, int part)
{
    const plan_flat *near = work->plan->sectors.items[own].flats;
    const plan_flat *far = work->plan->sectors.items[other].flats;
    const map_sector *sectors = work->map->sectors.items;
    if (part == UPPER && both_have_sky(work, &sectors[own], &sectors[other])) {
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

// The front of some control linedefs names colormaps, colours or an alpha where its textures would
// be.
static bool names_other_things(const doom_map *map, const map_linedef *line, int part)
{
    line_effect effect = line_effect_of(map, line);
    return effect.special == TRANSFER_HEIGHTS ||
           (effect.special == STATIC_INIT && effect.arguments[1] == INIT_COLOR && part != MIDDLE) ||
           (effect.special == SET_3D_FLOOR && part == UPPER) ||
           (effect.special == TRANSLUCENT_LINE && part == MIDDLE && !map->has_hexen_specials &&
            g_str_has_prefix(map_side_of(map, line, 0)->textures[MIDDLE], "TRAN"));
}

static bool paint_part(plan_builder *work, size_t index, int side, int part)
{
    const doom_map *map = work->map;
    const map_linedef *line = &map->lines.items[index];
    sidedef *sides = work->plan->lines.items[index].sides, *made = &sides[side];
    uint32_t other = made->is_wall ? made->sector : sides[!side].sector;
    const map_sector *own = &map->sectors.items[made->sector];
    material_request request = {map_side_of(map, line, side)->textures[part], ON_WALL, .opacity = 1,
                                .color = own->wall_colors[UPPER]};
    made->paints[part].material = NO_INDEX;
    if (!request.name || !can_show(work, made->sector, other, part) ||
        (side == 0 && names_other_things(map, line, part) &&
         !picture_cache_has_texture(&work->materials->pictures, request.name))) {
        return true;
    }
    if (part == MIDDLE && !made->is_wall) {
        request.use = ON_SHEET;
        request.repeats = made->sheet_repeats;
        request.opacity = line->is_translucent ? STRIFE_OPACITY
                          : line->is_faint     ? STRIFE_FAINT_OPACITY
                                               : (float)clamp(line->alpha, 0, 1);
        request.is_additive = g_strcmp0(line->style, "ADD") == 0;
    }
    wall_placing placing = placing_of(map, line, side, part);
    peg(work, line, part, own, &map->sectors.items[other], &placing);
    return paint_wall(work, request, &placing, &made->paints[part]);
}

static bool paint_side(plan_builder *work, size_t index, int side)
{
    linedef *line = &work->plan->lines.items[index];
    sidedef *made = &line->sides[side];
    const map_sidedef *face = map_side_of(work->map, &work->map->lines.items[index], side);
    if (made->sector == NO_INDEX) {
        return true;
    }
    plan_point run = plan_sub(line->ends[1], line->ends[0]);
    bool is_even = face->has_no_contrast || work->materials->info.has_no_contrast ||
                   work->map->sectors.items[made->sector].fog_color != 0;
    int contrast = is_even ? 0 : CONTRAST * ((run.x == 0) - (run.y == 0));
    int step = face->light_is_absolute ? -work->plan->sectors.items[made->sector].light : contrast;
    made->light_step = (int16_t)clamp(face->light + step, -UINT8_MAX, UINT8_MAX);
    made->is_wall = line->sides[!side].sector == NO_INDEX;
    made->sheet_repeats = face->sheet_repeats || work->map->lines.items[index].sheet_repeats;
    return paint_part(work, index, side, LOWER) && paint_part(work, index, side, UPPER) &&
           paint_part(work, index, side, MIDDLE);
}

bool paint_sidedefs(plan_builder *work)
{
    bool done = true;
    for (size_t i = 0; done && i < 2 * work->map->lines.count; i++) {
        done = paint_side(work, i / 2, i % 2);
    }
    return done;
}
