// Projects the polygons of a level, and looks up how each is to be shaded.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uv; // the texture's, then the lightmap's
layout(location = 3) in vec4 color;
layout(location = 4) in uint surface;

uniform mat4 to_clip;    // from offsets to the eye
uniform vec3 eye;
uniform vec4 to_viewer;  // w is 1 in an orthographic view, and xyz is then the direction
uniform vec3 layer_lift; // per unit of w, constant, and the least height to divide by
uniform bool from_above;
uniform float scene_units; // the scene's units in one of the local frame's

invariant gl_Position;
out vec4 shade_color;
out vec3 shade_normal;
out vec3 shade_offset; // to the eye
flat out vec4 rules; // cut-off, blend mode, whether unlit, layer
#ifdef HAS_EFFECTS
flat out vec4 effects; // scroll across and down, features, lightmap gain
flat out int row;
#endif
#ifdef IMAGES
out vec2 shade_uv;
flat out vec4 image_place, image_rules;
#endif
#ifdef SECOND_UV
out vec2 lightmap_uv;
#endif
#ifdef LIGHTMAPPED
flat out vec4 lightmap_place;
flat out float lightmap_page;
#endif
#ifdef SECTOR_LIT
const float ORTHOGRAPHIC_DEPTH = 64.0; // sector light needs a depth, and such a view has none
out vec4 sector; // its light level, and the depth
#endif
#if defined(SECTOR_LIT) && defined(ATMOSPHERES)
uniform int material_count;
flat out vec4 light_color, fog; // the two halves of an atmosphere
#endif
#ifdef SECTION
uniform vec4 section; // what is kept is in front
#endif
#ifdef PAINTED
flat out vec3 paint;
#endif

// Each layer is lifted by at least this much of the depth range: several steps of a float.
const float LEAST_LIFT = 1e-6;

#ifdef SWAYS
uniform bool has_depths; // without them, the tree orders each polygon where it stands

// wave_at() in stages.c, less its noise. The row's lengths are local.
vec3 sway(int own)
{
    vec4 wave = surface_field(own, SWAY), way = surface_field(own, SWAY_DIRECTION);
    float part = fract(wave.w + dot(position, way.www) + surface_field(own, RIPPLE).z * uv.x);
    float value = wave.x == 1.0   ? sin(6.2831853 * part)
                  : wave.x == 2.0 ? 1.0 - abs(4.0 * fract(part + 0.25) - 2.0)
                  : wave.x == 3.0 ? (part < 0.5 ? 1.0 : -1.0)
                  : wave.x == 4.0 ? part
                  : wave.x == 5.0 ? 1.0 - part
                                  : 0.0;
    return (way.xyz == vec3(0.0) ? normal : way.xyz) * (has_depths ? wave.y + wave.z * value : 0.0);
}
#endif

void main()
{
    int own = int(surface);
    vec3 placed = position;
#ifdef SWAYS
    placed += sway(own);
#endif
    gl_Position = to_clip * vec4(placed - eye, 1.0);
#ifdef SECTION
    gl_ClipDistance[0] = dot(section, vec4(position, 1.0));
#endif
#ifdef PAINTED
    paint = color.rgb;
#endif
    vec4 tint = color;
    shade_normal = normal;
    shade_offset = eye - placed;
    rules = surface_field(own, RULES);
#ifdef HAS_EFFECTS
    row = own;
    effects = surface_field(own, EFFECTS);
    int features = int(effects.z);
#endif
#ifdef IMAGES
    shade_uv = uv.xy;
    image_place = surface_field(own, TEXTURE);
    image_rules = surface_field(own, TEXTURE + 1);
#endif
#ifdef SECOND_UV
    lightmap_uv = uv.zw;
#endif
#ifdef LIGHTMAPPED
    lightmap_place = surface_field(own, LIGHTMAP);
    lightmap_page = surface_field(own, LIGHTMAP + 1).x;
#endif
#ifdef SECTOR_LIT
    sector = vec4(color.rgb, mix(gl_Position.w * scene_units, ORTHOGRAPHIC_DEPTH, to_viewer.w));
    tint.rgb = HAS(SECTOR_LIT) ? vec3(1.0) : tint.rgb;
#endif
#if defined(SECTOR_LIT) && defined(ATMOSPHERES)
    // sector_color_atmosphere() in atmosphere.h.
    ivec3 bytes = ivec3(round(255.0 * color.rgb));
    int number = HAS(SECTOR_LIT) ? (bytes.r ^ bytes.g) | ((bytes.r ^ bytes.b) << 8) : 0;
#ifdef PAINTED
    number = 0;
#endif
    sector.rgb = color.rrr;
    light_color = number > 0 ? surface_field(material_count + number - 1, LIGHT_COLOR) : vec4(1.0, 1.0, 1.0, 0.0);
    fog = number > 0 ? surface_field(material_count + number - 1, FOG) : vec4(0.0);
#endif
    shade_color = tint * surface_field(own, COLOR);
#ifdef LAYERED
    // A plane's depth slopes across the screen as one over the eye's height above it.
    vec4 plane = surface_field(own, PLANE);
    float height = abs(mix(dot(plane.xyz, eye) - plane.w, dot(plane.xyz, to_viewer.xyz), to_viewer.w));
    float by_slope = (layer_lift.x * gl_Position.w + layer_lift.y) / max(height, layer_lift.z);
    gl_Position.z -= sign(layer_lift.x) * rules.w * (by_slope + LEAST_LIFT * gl_Position.w);
#endif
#ifdef OVERHEAD
    if (from_above && HAS(OVERHEAD)) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    }
#endif
}
