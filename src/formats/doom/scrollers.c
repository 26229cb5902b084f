// The specials that scroll walls and flats.
#include "formats/doom/plan_builder.h"

enum {
    // A speed that an argument gives counts these to a texel in a tic.
    WALL_SPEED_UNITS = 64,
    // So do a flat's, from the middle of a byte, and the length of a linedef that gives a speed.
    LINE_SPEED_UNITS = 32,
    STILL_SPEED = 128,
    ONLY_CARRIES = 1,
    ALL_PARTS = 7,
    // Sector specials in Hexen's numbering.
    SPECIAL_BITS = 0xFF,
    SCROLLING_LAVA = 84,
    FIRST_HEXEN_SCROLLER = 201,
    FIRST_HERETIC_SCROLLER = 225,
    END_OF_SCROLLERS = 230,
};

// `parts` has a bit each for the upper, middle and lower part. Any other value means them all.
static void scroll_line(map_linedef *line, unsigned parts, double across, double down)
{
    static const int part_of_bit[] = {UPPER, MIDDLE, LOWER};
    for (unsigned bit = 0; bit < COUNT_OF(part_of_bit); bit++) {
        if (parts == 0 || parts > ALL_PARTS || parts >> bit & 1) {
            line->scrolls[part_of_bit[bit]][0] += (float)across;
            line->scrolls[part_of_bit[bit]][1] += (float)down;
        }
    }
}

static plan_point run_of(const plan_builder *work, uint32_t line)
{
    const plan_point *ends = work->plan->lines.items[line].ends;
    return plan_sub(ends[1], ends[0]);
}

// The control's direction is resolved along each wall and across it, which scrolls it up or down.
static void scroll_by_model(plan_builder *work, const control_line *control, uint32_t line)
{
    plan_point speed = run_of(work, control->line), wall = run_of(work, line);
    double length = plan_length(wall) * LINE_SPEED_UNITS;
    if (length > 0) {
        scroll_line(&work->map->lines.items[line], ALL_PARTS,
                    -(speed.x * wall.x + speed.y * wall.y) / length,
                    -(speed.x * wall.y - speed.y * wall.x) / length);
    }
}

static void scroll_by_offsets(plan_builder *work, const control_line *control, uint32_t line)
{
    const map_sidedef *face = map_side_of(work->map, &work->map->lines.items[control->line], 0);
    double divisor = greater(1, control->effect.arguments[3]);
    if (face) {
        scroll_line(&work->map->lines.items[line], effect_bits(&control->effect, 0),
                    -(face->offset[0] + face->part_offsets[MIDDLE][0]) / divisor,
                    (face->offset[1] + face->part_offsets[MIDDLE][1]) / divisor);
    }
}

static void scroll_walls(plan_builder *work, const control_line *control)
{
    const line_effect *effect = &control->effect;
    const double *arguments = effect->arguments;
    bool is_model = effect->special == SCROLL_BY_MODEL;
    if (effect_bits(effect, is_model ? 1 : 2) & SCROLLS_WHEN_MOVED) {
        return;
    }
    void (*scroll)(plan_builder *, const control_line *, uint32_t) =
        is_model ? scroll_by_model : scroll_by_offsets;
    double id = arguments[is_model ? 0 : 1];
    if (id == 0) {
        scroll(work, control, control->line);
        return;
    }
    FOR_EACH_TAGGED (work->line_tags, id, at) {
        if (!is_model || at->index != control->line) {
            scroll(work, control, at->index);
        }
    }
}

static void push_flat(map_flat *flat, double east, double north)
{
    flat->velocity[0] += east;
    flat->velocity[1] += north;
}

static void scroll_flats(plan_builder *work, const control_line *control)
{
    const line_effect *effect = &control->effect;
    int which = effect->special == SCROLL_FLOOR ? FLOOR : CEILING;
    if (effect_bits(effect, 1) & SCROLLS_WHEN_MOVED ||
        (which == FLOOR && effect->arguments[2] == ONLY_CARRIES)) {
        return;
    }
    plan_point speed =
        effect_bits(effect, 1) & SCROLLS_ALONG_LINE
            ? run_of(work, control->line)
            : (plan_point){effect->arguments[3] - STILL_SPEED, effect->arguments[4] - STILL_SPEED};
    FOR_EACH_TAGGED (work->sector_tags, effect->arguments[0], at) {
        push_flat(&work->map->sectors.items[at->index].flats[which], speed.x / LINE_SPEED_UNITS,
                  speed.y / LINE_SPEED_UNITS);
    }
}

