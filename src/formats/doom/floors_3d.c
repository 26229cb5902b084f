// 3D floors. A control linedef copies the sector in front of it into each sector of a tag, as a
// slab: that sector's ceiling is its top, its floor is its bottom, and the linedef's texture is its
// side.
#include "formats/doom/plan_builder.h"

// Where slabs overlap, solid wins over water, and what hides more over what hides less.
enum {
    RANK_LIGHT_ONLY,
    RANK_VISIBLE,
    RANK_WATER,
    RANK_INVISIBLE_SOLID,
    RANK_TRANSLUCENT_SOLID,
    RANK_OPAQUE_FLATS,
    RANK_OPAQUE,
};

// What one control linedef makes, in every sector alike.
typedef struct floor_model {
    const control_line *control;
    unsigned type, flags;
    material_request blending; // of all its faces
    plan_slab slab;
} floor_model;

// One model in one sector.
typedef struct floor_use {
    uint32_t sector, model;
} floor_use;

typedef struct floor_builder {
    plan_builder *work;
    ARRAY(floor_model) models;
    ARRAY(floor_use) uses; // in the end, one for each of the plan's slabs
} floor_builder;

// Legacy gives the alpha as the upper texture, such as #128.
static double alpha_of(const doom_map *map, const control_line *control)
{
    const char *upper = map_side_of(map, &map->lines.items[control->line], 0)->textures[UPPER];
    double alpha = control->effect.arguments[3];
    return alpha < UINT8_MAX && upper && upper[0] == '#'
               ? (double)g_ascii_strtoll(upper + 1, NULL, 10)
               : alpha;
}

static floor_model model_of(const plan_builder *work, const control_line *control)
{
    const line_effect *effect = &control->effect;
    floor_model made = {control, .blending = {.color = WHITE}};
    if (effect->special == LIGHT_ONLY_3D_FLOOR) {
        made.type = FLOOR_NOT_SOLID;
        made.flags = effect->arguments[1] == 1 ? FLOOR_LIGHTS_INSIDE : 0;
        return made;
    }
    made.type = effect_bits(effect, 1) & ~(unsigned)FLOOR_GIVES_LINE_ID;
    made.flags = made.type == FLOOR_VAVOOM ? 0 : effect_bits(effect, 2);
    double alpha =
        made.type == FLOOR_VAVOOM ? 1 : clamp(alpha_of(work->map, control) / UINT8_MAX, 0, 1);
    // The game cannot blend a slope, so its author saw it opaque.
    bool is_sloped = plan_is_sloped(work->plan->sectors.items[control->sector].flats);
    made.blending.opacity = is_sloped && alpha > 0 ? 1 : (float)alpha;
    made.blending.is_additive = !is_sloped && made.flags & FLOOR_ADDITIVE;
    return made;
}

// A block of fog has the fog's colour in place of textures. Any other face with no texture is
// invisible.
static material_request face_request(const plan_builder *work, const floor_model *model,
                                     material_use use, const char *name, uint32_t color)
{
    material_request request = model->blending;
    request.use = use;
    if (model->flags & FLOOR_FOG) {
        request.color = work->map->sectors.items[model->control->sector].fog_color;
    } else if (name && name != work->materials->info.sky_flat && request.opacity > 0) {
        request.name = name;
        request.color = color;
    } else {
        request = (material_request){.use = ON_SLAB_SIDE, .color = WHITE};
    }
    return request;
}

// Which of the control sector's flats is this one of the slab's. Vavoom has them the other way up.
static int control_flat(const floor_model *model, int which)
{
    return model->flags & FLOOR_THIN ? CEILING : model->type == FLOOR_VAVOOM ? !which : which;
}

// Paints the side as seen from a sidedef, whose offsets add to the control's and which may give the
// texture. With NO_INDEX for the linedef, it is painted from the control alone.
static bool paint_side(plan_builder *work, const floor_model *model, size_t line_index, int side,
                       plan_texture *made)
{
    const doom_map *map = work->map;
    const map_linedef *control = &map->lines.items[model->control->line];
    int part = model->flags & FLOOR_UPPER_TEXTURE   ? UPPER
               : model->flags & FLOOR_LOWER_TEXTURE ? LOWER
                                                    : MIDDLE;
    const map_linedef *line = line_index == NO_INDEX ? NULL : &map->lines.items[line_index];
    const map_sidedef *face = line_index == NO_INDEX ? NULL : map_side_of(map, line, side);
    const char *name = map_side_of(map, control, 0)->textures[MIDDLE];
    wall_placing placing = placing_of(map, control, 0, MIDDLE);
    if (part != MIDDLE) {
        name = face ? face->textures[part] : NULL;
        placing = face ? placing_of(map, line, side, part) : placing;
        placing.offset[0] = placing.offset[1] = placing.scroll[0] = placing.scroll[1] = 0;
    }
    wall_placing own = face ? placing_of(map, line, side, MIDDLE) : (wall_placing){.top = 0};
    for (size_t k = 0; k < 2; k++) {
        placing.offset[k] += own.offset[k];
        placing.scroll[k] += own.scroll[k];
    }
    placing.top =
        map->sectors.items[model->control->sector].flats[control_flat(model, CEILING)].height;
    uint32_t color = face ? map->sectors.items[(size_t)face->sector].wall_colors[UPPER] : WHITE;
    bool done =
        paint_wall(work, face_request(work, model, ON_SLAB_SIDE, name, color), &placing, made) &&
        (made->material != NO_INDEX ||
         paint_wall(work, face_request(work, model, ON_SLAB_SIDE, NULL, WHITE), &placing, made));
    made->collision.passable = model->slab.contents != CLV_CONTENTS_SOLID;
    return done;
}

