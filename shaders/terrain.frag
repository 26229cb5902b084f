// Tiles lit by two colours. Both come from the page, which is finer than a distant patch's mesh.

uniform usamplerBuffer pages;
uniform sampler2DArray atlas_tiles; // one to a layer, so that none bleeds into another
uniform vec2 lights_shown;    // 1 or 0, for the primary and the secondary colour
uniform float xray_opacity;   // negative when off

in vec2 page_place;
flat in ivec3 texel_grid;
flat in vec3 tile_facts;
#ifdef PAINTED
flat in vec3 paint;
#endif

#ifdef BAKED
uniform sampler2DArray atlas;
flat in vec4 light_bounds;
in vec3 light_place; // in texels, and the page
#endif

out vec4 result;

// The primary and the secondary colour.
vec2 light_of(uint texel)
{
    float fall = float(texel & 0xffffu) / TEXEL_LIGHT_STEPS - 1.0;
    return vec2(terrain_primary(fall), terrain_secondary(fall));
}

#ifdef CHOSEN_TILES
// Alpha is the strength of the tile's grain.
vec4 mean_of(int layer)
{
    return texelFetch(atlas_tiles, ivec3(0, 0, layer), int(tile_facts.y));
}

// Tiles that were chosen by height and slope shade into their neighbours, under one grain.
vec3 chosen_tile(ivec4 layers, vec2 within, float level)
{
    layers += ivec4(equal(layers, ivec4(TEXEL_HOLE))) * (layers.x - layers);
    vec4 shaded = mix(mix(mean_of(layers.x), mean_of(layers.y), within.x),
                      mix(mean_of(layers.z), mean_of(layers.w), within.x), within.y);
    float grain = textureLod(atlas_tiles, vec3(within, GRAINIEST_TILE), level).g /
                  max(mean_of(GRAINIEST_TILE).g, 1e-3);
    return shaded.rgb * mix(1.0, grain, shaded.a);
}
#endif

#ifdef OWN_TILES
// The texture wraps, which joins a tile to the same one beside it. On the other sides the place
// stays half a texel within the tile. `joins` is 1 or 0 for the west, north, east and south.
vec3 tile_level(int layer, vec2 within, float level, vec4 joins)
{
    vec4 margins = (1.0 - joins) * 0.5 / float(textureSize(atlas_tiles, 0).x >> int(level));
    return textureLod(atlas_tiles, vec3(clamp(within, margins.xy, 1.0 - margins.zw), layer), level).rgb;
}

vec3 own_tile(uint texel, int layer, vec2 within, float level)
{
    vec4 joins = vec4(uvec4(texel) >> (uvec4(0, 1, 2, 3) + uint(TEXEL_JOINS_SHIFT)) & 1u);
    float finer = min(floor(level), tile_facts.y);
    return mix(tile_level(layer, within, finer, finer == 0.0 ? joins : vec4(0.0)),
               tile_level(layer, within, min(finer + 1.0, tile_facts.y), vec4(0.0)),
               min(level - finer, 1.0));
}
#endif

// The mipmap level is chosen between the footprint's two sides, which are in texels, to stay sharp
// at a low angle.
float level_for(vec2 across, vec2 down)
{
    vec2 sides = vec2(length(across), length(down));
    return log2(max(max(min(sides.x, sides.y), 0.5 * max(sides.x, sides.y)), 1.0));
}

#ifdef DRESSED
flat in vec4 page_span; // its corner on the terrain, and its size, in tiles

// The place is in tiles from the page's corner, and `pixel` is the footprint there.
vec4 read_overlay(sampler2DArray overlay, mat2x3 to_uv, vec2 place, mat2 pixel)
{
    vec2 uv = vec3(page_span.xy + place, 1.0) * to_uv, size = vec2(textureSize(overlay, 0).xy);
    float level = level_for(vec3(pixel[0], 0.0) * to_uv * size, vec3(pixel[1], 0.0) * to_uv * size);
    return terrain_overlay_covers(uv.x, uv.y) ? textureLod(overlay, vec3(uv, 0.0), level) : vec4(0.0);
}
#endif

#ifdef DRAPED
uniform sampler2DArray drape; // premultiplied
uniform mat2x3 to_drape;
#endif

#if SPLAT_LAYERS > 0
uniform sampler2DArray splat, splat_layers;
uniform mat2x3 to_splat;
uniform vec3 layer_facts[4]; // the repeats in a tile, and 1 if this terrain has the layer

