// Shades the polygons of a level.
//
// The output is premultiplied, so one blend function serves every blend mode, in one draw call.
// A level that multiplies has a second output: the share of each channel behind that is kept.

const float OPAQUE = 0.0, PREMULTIPLIED = 2.0, ADDITIVE = 3.0; // clv_blend in material.h
const float CLAMP = 1.0, MIRROR = 2.0;                         // clv_wrap
const float MOST_TAPS = 4.0, TURN = 6.2831853;

const float FLOOR_SLACK = 1e-3; // exp2() may be inexact, and floor() must not lose a whole number
const float TAP_SLACK = 0.01;   // a footprint that is square but for rounding takes one tap
const float LEAST_REACH = 1e-4; // in texels; keeps a division finite where uv does not change
const float LEAST_RUN = 1e-3;   // for each unit of rise; keeps the slope finite at the zenith

// A panorama is this many rows high by default, with the horizon at this row, and this many to a slope of 1.
const float PANORAMA_ROWS = 128.0, HORIZON_ROW = 100.0, ROWS_PER_SLOPE = 160.0;

uniform vec3 sky_direction;
uniform vec3 sun_direction;
uniform vec3 view_right, view_up;
uniform vec4 to_viewer;
uniform bool unlit;
uniform float xray_opacity; // negative when off

in vec4 shade_color;
in vec3 shade_normal;
in vec3 shade_offset;
flat in vec4 rules;
#ifdef PAINTED
flat in vec3 paint;
#endif
#ifdef HAS_EFFECTS
flat in vec4 effects;
flat in int row;
int features = 0;
#endif

layout(location = 0) out vec4 result;
#if defined(MULTIPLIES) && defined(PEELING)
layout(location = 1) out vec4 kept;
#elif defined(MULTIPLIES)
layout(location = 0, index = 1) out vec4 kept;
#endif

// What a surface adds to the picture, and the share of what is behind that it keeps.
struct layer {
    vec3 added, kept;
};

#ifdef STAGED
layer draw_stages(vec3 under, vec3 lighting, vec4 tint, out bool shows);
#endif
#ifdef PHYSICAL
layer shade_physically(vec4 color);
#endif

vec3 to_eye()
{
    return mix(shade_offset, to_viewer.xyz, to_viewer.w);
}

// Anti-aliasing takes every sample's colour at the pixel's centre.
vec3 at_centre(vec3 value)
{
#ifdef PEELING
    value += dFdx(value) * picture_shift.x + dFdy(value) * picture_shift.y;
#endif
    return value;
}

vec3 facing_normal()
{
    return normalize(gl_FrontFacing ? shade_normal : -shade_normal);
}

#ifdef IMAGES
uniform sampler2DArray atlas;
in vec2 shade_uv;
flat in vec4 image_place, image_rules;

// A pixel on an image: its centre, and the steps to the next pixels.
struct footprint {
    vec2 uv, across, down;
};

footprint footprint_of(vec2 uv)
{
    footprint pixel = footprint(uv, dFdx(uv), dFdy(uv));
#ifdef PANORAMA
    if (HAS(PANORAMA)) {
        // u jumps by whole repeats where the angle wraps.
        pixel.across.x -= round(pixel.across.x);
        pixel.down.x -= round(pixel.down.x);
    }
#endif
#ifdef PEELING
    pixel.uv += pixel.across * picture_shift.x + pixel.down * picture_shift.y;
#endif
    return pixel;
}

vec2 wrapped(vec2 uv, vec2 modes)
{
    uv = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(modes, vec2(MIRROR)));
    return mix(fract(uv), clamp(uv, 0.0, 1.0), greaterThanEqual(modes, vec2(CLAMP)));
}

// The corner and size of a mipmap level: level_place() in atlas.c.
vec4 level_place(vec4 place, float level)
{
    vec2 size = max(floor(place.zw * exp2(-level) + FLOOR_SLACK), 1.0);
    float above = place.w - floor(place.w * exp2(1.0 - level) + FLOOR_SLACK);
    vec2 offset = level > 0.0 ? vec2(place.z + 2.0, above + 3.0 * (level - 1.0)) : vec2(0.0);
    return vec4(place.xy + offset, size) / vec2(textureSize(atlas, 0).xy).xyxy;
}

vec4 bilinear(vec4 level, float page, vec2 uv)
{
    return textureLod(atlas, vec3(level.xy + uv * level.zw, page), 0.0);
}

