// What both stages know of the table in surfaces.c. The renderer defines a macro for each feature
// that the level needs, as the feature's bit in a row.

uniform sampler2D surfaces;

// The fields of `surface_row`. Each image has two: its x, y, width and height in the atlas, with no
// width if there is none; then its page, its wrap modes across and down, and its last mipmap level.
const int COLOR = 0, RULES = 1, PLANE = 2, EFFECTS = 3, STRENGTHS = 4, FIELD_COUNT = 23;
const int LIGHT_COLOR = 0, FOG = 1; // in the row of an atmosphere
const int TEXTURE = 5, LIGHTMAP = 7, GLOW = 9, REFLECTION = 11, DISSOLVED = 13;
const int STAGES = 17, FINISH = 18, SPECULAR = 19, SWAY = 20, SWAY_DIRECTION = 21, RIPPLE = 22;

vec4 surface_field(int row, int field)
{
    return texelFetch(surfaces, ivec2(row % ROWS_PER_LINE * FIELD_COUNT + field, row / ROWS_PER_LINE), 0);
}

#define HAS(feature) ((features & (feature)) != 0)