vec3 splatted(vec3 tiles, vec2 place, mat2 pixel)
{
    vec4 weights = read_overlay(splat, to_splat, place, pixel), sum = vec4(0.0);
    vec2 size = vec2(textureSize(splat_layers, 0).xy);
    for (int i = 0; i < SPLAT_LAYERS; i++) {
        // Whole repeats are dropped, so that floats suffice far from the terrain's corner.
        vec2 repeats = layer_facts[i].xy, uv = fract(page_span.xy * repeats) + place * repeats;
        float level = level_for(pixel[0] * repeats * size, pixel[1] * repeats * size);
        sum += weights[i] * layer_facts[i].z * vec4(textureLod(splat_layers, vec3(uv, i), level).rgb, 1.0);
    }
    return terrain_splatted(tiles, sum.rgb, sum.a);
}
#endif

void main()
{
    vec2 place = page_place, across = dFdx(place), down = dFdy(place);
#ifdef PEELING
    peel();
    // Anti-aliasing takes every sample's colour at the pixel's centre.
    place += across * picture_shift.x + down * picture_shift.y;
#endif
    ivec2 tile = clamp(ivec2(place), ivec2(0), texel_grid.yz - 2);
    vec2 within = clamp(place - vec2(tile), 0.0, 1.0);
    int word = texel_grid.x + tile.y * texel_grid.y + tile.x;
    // North-west, north-east, south-west and south-east.
    uvec4 texels = uvec4(texelFetch(pages, word).r, texelFetch(pages, word + 1).r,
                         texelFetch(pages, word + texel_grid.y).r,
                         texelFetch(pages, word + texel_grid.y + 1).r);
    ivec4 layers = ivec4(texels >> TEXEL_LAYER_SHIFT) & TEXEL_HOLE;
#ifdef HOLES
    if (layers.x == TEXEL_HOLE) {
        discard;
    }
#endif
    vec2 light = (1.0 - max(within.x, within.y)) * light_of(texels.x) +
                 abs(within.x - within.y) * light_of(within.x > within.y ? texels.y : texels.z) +
                 min(within.x, within.y) * light_of(texels.w);
    light = mix(vec2(1.0, 0.0), light, lights_shown);

    mat2 pixel = mat2(across, down) * tile_facts.x; // in tiles
    float side = float(textureSize(atlas_tiles, 0).x);
    float level = level_for(pixel[0] * side, pixel[1] * side);
#if defined(CHOSEN_TILES) && defined(OWN_TILES)
    vec3 color = tile_facts.z > 0.0 ? chosen_tile(layers, within, level)
                                    : own_tile(texels.x, layers.x, within, level);
#elif defined(CHOSEN_TILES)
    vec3 color = chosen_tile(layers, within, level);
#else
    vec3 color = own_tile(texels.x, layers.x, within, level);
#endif
#ifdef DRESSED
    // A sample at the terrain's edge is shaded at its pixel's centre, which may lie beyond it.
    vec2 on_page = min((vec2(tile) + within) * tile_facts.x, page_span.zw);
#endif
#if SPLAT_LAYERS > 0
    color = splatted(color, on_page, pixel);
#endif
#ifdef DRAPED
    vec4 draped = read_overlay(drape, to_drape, on_page, pixel);
    color = draped.rgb + color * (1.0 - draped.a);
#endif
#ifdef PAINTED
    color = paint;
#endif
#ifdef LIGHT_ALONE
    color = vec3(0.5);
#endif
#ifdef BAKED
    // The centre of a pixel on the terrain's edge may lie over another surface's lightmap.
    vec3 on_light = vec3(clamp(light_place.xy, light_bounds.xy, light_bounds.zw), light_place.z);
    vec3 baked = textureLod(atlas, on_light / vec3(textureSize(atlas, 0).xy, 1.0), 0.0).rgb;
    color *= mix(vec3(1.0), BAKED * baked, lights_shown.x);
#else
    color = terrain_color(color, light.x, light.y);
#endif
#ifdef GAMMA
    color = pow(color, vec3(1.0 / GAMMA));
#endif
    result = vec4(fogged(min(color, 1.0), vec3(0.0), false), 1.0) * (xray_opacity >= 0.0 ? xray_opacity : 1.0);
#ifdef OVERDRAW
    result = LAYER;
#endif
}
