// A terrain's patches, and the parts that the tree cuts from them.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 place; // column and row on the patch's page, and tiles to a texel
layout(location = 2) in vec4 color; // the same for a whole draw call
// Likewise: the mipmap level of a tile's mean colour, or -1 if the tiles keep hard borders.
layout(location = 3) in float mean_level;
#ifdef BAKED
// Likewise: the scale and the offset that take x and y to the atlas's texels, and the page there.
layout(location = 4) in vec4 to_light;
layout(location = 5) in float light_page;
out vec3 light_place;
#endif

uniform mat4 to_clip; // from offsets to the eye
uniform vec3 eye;

invariant gl_Position;
out vec2 page_place;
flat out float tiles_a_texel;
flat out int last_level;
#ifdef SECTION
uniform vec4 section; // what is kept is in front
#endif
#ifdef PAINTED
flat out vec3 paint;
#endif

void main()
{
    gl_Position = to_clip * vec4(position - eye, 1.0);
#ifdef SECTION
    gl_ClipDistance[0] = dot(section, vec4(position, 1.0));
#endif
#ifdef PAINTED
    paint = color.rgb;
#endif
#ifdef BAKED
    light_place = vec3(position.xy * to_light.xy + to_light.zw, light_page);
#endif
    page_place = place.xy;
    tiles_a_texel = place.z;
    last_level = int(mean_level);
}
