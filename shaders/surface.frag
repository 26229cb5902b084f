// The output is premultiplied, so one blend function serves every blend mode, in one draw call.

const float OPAQUE = 0.0, PREMULTIPLIED = 2.0, ADDITIVE = 3.0; // blend_mode in material.h
const float CLAMP = 1.0, MIRROR = 2.0;                         // wrap_mode
const float LIT = 0.0, SKY = 2.0;                              // shading in surfaces.c
const float MOST_TAPS = 4.0;

uniform vec3 sky_direction;
uniform vec3 sun_direction;
uniform bool unlit;
uniform float xray_opacity; // negative when off

in vec4 shade_color;
in vec3 shade_normal;
in vec3 shade_to_eye;
flat in vec4 rules;

out vec4 result;

#ifdef PEELING
uniform sampler2D last_depth;
uniform vec2 picture_shift; // in pixels
#endif

#ifdef TEXTURED
uniform sampler2DArray atlas;
in vec2 shade_uv;
flat in vec4 image_place;
flat in vec4 image_rules;

vec2 wrapped(vec2 uv)
{
    uv = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(image_rules.yz, vec2(MIRROR)));
    return mix(fract(uv), clamp(uv, 0.0, 1.0), greaterThanEqual(image_rules.yz, vec2(CLAMP)));
}

// The corner and size of a mipmap level: level_place() in atlas.c.
vec4 level_place(float level)
{
    vec2 size = max(floor(image_place.zw * exp2(-level) + 1e-3), 1.0);
    float above = image_place.w - floor(image_place.w * exp2(1.0 - level) + 1e-3);
    vec2 offset = level > 0.0 ? vec2(image_place.z + 2.0, above + 3.0 * (level - 1.0)) : vec2(0.0);
    return vec4(image_place.xy + offset, size) / vec2(textureSize(atlas, 0).xy).xyxy;
}

// A sky is a flattened dome at infinity, so only the line of sight counts.
vec2 sky_uv()
{
    vec3 sight = -shade_to_eye;
    vec3 east = normalize(cross(sky_direction, sun_direction));
    vec3 local = vec3(dot(sight, east), dot(sight, cross(sky_direction, east)), 3.0 * dot(sight, sky_direction));
    return 3.0 * normalize(local).xy;
}

// Trilinear, with several taps along the longer side of the pixel's footprint.
vec4 texture_color()
{
    vec2 uv = shade_uv;
#ifdef SKIES
    uv = rules.z == SKY ? sky_uv() : uv;
#endif
    vec2 across = dFdx(uv), down = dFdy(uv);
#ifdef PEELING
    // Anti-aliasing takes every sample's colour at the pixel's centre.
    uv += across * picture_shift.x + down * picture_shift.y;
#endif
    vec2 lengths = vec2(length(across * image_place.zw), length(down * image_place.zw));
    float longer = max(max(lengths.x, lengths.y), 1.0);
    float width = max(max(min(lengths.x, lengths.y), longer / MOST_TAPS), 1.0);
    float level = min(log2(width), image_rules.w), taps = min(ceil(longer / width - 0.01), MOST_TAPS);
    vec2 spread = (lengths.x > lengths.y ? across : down) * (1.0 - width / longer);
    vec4 finer = level_place(floor(level)), coarser = level_place(ceil(level));

    vec4 sum = vec4(0.0);
    for (float tap = 0.0; tap < taps; tap++) {
        vec2 at = wrapped(uv + spread * (tap - (taps - 1.0) / 2.0) / max(taps - 1.0, 1.0));
        sum += mix(textureLod(atlas, vec3(finer.xy + at * finer.zw, image_rules.x), 0.0),
                   textureLod(atlas, vec3(coarser.xy + at * coarser.zw, image_rules.x), 0.0),
                   fract(level));
    }
    return image_place.z > 0.0 ? sum / taps : vec4(1.0);
}
#endif

// A sun and a sky that stay with the level, and a lamp at the eye so that nothing is black.
float light()
{
    vec3 normal = normalize(gl_FrontFacing ? shade_normal : -shade_normal);
    float lamp = abs(dot(normal, normalize(shade_to_eye)));
    return min(0.52 + 0.06 * dot(normal, sky_direction) + 0.17 * dot(normal, sun_direction) + 0.34 * lamp, 1.0);
}

void main()
{
    vec4 color = clamp(shade_color, 0.0, 1.0);
#ifdef TEXTURED
    color *= texture_color();
#endif
#ifdef CUT_OUTS
    if (color.a < rules.x) {
        discard;
    }
#endif
#ifdef PEELING
    if (gl_FragCoord.z >= texelFetch(last_depth, ivec2(gl_FragCoord.xy), 0).r) {
        discard;
    }
#endif
    color.rgb *= unlit || rules.z != LIT ? 1.0 : light();
    float alpha = rules.y == OPAQUE ? 1.0 : color.a;
    result = vec4(color.rgb * (rules.y == PREMULTIPLIED ? 1.0 : alpha), rules.y == ADDITIVE ? 0.0 : alpha);
    if (xray_opacity >= 0.0) {
        result = vec4(color.rgb, 1.0) * xray_opacity;
    }
}
