// A terrain's patches, whose vertices are read from their pages, and the parts that the tree cuts
// from them, which come as attributes.

layout(location = 0) in vec3 cut_position;
layout(location = 1) in vec3 cut_place; // column and row on the patch's page, and that page's number
layout(location = 2) in vec4 color;     // the same for a whole draw call
// Likewise: the last mipmap level of the tiles, whether they were chosen by height and slope, the
// words from one page to the next, and whether the vertices are cut.
layout(location = 3) in vec4 batch;
#ifdef BAKED
// Likewise: the scale and the offset that take x and y to the atlas's texels, and the page there.
layout(location = 4) in vec4 to_light;
layout(location = 5) in float light_page;
layout(location = 6) in vec4 terrain_corners; // x and y of two that are opposite
out vec3 light_place;
flat out vec4 light_bounds;
#endif

uniform usamplerBuffer pages;
uniform mat4 to_clip; // from offsets to the eye
uniform vec3 eye;

invariant gl_Position;
out vec2 page_place;
flat out ivec3 texel_grid; // the first word, and how many there are across and down
flat out vec3 tile_facts;  // tiles to a texel, and the first two of `batch`
#ifdef DRESSED
flat out vec4 page_span;
#endif
#ifdef SECTION
uniform vec4 section; // what is kept is in front
#endif
#ifdef PAINTED
flat out vec3 paint;
#endif

float number_at(int word)
{
    return uintBitsToFloat(texelFetch(pages, word).r);
}

void main()
{
    bool is_cut = batch.w > 0.0;
    int page = (is_cut ? int(cut_place.z) : gl_VertexID / PAGE_VERTICES) * int(batch.z);
    int node = is_cut ? 0 : gl_VertexID & (PAGE_VERTICES - 1);
    float across = number_at(page + PAGE_NODES_ACROSS);
    int y = int((float(node) + 0.5) / across), x = node - y * int(across);
    vec3 position = is_cut ? cut_position
                           : vec3(number_at(page + PAGE_XS + x), number_at(page + PAGE_YS + y),
                                  number_at(page + PAGE_ZS + node));
    page_place = is_cut ? cut_place.xy
                        : vec2(number_at(page + PAGE_PLACE_XS + x), number_at(page + PAGE_PLACE_YS + y));
    texel_grid = ivec3(page + PAGE_TEXELS, int(number_at(page + PAGE_TEXELS_ACROSS)),
                       int(number_at(page + PAGE_TEXELS_DOWN)));
    tile_facts = vec3(number_at(page + PAGE_TILES_A_TEXEL), batch.xy);

    gl_Position = to_clip * vec4(position - eye, 1.0);
#ifdef DRESSED
    page_span = vec4(number_at(page + PAGE_COLUMN), number_at(page + PAGE_ROW),
                     number_at(page + PAGE_COLUMNS), number_at(page + PAGE_ROWS));
#endif
#ifdef SECTION
    gl_ClipDistance[0] = dot(section, vec4(position, 1.0));
#endif
#ifdef PAINTED
    paint = color.rgb;
#endif
#ifdef BAKED
    light_place = vec3(position.xy * to_light.xy + to_light.zw, light_page);
    vec4 corners = terrain_corners * to_light.xyxy + to_light.zwzw;
    light_bounds = vec4(min(corners.xy, corners.zw), max(corners.xy, corners.zw));
#endif
}