// Anisotropic filtering: trilinear, with several taps along the longer side of the pixel's footprint.
vec4 filtered(vec4 place, vec4 how, footprint pixel)
{
    vec2 uv = pixel.uv;
    vec2 lengths = vec2(length(pixel.across * place.zw), length(pixel.down * place.zw));
#ifdef NEAREST
    if (HAS(NEAREST)) {
        // Texels blend only within a pixel of their border, so they stay square but never shimmer.
        vec2 texel = uv * place.zw, border = round(texel);
        vec2 reach = clamp(max(abs(pixel.across), abs(pixel.down)) * place.zw, LEAST_REACH, 1.0);
        uv = (border + clamp((texel - border) / reach, -0.5, 0.5)) / max(place.zw, 1.0);
    }
#endif
    float longer = max(max(lengths.x, lengths.y), 1.0);
    float width = max(max(min(lengths.x, lengths.y), longer / MOST_TAPS), 1.0);
    float level = min(log2(width), how.w), taps = min(ceil(longer / width - TAP_SLACK), MOST_TAPS);
    vec2 spread = (lengths.x > lengths.y ? pixel.across : pixel.down) * (1.0 - width / longer);
    vec4 finer = level_place(place, floor(level)), coarser = level_place(place, ceil(level));

    vec4 sum = vec4(0.0);
    for (float tap = 0.0; tap < taps; tap++) {
        vec2 at = wrapped(uv + spread * (tap - (taps - 1.0) / 2.0) / max(taps - 1.0, 1.0), how.yz);
        sum += mix(bilinear(finer, how.x, at), bilinear(coarser, how.x, at), fract(level));
    }
    return place.z > 0.0 ? sum / taps : vec4(1.0);
}

vec2 sphere_uv()
{
    vec3 normal = facing_normal();
    return vec2(sphere_map_u(dot(normal, view_right)), sphere_map_v(dot(normal, view_up)));
}

#ifdef HAS_EFFECTS
vec4 other_image(int field, footprint pixel)
{
    return filtered(surface_field(row, field), surface_field(row, field + 1), pixel);
}

// Skies are at infinity, so only the line of sight counts. material.h describes each.
vec2 dome_uv(vec3 sight)
{
    vec3 east = normalize(cross(sky_direction, sun_direction));
    vec3 local = vec3(dot(sight, east), dot(sight, cross(sky_direction, east)), 3.0 * dot(sight, sky_direction));
    return surface_field(row, STRENGTHS).y / 2.0 * normalize(local).xy;
}

vec2 panorama_uv(vec3 sight)
{
    float slope = sight.z / max(length(sight.xy), LEAST_RUN * abs(sight.z));
    float repeats = surface_field(row, STRENGTHS).y, rows = surface_field(row, STRENGTHS).z;
    return vec2(atan(sight.y, sight.x) / TURN * repeats, (HORIZON_ROW - ROWS_PER_SLOPE * slope) / (rows > 0.0 ? rows : PANORAMA_ROWS));
}

// Past the top or the bottom, the picture gives way to the mean of that edge.
vec4 faded_panorama(vec4 color, float v)
{
    float past = smoothstep(0.0, 0.25, abs(v - 0.5) - 0.5);
    if (past == 0.0 || image_place.z == 0.0) {
        return color;
    }
    vec4 level = level_place(image_place, min(3.0, image_rules.w)), sum = vec4(0.0);
    for (float i = 0.0; i < 8.0; i++) {
        sum += bilinear(level, image_rules.x, vec2(i / 8.0, step(0.5, v)));
    }
    return mix(color, sum / 8.0, past);
}

vec4 cube_color(vec3 sight)
{
    vec3 size = abs(sight);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    vec3 on = sight / size[axis];
    vec2 at = axis == 0 ? vec2(-on.y * on.x, -on.z) : axis == 1 ? vec2(on.x * on.y, -on.z) : vec2(-on.y, on.x * on.z);
    int field = TEXTURE + 4 * axis + (on[axis] < 0.0 ? 2 : 0);
    return bilinear(level_place(surface_field(row, field), 0.0), surface_field(row, field + 1).x, (at + 1.0) / 2.0);
}
#endif

