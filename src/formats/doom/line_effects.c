// What the specials of Doom, Boom, MBF, Legacy and EDGE are in Hexen's numbering.
#include "formats/doom/line_effects.h"

// Boom's translucent linedefs let a third of what is behind show.
#define BOOM_ALPHA (0.66 * UINT8_MAX)

// Scrolling by this much is a texel in each tic.
#define SCROLL_UNIT 64

static line_effect floor_3d(double tag, int type, int flags, double alpha)
{
    return (line_effect){SET_3D_FLOOR, {tag, type, flags, alpha}};
}

// EDGE's numbers come in runs that fade by a fifth at each step.
static double faded(int steps)
{
    return UINT8_MAX * (5 - steps) / 5.0;
}

static line_effect floor_effect(int special, double tag)
{
    enum {
        HALF = 127
    };
    if (special >= 403 && special <= 408) {
        return floor_3d(tag, FLOOR_SWIMMABLE, FLOOR_LIGHTS_INSIDE, faded(special - 403));
    }
    if (special >= 413 && special <= 417) {
        return floor_3d(tag, FLOOR_SOLID, FLOOR_THIN, faded(special - 413));
    }
    switch (special) {
    case 281:
    case 400:
        return floor_3d(tag, FLOOR_SOLID, 0, UINT8_MAX);
    case 289:
    case 300:
        return floor_3d(tag, FLOOR_SOLID, FLOOR_NO_LIGHT, special == 300 ? HALF : UINT8_MAX);
    case 301:
    case 304:
        return floor_3d(tag, FLOOR_SWIMMABLE, FLOOR_LIGHTS_INSIDE,
                        special == 301 ? HALF : UINT8_MAX);
    case 302:
        return floor_3d(tag, FLOOR_NOT_SOLID, FLOOR_LIGHTS_INSIDE | FLOOR_FOG, HALF);
    case 303:
    case 305:
        return floor_3d(tag, FLOOR_NOT_SOLID, special == 305 ? FLOOR_LIGHTS_INSIDE : 0, 0);
    case 306:
        return floor_3d(tag, FLOOR_SOLID, 0, 0);
    case 332:
        return floor_3d(tag, FLOOR_VAVOOM | FLOOR_SHOWS_INSIDE, 0, 0);
    case 401:
    case 402:
        return floor_3d(tag, FLOOR_SOLID,
                        special == 401 ? FLOOR_UPPER_TEXTURE : FLOOR_LOWER_TEXTURE, UINT8_MAX);
    default:
        return (line_effect){0};
    }
}

static line_effect scroll_effect(int special, double tag)
{
    if (special >= 425 && special <= 428) {
        bool is_left = special <= 426, is_up = special % 2 == 1;
        return (line_effect){SCROLL_BOTH,
                             {0, is_left * SCROLL_UNIT, !is_left * SCROLL_UNIT,
                              !is_up * SCROLL_UNIT, is_up * SCROLL_UNIT}};
    }
    switch (special) {
    case 48:
        return (line_effect){SCROLL_LEFT, {SCROLL_UNIT}};
    case 85:
        return (line_effect){SCROLL_RIGHT, {SCROLL_UNIT}};
    case 422:
    case 423:
    case 424:
        return (line_effect){SCROLL_RIGHT + special - 422, {SCROLL_UNIT}};
    case 250:
        return (line_effect){SCROLL_CEILING, {tag, SCROLLS_ALONG_LINE}};
    case 251:
    case 253:
        return (line_effect){SCROLL_FLOOR, {tag, SCROLLS_ALONG_LINE}};
    case 254:
        return (line_effect){SCROLL_BY_MODEL, {tag}};
    case 255:
        return (line_effect){SCROLL_BY_OFFSETS, {0}};
    case 1024:
        return (line_effect){SCROLL_BY_OFFSETS, {0, tag, 0, 8}};
    case 352:
    case 353:
    case 354:
        return (line_effect){COPY_SCROLLER, {tag, special == 352 ? 1 : 2}};
    default:
        return floor_effect(special, tag);
    }
}

static line_effect doom_effect(int special, double tag)
{
    static const double legacy_alphas[] = {128, 192, 48, 128, 255};
    static const double aligned_sides[][2] = {{1, 0}, {0, 1}, {1, 1}, {2, 0},
                                              {0, 2}, {2, 2}, {2, 1}, {1, 2}};
    if (special >= 284 && special <= 288) {
        return (line_effect){TRANSLUCENT_LINE, {tag, legacy_alphas[special - 284], special == 287}};
    }
    if (special >= 409 && special <= 412) {
        return (line_effect){TRANSLUCENT_LINE, {tag, faded(special - 408)}};
    }
    if (special >= 340 && special <= 347) {
        return (line_effect){PLANE_ALIGN,
                             {aligned_sides[special - 340][0], aligned_sides[special - 340][1]}};
    }
    // Eternity's portals, where no other port has a use for their numbers.
    if (special == 283 || (special >= 290 && special <= 299) ||
        (special >= 358 && special <= 361) || special == 376 || special == 377) {
        return (line_effect){SECTOR_PORTAL, {tag}};
    }
    switch (special) {
    case 213:
        return (line_effect){TRANSFER_FLOOR_LIGHT, {tag}};
    case 261:
        return (line_effect){TRANSFER_CEILING_LIGHT, {tag}};
    case 242:
    case 280:
        return (line_effect){TRANSFER_HEIGHTS, {tag, special == 280 ? 12 : 0}};
    case 350:
    case 351:
        return (line_effect){TRANSFER_HEIGHTS, {tag, 2}};
    case 260:
        return (line_effect){TRANSLUCENT_LINE, {tag, BOOM_ALPHA}};
    case 271:
    case 272:
        return (line_effect){STATIC_INIT, {tag, INIT_SKY, special == 272}};
    case 282:
    case 334:
        return (line_effect){STATIC_INIT, {tag, INIT_COLOR}};
    case 336:
        return (line_effect){.special = LINE_MIRROR};
    case 337:
        return (line_effect){.special = LINE_HORIZON};
    default:
        return scroll_effect(special, tag);
    }
}

line_effect line_effect_of(const doom_map *map, const map_linedef *line)
{
    if (!map->has_hexen_specials && line->special != 0) {
        return doom_effect((int)line->special, line->arguments[0]);
    }
    line_effect same = {.special = (int)line->special};
    memcpy(same.arguments, line->arguments, sizeof same.arguments);
    return same;
}
