// What the fragment shaders of surfaces and of terrain share: depth peeling and fog.

#ifdef PEELING
uniform sampler2D last_depth;
uniform vec2 picture_shift; // in pixels

// Keeps only what is nearer than the last layer. The shader writes the depth that it compares, as
// a driver's own may differ from gl_FragCoord.z in its last bits.
void peel()
{
    gl_FragDepth = gl_FragCoord.z;
    // Negated, as a sliver's depth can be NaN, which would be in every layer.
    if (!(gl_FragCoord.z < texelFetch(last_depth, ivec2(gl_FragCoord.xy), 0).r)) {
        discard;
    }
}
#endif

#ifdef MOST_FOGS
const float SQUARED = 1.0, ROOT = 2.0, TINT = 3.0; // fog_falloff in atmosphere.h

// `fog_row` in fog.c. Places are offsets from the eye.
uniform vec4 fogs[4 * MOST_FOGS];
uniform int fog_count;
uniform mat3 pixel_to_sight; // gives the offset of a point at a depth of 1

// How much of the way to a point lies in a box.
float share_in_box(vec3 point, vec3 least, vec3 most)
{
    vec3 run = mix(point, vec3(1e-20), lessThan(abs(point), vec3(1e-20)));
    vec3 enters = min(least / run, most / run), leaves = max(least / run, most / run);
    return max(min(min(leaves.x, leaves.y), min(leaves.z, 1.0)) - max(max(enters.x, enters.y), max(enters.z, 0.0)), 0.0);
}

// How much of it lies behind a plane, if the point is in the box. Only the box has slack for
// rounding, so the plane is not asked where the eye is behind it.
float share_behind(vec3 point, vec3 least, vec3 most, vec4 surface)
{
    float height = dot(surface.xyz, point) - surface.w, eye_height = -surface.w;
    return clamp(point, least, most) != point ? 0.0
           : eye_height > 0.0                 ? min(height, 0.0) / (min(height, 0.0) - eye_height)
                                              : 1.0;
}

// A premultiplied colour as seen through the fog. `kept` is the share of what is behind that the
// fragment keeps. That has been fogged already, so only the rest takes the fog's colour.
vec3 fogged(vec3 color, vec3 kept, bool is_sky)
{
    float depth = 1.0 / max(gl_FragCoord.w, 1e-20);
    vec3 point = pixel_to_sight * vec3(gl_FragCoord.xy, 1.0) * depth;
    for (int i = 0; i < 4 * fog_count; i += 4) {
        vec4 least = fogs[i], most = fogs[i + 1], own = fogs[i + 3];
        float falloff = least.w;
        float x = own.w * depth * (falloff == ROOT ? share_behind(point, least.xyz, most.xyz, fogs[i + 2])
                                                   : share_in_box(point, least.xyz, most.xyz));
        float hidden = is_sky            ? most.w
                       : falloff == TINT ? own.w
                       : falloff == ROOT ? sqrt(min(x, 1.0))
                                         : 1.0 - exp(falloff == SQUARED ? -x * x : -x);
        color = mix(color, own.rgb * (1.0 - kept), hidden);
    }
    return color;
}
#else
#define fogged(color, kept, is_sky) (color)
#endif
