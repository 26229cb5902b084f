// Tiles lit by two colours. Both come from the page, which is finer than a distant patch's mesh.

uniform sampler2D page;       // for each node: its fall to the south, and the layer of the tile to its south-east
uniform sampler2DArray atlas_tiles; // one to a layer, so that none bleeds into another
uniform vec2 lights_shown;    // 1 or 0, for the primary and the secondary colour
uniform float xray_opacity;   // negative when off

in vec2 page_place;
flat in float tiles_a_texel;
flat in int last_level; // of the mipmaps, or -1 if the tiles keep hard borders
#ifdef PAINTED
flat in vec3 paint;
#endif

#ifdef BAKED
uniform sampler2DArray atlas;
in vec3 light_place; // in texels, and the page
#endif

out vec4 result;

// The primary and the secondary colour.
vec2 light_of(float fall)
{
    return vec2(terrain_primary(fall), terrain_secondary(fall));
}

#ifdef SOFT_BORDERS
vec3 mean_color(float layer)
{
    return texelFetch(atlas_tiles, ivec3(0, 0, layer), max(last_level, 0)).rgb;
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
    ivec2 tile = clamp(ivec2(place), ivec2(0), textureSize(page, 0) - 2);
    vec2 within = clamp(place - vec2(tile), 0.0, 1.0);
    vec2 north_west = texelFetch(page, tile, 0).rg;
#ifdef HOLES
    if (north_west.g < 0.0) {
        discard;
    }
#endif
    vec2 north_east = texelFetch(page, tile + ivec2(1, 0), 0).rg;
    vec2 south_west = texelFetch(page, tile + ivec2(0, 1), 0).rg;
    vec2 south_east = texelFetch(page, tile + ivec2(1, 1), 0).rg;
    vec2 light = (1.0 - max(within.x, within.y)) * light_of(north_west.r) +
                 abs(within.x - within.y) * light_of(within.x > within.y ? north_east.r : south_west.r) +
                 min(within.x, within.y) * light_of(south_east.r);
    light = mix(vec2(1.0, 0.0), light, lights_shown);

    // The mipmap level is chosen between the footprint's two sides, to stay sharp at a low angle.
    vec2 sides = vec2(length(across), length(down)) * tiles_a_texel * float(textureSize(atlas_tiles, 0).x);
    float footprint = max(min(sides.x, sides.y), 0.5 * max(sides.x, sides.y));
    vec3 color = textureLod(atlas_tiles, vec3(within, north_west.g), log2(max(footprint, 1.0))).rgb;
#ifdef SOFT_BORDERS
    // Tiles that were chosen by height and slope keep their grain, and shade into their neighbours.
    vec4 layers = vec4(north_west.g, north_east.g, south_west.g, south_east.g);
    layers = mix(layers, layers.xxxx, lessThan(layers, vec4(0.0)));
    vec3 own = mean_color(layers.x);
    vec3 shaded = mix(mix(own, mean_color(layers.y), within.x),
                      mix(mean_color(layers.z), mean_color(layers.w), within.x), within.y);
    color *= last_level < 0 ? vec3(1.0) : shaded / own;
#endif
#ifdef PAINTED
    color = paint;
#endif
#ifdef LIGHT_ALONE
    color = vec3(0.5);
#endif
#ifdef BAKED
    vec3 baked = textureLod(atlas, light_place / vec3(textureSize(atlas, 0).xy, 1.0), 0.0).rgb;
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
