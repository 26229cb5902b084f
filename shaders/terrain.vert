// A terrain's patches, and the parts that the tree cuts from them.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 place; // column and row on the patch's page, and tiles to a texel

uniform mat4 to_clip; // from offsets to the eye
uniform vec3 eye;

invariant gl_Position;
out vec2 page_place;
flat out float tiles_a_texel;

void main()
{
    gl_Position = to_clip * vec4(position - eye, 1.0);
    page_place = place.xy;
    tiles_a_texel = place.z;
}