static bool hides_all(const plan_builder *work, const plan_texture *paint)
{
    return material_hides_all(&work->source->materials.items[paint->material]);
}

static uint8_t rank_of(const plan_builder *work, const floor_model *model)
{
    const plan_slab *slab = &model->slab;
    if (slab->contents != CLV_CONTENTS_SOLID) {
        return slab->contents == CLV_CONTENTS_WATER ? RANK_WATER : RANK_VISIBLE;
    }
    if (!hides_all(work, &slab->flats[FLOOR].paint) ||
        !hides_all(work, &slab->flats[CEILING].paint)) {
        return model->blending.opacity > 0 ? RANK_TRANSLUCENT_SOLID : RANK_INVISIBLE_SOLID;
    }
    return hides_all(work, &slab->side) ? RANK_OPAQUE : RANK_OPAQUE_FLATS;
}

static bool paint_slab(plan_builder *work, floor_model *model)
{
    plan_slab *slab = &model->slab;
    for (int which = FLOOR; which <= CEILING; which++) {
        const map_flat *flat =
            &work->map->sectors.items[model->control->sector].flats[control_flat(model, which)];
        if (!paint_flat(work, flat,
                        face_request(work, model, ON_SLAB_FLAT, flat->texture, flat->color),
                        &slab->flats[which])) {
            return false;
        }
        slab->flats[which].paint.collision.passable = slab->contents != CLV_CONTENTS_SOLID;
    }
    if (!paint_side(work, model, NO_INDEX, 0, &slab->side)) {
        return false;
    }
    slab->rank = rank_of(work, model);
    slab->is_opaque = slab->rank == RANK_OPAQUE;
    return true;
}

static bool make_slab(plan_builder *work, floor_model *model)
{
    const plan_sector *control = &work->plan->sectors.items[model->control->sector];
    unsigned kind = model->type & FLOOR_TYPE_BITS;
    plan_slab *slab = &model->slab;
    *slab = (plan_slab){
        .flats = {control->flats[control_flat(model, FLOOR)],
                  control->flats[control_flat(model, CEILING)]},
        .side.material = NO_INDEX,
        .light = control->light,
        .atmosphere = control->atmosphere,
        .contents = kind == FLOOR_SOLID || model->type == FLOOR_VAVOOM ? CLV_CONTENTS_SOLID
                    : kind == FLOOR_SWIMMABLE                          ? CLV_CONTENTS_WATER
                                                                       : CLV_CONTENTS_EMPTY,
        .reach = model->flags & FLOOR_NO_LIGHT        ? LIGHTS_NOTHING
                 : model->flags & FLOOR_LIGHTS_INSIDE ? LIGHTS_INSIDE
                                                      : LIGHTS_BELOW,
        .shows_inside = model->blending.opacity > 0 &&
                        (kind == FLOOR_SWIMMABLE || model->type & FLOOR_SHOWS_INSIDE)};
    if (!plan_is_sloped(slab->flats)) {
        slab->flats[FLOOR].height = lesser(slab->flats[FLOOR].height, slab->flats[CEILING].height);
    }
    return (slab->contents == CLV_CONTENTS_EMPTY && model->blending.opacity == 0) ||
           paint_slab(work, model);
}

static bool can_move(const plan_builder *work, uint32_t sector, int which)
{
    return work->travels[2 * (size_t)sector + (size_t)which] != 0;
}

static bool use_model(floor_builder *floors, uint32_t sector)
{
    plan_builder *work = floors->work;
    plan_sector *target = &work->plan->sectors.items[sector];
    if (++target->slab_count > LIMIT_SECTOR_SLABS || floors->uses.count == LIMIT_PLAN_ITEMS) {
        return FAIL(work->error, CLV_ERROR_LIMIT,
                    "sector %u has more than %u 3D floors, or the map more than %u", sector,
                    LIMIT_SECTOR_SLABS, LIMIT_PLAN_ITEMS);
    }
    // A door that is shut has no storeys, and gains none when it opens.
    if (can_move(work, sector, CEILING) && target->slab_count == 1) {
        omissions_note(&work->map->omitted, OMIT_SLAB_MOTION, "the door in sector %u", sector);
    }
    return ARRAY_PUSH(floors->uses, (floor_use){sector, (uint32_t)floors->models.count - 1}) ||
           FAIL_MEMORY(work->error);
}