vec2 texture_uv()
{
    vec2 uv = shade_uv;
#ifdef SPHERE_MAPPED
    uv = HAS(SPHERE_MAPPED) ? sphere_uv() : uv;
#endif
#ifdef DOME
    uv = HAS(DOME) ? dome_uv(-to_eye()) : uv;
#endif
#ifdef PANORAMA
    uv = HAS(PANORAMA) ? panorama_uv(-to_eye()) : uv;
#endif
#ifdef RIPPLES
    vec2 ripple = surface_field(row, RIPPLE).xy;
    uv += (unlit ? 0.0 : ripple.x) * sin(TURN / 2.0 * uv.yx + ripple.y);
#endif
#ifdef SCROLLS
    uv += effects.xy;
#endif
    return uv;
}

vec4 texture_color(footprint pixel)
{
    vec4 color = filtered(image_place, image_rules, pixel);
#ifdef PANORAMA
    if (HAS(PANORAMA)) {
        color = faded_panorama(color, pixel.uv.y);
    }
#endif
#ifdef CUBE
    if (HAS(CUBE)) {
        color = cube_color(-to_eye());
    }
#endif
    return color;
}
#endif

#ifdef SECOND_UV
in vec2 lightmap_uv;
#endif
#ifdef LIGHTMAPPED
flat in vec4 lightmap_place;
flat in float lightmap_page;
#endif
#ifdef SECTOR_LIT
in vec4 sector;
#ifdef ATMOSPHERES
flat in vec4 light_color, fog;

// A texel in the sector's coloured light and fog. What is added to the picture gets no fog, or it would have it twice.
vec3 in_atmosphere(vec3 texel)
{
    vec3 lit = mix(texel, vec3(dot(texel, vec3(0.3, 0.56, 0.14))), light_color.w) * light_color.rgb;
    return mix(rules.y == ADDITIVE ? vec3(0.0) : fog.rgb, lit, exp(-fog.w * sector.w));
}
#endif
#endif

float shade()
{
    vec3 normal = facing_normal();
    return default_light(dot(normal, sky_direction), dot(normal, sun_direction), dot(normal, normalize(to_eye())));
}

vec3 light()
{
    vec3 sum = vec3(rules.z == 0.0 ? shade() : 1.0);
#ifdef LIGHTMAPPED
    vec2 at = footprint_of(lightmap_uv).uv;
#ifdef BACK_LIT
    at.y += gl_FrontFacing ? 0.0 : surface_field(row, STRENGTHS).w;
#endif
    at = clamp(at, 0.0, 1.0);
    vec3 mapped = bilinear(lightmap_place / vec2(textureSize(atlas, 0).xy).xyxy, lightmap_page, at).rgb;
    sum *= HAS(LIGHTMAPPED) ? mapped * effects.w : vec3(1.0);
#endif
#if defined(SECTOR_LIT) && defined(ATMOSPHERES)
    sum *= HAS(SECTOR_LIT) ? sector_light_in_fog(sector.rgb, sector.w, fog.w) : vec3(1.0);
#elif defined(SECTOR_LIT)
    sum *= HAS(SECTOR_LIT) ? sector_light(sector.rgb, sector.w) : vec3(1.0);
#endif
    return unlit ? vec3(1.0) : sum;
}

bool passes_test(float alpha)
{
    bool keeps_less = false, keeps_equal = false;
#ifdef KEEPS_LESS
    keeps_less = HAS(KEEPS_LESS);
#endif
#ifdef KEEPS_EQUAL
    keeps_equal = HAS(KEEPS_EQUAL);
#endif
    return passes_alpha_test(alpha, rules.x, keeps_less, keeps_equal);
}

