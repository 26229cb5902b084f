// Every surface of a level. The renderer defines only the features that the level needs.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in uint surface;

uniform mat4 to_clip;    // from offsets to the eye
uniform vec3 eye;
uniform vec4 to_viewer;  // w is 1 in a parallel projection, and xyz is then the direction
uniform vec3 layer_lift; // per unit of w, constant, and the least height to divide by
uniform sampler2D surfaces;

invariant gl_Position;
out vec4 shade_color;
out vec3 shade_normal;
out vec3 shade_to_eye;
flat out vec4 rules; // cut-off, blend mode, shading, layer
#ifdef TEXTURED
out vec2 shade_uv;
flat out vec4 image_place; // x, y, width and height in the atlas; no width without a texture
flat out vec4 image_rules; // page, wrap modes across and down, last mipmap level
#endif

// The fields of `surface_row` in surfaces.c.
vec4 surface_field(int field)
{
    int row = int(surface);
    return texelFetch(surfaces, ivec2(row % ROWS_A_LINE * 5 + field, row / ROWS_A_LINE), 0);
}

void main()
{
    gl_Position = to_clip * vec4(position - eye, 1.0);
    shade_color = color * surface_field(0);
    shade_normal = normal;
    shade_to_eye = mix(eye - position, to_viewer.xyz, to_viewer.w);
    rules = surface_field(1);
#ifdef TEXTURED
    shade_uv = uv;
    image_place = surface_field(2);
    image_rules = surface_field(3);
#endif
#ifdef LAYERED
    // A plane's depth slopes across the screen as one over the eye's height above it.
    vec4 plane = surface_field(4);
    float height = abs(mix(dot(plane.xyz, eye) - plane.w, dot(plane.xyz, to_viewer.xyz), to_viewer.w));
    float by_slope = (layer_lift.x * gl_Position.w + layer_lift.y) / max(height, layer_lift.z);
    gl_Position.z -= sign(layer_lift.x) * rules.w * (by_slope + 1e-6 * gl_Position.w);
#endif
}