// Bit 0 of the second argument copies the ceiling's scrolling, and bit 1 the floor's.
static void copy_scroller(plan_builder *work, const control_line *control)
{
    const tagged_item *model = tags_first(work->sector_tags, control->effect.arguments[0]);
    for (int which = FLOOR; model && control->sector != NO_INDEX && which <= CEILING; which++) {
        if (effect_bits(&control->effect, 1) >> !which & 1) {
            memmove(work->map->sectors.items[control->sector].flats[which].velocity,
                    work->map->sectors.items[model->index].flats[which].velocity,
                    sizeof(double[2]));
        }
    }
}

// Hexen has three speeds for each of eight directions, and Heretic five to the east.
static void scroll_by_sector_special(map_sector *sector)
{
    static const plan_point directions[] = {{0, 1},  {1, 0}, {0, -1}, {-1, 0},
                                            {-1, 1}, {1, 1}, {1, -1}, {-1, -1}};
    int special = (int)sector->special & SPECIAL_BITS;
    if (special >= FIRST_HEXEN_SCROLLER && special < FIRST_HERETIC_SCROLLER) {
        plan_point way = directions[(special - FIRST_HEXEN_SCROLLER) / 3];
        double speed = ldexp(0.5, (special - FIRST_HEXEN_SCROLLER) % 3);
        push_flat(&sector->flats[FLOOR], speed * way.x, speed * way.y);
    } else if (special >= FIRST_HERETIC_SCROLLER && special < END_OF_SCROLLERS) {
        push_flat(&sector->flats[FLOOR], ldexp(0.5, special - FIRST_HERETIC_SCROLLER), 0);
    } else if (special == SCROLLING_LAVA) {
        push_flat(&sector->flats[FLOOR], 4, 0);
    }
}

static void apply_scroller(plan_builder *work, const control_line *control)
{
    const line_effect *effect = &control->effect;
    const double *arguments = effect->arguments;
    map_linedef *line = &work->map->lines.items[control->line];
    if (effect->special >= SCROLL_LEFT && effect->special <= SCROLL_DOWN) {
        double speed =
            arguments[0] / WALL_SPEED_UNITS * ((effect->special - SCROLL_LEFT) % 2 ? -1 : 1);
        bool is_across = effect->special <= SCROLL_RIGHT;
        scroll_line(line, effect_bits(effect, 1), is_across ? speed : 0, is_across ? 0 : speed);
    } else if (effect->special == SCROLL_BOTH && arguments[0] == 0) {
        scroll_line(line, ALL_PARTS, (arguments[1] - arguments[2]) / WALL_SPEED_UNITS,
                    (arguments[4] - arguments[3]) / WALL_SPEED_UNITS);
    } else if (effect->special == SCROLL_BY_MODEL || effect->special == SCROLL_BY_OFFSETS) {
        scroll_walls(work, control);
    } else if (effect->special == SCROLL_FLOOR || effect->special == SCROLL_CEILING) {
        scroll_flats(work, control);
    }
}

void apply_scrollers(plan_builder *work)
{
    for (size_t i = 0; i < work->map->sectors.count; i++) {
        map_sector *sector = &work->map->sectors.items[i];
        for (map_flat *flat = sector->flats; flat <= &sector->flats[CEILING]; flat++) {
            if ((int)flat->scroll_mode % 2 == 0) {
                flat->velocity[0] = flat->velocity[1] = 0;
            }
        }
        if (work->map->has_hexen_specials) {
            scroll_by_sector_special(sector);
        }
    }
    FOR_EACH_CONTROL (work, control) {
        apply_scroller(work, control);
    }
    FOR_EACH_CONTROL (work, control) {
        if (control->effect.special == COPY_SCROLLER) {
            copy_scroller(work, control);
        }
    }
}