// `done` holds each pair of a control sector and a tag so far. Several of a control sector's
// linedefs may have the same special, and only the first counts.
static bool add_model(floor_builder *floors, const control_line *control, GHashTable *done)
{
    plan_builder *work = floors->work;
    double tag = control->effect.arguments[0];
    floor_model model = model_of(work, control);
    if (model.type == (FLOOR_VAVOOM | FLOOR_SHOWS_INSIDE)) {
        omissions_note(&work->map->omitted, OMIT_FALSE_FLOORS, "line %u", control->line);
        return true;
    }
    if (!tags_first(work->sector_tags, tag) ||
        !g_hash_table_add(done, g_strdup_printf("%u %.0f", control->sector, tag))) {
        return true;
    }
    if (!make_slab(work, &model) ||
        !(ARRAY_PUSH(floors->models, model) || FAIL_MEMORY(work->error))) {
        return false;
    }
    if (can_move(work, control->sector, FLOOR) || can_move(work, control->sector, CEILING)) {
        omissions_note(&work->map->omitted, OMIT_SLAB_MOTION, "line %u", control->line);
    }
    FOR_EACH_TAGGED (work->sector_tags, tag, at) {
        if (!use_model(floors, at->index)) {
            return false;
        }
    }
    return true;
}

static int by_sector(const void *a, const void *b)
{
    const floor_use *first = a, *second = b;
    return first->sector != second->sector
               ? (first->sector > second->sector) - (first->sector < second->sector)
               : (first->model > second->model) - (first->model < second->model);
}

static bool store_slabs(floor_builder *floors)
{
    floor_plan *plan = floors->work->plan;
    qsort(floors->uses.items, floors->uses.count, sizeof(floor_use), by_sector);
    if (!ARRAY_RESIZE(plan->slabs, floors->uses.count)) {
        return FAIL_MEMORY(floors->work->error);
    }
    for (uint32_t i = (uint32_t)floors->uses.count; i-- > 0;) {
        plan->slabs.items[i] = floors->models.items[floors->uses.items[i].model].slab;
        plan->sectors.items[floors->uses.items[i].sector].first_slab = i;
    }
    return true;
}

// Paints the sides of the slabs that one sidedef faces.
static bool paint_facing_sides(const floor_builder *floors, size_t index, int side)
{
    plan_builder *work = floors->work;
    floor_plan *plan = work->plan;
    const plan_sector *beyond = &plan->sectors.items[plan->lines.items[index].sides[!side].sector];
    for (uint32_t i = beyond->first_slab; i < beyond->first_slab + beyond->slab_count; i++) {
        const floor_model *model = &floors->models.items[floors->uses.items[i].model];
        plan_texture made = {.material = DEFAULT_MATERIAL};
        if (plan->slab_paints.count == LIMIT_SLAB_SIDES) {
            return FAIL(work->error, CLV_ERROR_LIMIT, "the map's 3D floors have more than %u sides",
                        LIMIT_SLAB_SIDES);
        }
        if ((model->slab.rank > 0 && !paint_side(work, model, index, side, &made)) ||
            !(ARRAY_PUSH(plan->slab_paints, made) || FAIL_MEMORY(work->error))) {
            return false;
        }
    }
    return true;
}

static bool paint_all_sides(const floor_builder *floors)
{
    floor_plan *plan = floors->work->plan;
    bool done = true;
    for (size_t i = 0; done && i < plan->lines.count; i++) {
        linedef *line = &plan->lines.items[i];
        line->first_slab_paint = (uint32_t)plan->slab_paints.count;
        done = line->sides[0].sector == NO_INDEX || line->sides[1].sector == NO_INDEX ||
               (paint_facing_sides(floors, i, 0) && paint_facing_sides(floors, i, 1));
    }
    return done;
}

bool add_3d_floors(plan_builder *work)
{
    floor_builder floors = {.work = work};
    g_autoptr(GHashTable) pairs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool done = true;
    FOR_EACH_CONTROL (work, control) {
        int special = control->effect.special;
        if (done && (special == SET_3D_FLOOR || special == LIGHT_ONLY_3D_FLOOR) &&
            control->sector != NO_INDEX && control->effect.arguments[0] != 0) {
            done = add_model(&floors, control, pairs);
        }
    }
    done = done && (floors.uses.count == 0 || (store_slabs(&floors) && paint_all_sides(&floors)));
    ARRAY_FREE(floors.models);
    ARRAY_FREE(floors.uses);
    return done;
}
