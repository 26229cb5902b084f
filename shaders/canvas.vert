// Lines, dots and polygons that were projected already.

layout(location = 0) in vec3 position; // in pixels from the top left, and the depth
layout(location = 1) in vec4 place;
layout(location = 2) in vec4 color;
layout(location = 3) in float hidden_share;

uniform vec2 size;
uniform bool is_hidden;

out vec4 stroke;
flat out vec4 ink;

void main()
{
    gl_Position = vec4((2.0 * position.xy / size - 1.0) * vec2(1.0, -1.0), position.z, 1.0);
    stroke = place;
    ink = vec4(color.rgb, 1.0) * color.a * (is_hidden ? hidden_share : 1.0);
}