void main()
{
#ifdef HAS_EFFECTS
    features = int(effects.z);
#endif
    // All that takes a derivative comes before any pixel is discarded.
    vec4 tint = clamp(shade_color, 0.0, 1.0), color = tint;
    vec3 own_light = light(), lighting = own_light;
#ifdef IMAGES
    footprint pixel = footprint_of(texture_uv());
    color *= texture_color(pixel);
#endif
#ifdef OVERBRIGHT
    lighting *= HAS(OVERBRIGHT) && !unlit ? overbright_gain(color.rgb, lighting) : vec3(1.0);
#endif
#ifdef REFLECTS
    footprint mirrored = footprint_of(sphere_uv());
#endif
    bool is_layer = false;
    layer whole = layer(vec3(0.0), vec3(0.0));
#ifdef PHYSICAL
    if (HAS(PHYSICAL)) {
        whole = shade_physically(color);
        is_layer = true;
    }
#endif
#ifdef STAGED
    if (HAS(STAGED)) {
        bool is_drawn;
        whole = draw_stages(image_place.z > 0.0 ? color.rgb : vec3(0.0), lighting, tint, is_drawn);
        is_layer = true;
        if (!is_drawn) {
            discard;
        }
    }
#endif
#ifdef CUT_OUT
#if defined(NEAREST) && defined(IMAGES)
    if (HAS(NEAREST) && rules.y == OPAQUE && image_place.z > 0.0) {
        // By its mean alpha, a fine grating would close or vanish at a distance.
        vec2 size = image_place.zw;
        vec2 texel = min(floor(wrapped(pixel.uv, image_rules.yz) * size), size - 1.0);
        color.a = tint.a * bilinear(level_place(image_place, 0.0), image_rules.x, (texel + 0.5) / size).a;
    }
#endif
    bool shows = passes_test(color.a);
#ifdef DISSOLVES
    if (HAS(DISSOLVES)) {
        color = shows ? vec4(color.rgb, tint.a) : tint * other_image(DISSOLVED, pixel);
        shows = true;
    }
#endif
    if (!shows) {
        discard;
    }
#endif
#ifdef FRONT_ONLY
    if (HAS(FRONT_ONLY) && !gl_FrontFacing && xray_opacity < 0.0) {
        discard;
    }
#endif
#ifdef PEELING
    peel();
#endif
    if (is_layer) {
        // The alpha serves the views that show something else in place of the layer's colour.
        color = vec4(whole.added, clamp(1.0 - dot(whole.kept, vec3(1.0 / 3.0)), 0.3, 1.0));
        lighting = vec3(1.0);
    }
#ifdef PAINTED
    // The macro says how much of the surface's own pattern shows through.
    float pattern = mix(1.0, 1.3 * sqrt(dot(color.rgb, vec3(0.3, 0.5, 0.2))), PAINTED);
#endif
    color.rgb *= lighting;
#if defined(SECTOR_LIT) && defined(ATMOSPHERES)
    color.rgb = unlit ? color.rgb : in_atmosphere(color.rgb);
#endif
#ifdef GLOWS
    if (HAS(GLOWS) && !is_layer) {
        vec4 glow = other_image(GLOW, pixel);
        color.rgb += glow.rgb * glow.a;
    }
#endif
#ifdef LIGHT_ALONE
    color.rgb = own_light / 2.0;
#endif
#ifdef GAMMA
    color.rgb = pow(color.rgb, vec3(1.0 / GAMMA));
#endif
#ifdef PAINTED
    color.rgb = paint * pattern * (unlit ? 1.0 : 1.08 * pow(shade(), 1.4));
#endif
    color.rgb = min(color.rgb, 1.0);
    float alpha = rules.y == OPAQUE ? 1.0 : color.a;
    result = vec4(color.rgb * (rules.y == PREMULTIPLIED ? 1.0 : alpha), rules.y == ADDITIVE ? 0.0 : alpha);
    vec3 let_through = vec3(0.0);
#ifdef MULTIPLIES
    let_through = HAS(MULTIPLIES) ? result.rgb : let_through;
    result.rgb -= let_through;
#endif
#if !defined(PAINTED) && !defined(LIGHT_ALONE)
    if (is_layer) {
        // Without a second output, all of a layer's channels keep the same share.
        result = vec4(color.rgb, rules.y == OPAQUE ? 1.0 : 1.0 - whole.kept.g);
        let_through = rules.y == OPAQUE ? vec3(0.0) : whole.kept - whole.kept.g;
    }
#endif
#ifdef REFLECTS
    if (HAS(REFLECTS)) {
        result.rgb += other_image(REFLECTION, mirrored).rgb * surface_field(row, STRENGTHS).x;
    }
#endif
    bool is_sky = false;
#ifdef SKY
    is_sky = HAS(SKY);
#endif
    result.rgb = fogged(result.rgb, let_through + 1.0 - result.a, is_sky);
    if (xray_opacity >= 0.0) {
        result = vec4(color.rgb, 1.0) * xray_opacity;
    }
#ifdef OVERDRAW
    result = LAYER;
    let_through = vec3(0.0);
#endif
#ifdef MULTIPLIES
    kept = vec4(let_through, 0.0) + 1.0 - result.a;
#endif
}
