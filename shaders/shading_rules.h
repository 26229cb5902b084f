// The rules of shading, in the common subset of C and GLSL. The renderer puts this file before each
// surface and terrain shader, and the exporters and the SVG writer include it, so all shade alike.
//
// Colours and light run from 0 to 1. A `channels` value is a whole colour in GLSL, and one channel
// of it in C.
#ifndef SHADERS_SHADING_RULES_H
#define SHADERS_SHADING_RULES_H

#ifdef __STDC_VERSION__
#include "geometry/vec3.h"
#define RULE static inline
typedef double real;
typedef double channels;
#else
#define RULE
#define real float
#define channels vec3
#define lesser min
#define fabs abs
#endif

// The light on a surface that has none of its own: an ambient term, a sky and a sun that stay with
// the level, and a headlamp so that nothing is black. Each argument is the cosine between the
// normal and the direction to that light.
RULE real default_light(real to_sky, real to_sun, real to_eye)
{
    return lesser(0.52 + 0.06 * to_sky + 0.17 * to_sun + 0.34 * fabs(to_eye), 1.0);
}

// The light in a sector at a depth in view, for a material with `sector_light`. There are 32 steps
// of darkness. Each 4/255 that the level lies below 240/255 adds one, and 1280 / depth of them, but
// at most 23.5, are taken away again. These figures match Doom's light tables.
RULE channels sector_light(channels level, real depth)
{
    channels steps = 60.0 - 63.75 * level - lesser(1280.0 / depth, 23.5);
    return 1.0 - clamp(steps, 0.0, 31.0) / 32.0;
}

// The same for a sector that may have fog, which then takes the place of the darkness.
RULE channels sector_light_in_fog(channels level, real depth, real fog_density)
{
    return fog_density > 0.0 ? level : sector_light(level, depth);
}

// The factor that brightens an `overbright` material. Dark colours gain the most, and white stays
// white.
RULE channels overbright_gain(channels color, channels light)
{
    return 2.5 / (1.0 + 1.5 * color * light);
}

// Whether the alpha test keeps a pixel. With neither flag, it keeps those at the cut-off or above.
// Equal means within half a step of an 8-bit alpha.
RULE bool passes_alpha_test(real alpha, real cutoff, bool keeps_less, bool keeps_equal)
{
    return keeps_less    ? alpha < cutoff
           : keeps_equal ? fabs(alpha - cutoff) <= 0.5 / 255.0
                         : alpha >= cutoff;
}

// Where a sphere map is read, from the normal's parts along the camera's right and up.
RULE real sphere_map_u(real to_right)
{
    return (1.0 + to_right) / 2.0;
}

RULE real sphere_map_v(real to_up)
{
    return (1.0 - to_up) / 2.0;
}

// A terrain node has two colours. `fall` is its height above its southern neighbour, divided by the
// terrain's light range. Ground that rises to the south darkens, and is black at a fall of -1.
// Ground that falls to the south gains a highlight.
RULE real terrain_primary(real fall)
{
    return clamp(1.0 + fall, 0.0, 1.0);
}

RULE real terrain_secondary(real fall)
{
    return clamp(fall / 5.0, 0.0, 0.5);
}

// Whether a draped image or a splat map reaches this place. Its edge counts, in spite of rounding.
RULE bool terrain_overlay_covers(real u, real v)
{
    return fabs(u - 0.5) < 0.50001 && fabs(v - 0.5) < 0.50001;
}

// `sum` is the splat layers' colours times their weights. Where those total less than 1, the tiles
// make up the rest.
RULE channels terrain_splatted(channels tiles, channels sum, real total)
{
    return total > 1.0 ? sum / total : sum + tiles * (1.0 - total);
}

RULE channels terrain_color(channels texel, real primary, real secondary)
{
    return texel * primary + secondary;
}

#endif
