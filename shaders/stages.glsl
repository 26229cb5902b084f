// A material's stages, which follow surface.frag. material.h describes them.
//
// Whatever its blend factors, a stage scales what is behind it and adds to it. So all the stages
// of a surface come to one colour to add and one to scale by, and are drawn as one fragment. The
// two are found by drawing the stages over black and over white.

#if defined(STAGED) || defined(MAPPED)
// The fields of `stage_row`, which has its image where a material has its texture.
const int STAGE_COLOR = 0, STAGE_RULES = 1, STAGE_SOURCES = 2, STAGE_U = 3, STAGE_V = 4;
const int STAGE_U_WAVES = 7, STAGE_V_WAVES = 8, STAGE_MORE = 9;
const float FROM_LIGHTMAP = 1.0, FROM_POSITION = 2.0, FROM_REFLECTION = 3.0, FROM_DOME = 4.0, FROM_CLOUDS = 5.0;

// `input_uv` is what the stage's coordinates come from.
vec2 stage_uv(int stage, vec3 input_uv)
{
    return vec4(input_uv, 1.0) * mat2x4(surface_field(stage, STAGE_U), surface_field(stage, STAGE_V));
}

vec4 stage_image(int stage, footprint pixel)
{
    return filtered(surface_field(stage, TEXTURE), surface_field(stage, TEXTURE + 1), pixel);
}
#endif

#ifdef STAGED
const float BY_VERTEX = 1.0, BY_ONE_MINUS_VERTEX = 2.0, BY_LIGHT = 3.0, BY_SPECULAR = 4.0; // clv_tint
const vec3 HIGHLIGHT_SOURCE = vec3(-960.0, 1980.0, 96.0);

uniform vec4 to_scene; // the eye in the scene's coordinates, and the scene's units in a local one

vec2 cloud_uv(vec3 sight, float height)
{
    float reach = sqrt(sight.z * sight.z + height * (2.0 + height)) - sight.z;
    return acos(clamp(sight.xy * reach / (1.0 + height), -1.0, 1.0));
}

// clv_factor: each odd one is 1 less the one before it.
vec3 blend_factor(float factor, vec4 source, vec3 destination)
{
    vec3 value = factor < 2.0 ? vec3(0.0) : factor < 4.0 ? source.rgb : factor < 6.0 ? source.aaa : destination;
    return mod(factor, 2.0) == 1.0 ? 1.0 - value : value;
}

vec3 blended(vec2 factors, vec4 source, vec3 destination)
{
    return source.rgb * blend_factor(factors.x, source, destination) +
           destination * blend_factor(factors.y, source, destination);
}

layer draw_stages(vec3 under, vec3 lighting, vec4 tint, out bool shows)
{
    vec4 list = surface_field(row, STAGES);
    vec3 position = to_scene.xyz - shade_offset * to_scene.w, sight = -normalize(to_eye());
    vec3 normal = normalize(shade_normal), mirrored = reflect(sight, normal);
    vec2 angles = TURN / 1024.0 * vec2(position.x + position.z, position.y);
    vec4 waves = vec4(sin(angles), cos(angles));
    float highlight = max(dot(reflect(normalize(position - HIGHLIGHT_SOURCE), normal), -sight), 0.0);
    highlight *= highlight * highlight * highlight;

    bool is_opaque = rules.y == OPAQUE;
    vec3 on_black = under / list.z, on_white = is_opaque ? on_black : vec3(1.0 / list.z);
    bool first_shows = true;
    shows = image_place.z > 0.0;
    for (int stage = int(list.x); stage < int(list.x + list.y); stage++) {
        vec4 how = surface_field(stage, STAGE_RULES), from = surface_field(stage, STAGE_SOURCES);
        vec3 source = from.x == FROM_LIGHTMAP     ? vec3(lightmap_uv, 0.0)
                      : from.x == FROM_POSITION   ? position
                      : from.x == FROM_REFLECTION ? vec3(1.0 + mirrored.y, 1.0 - mirrored.z, 0.0) / 2.0
                      : from.x == FROM_DOME       ? normalize(sight * vec3(1.0, 1.0, 3.0))
                      : from.x == FROM_CLOUDS     ? vec3(cloud_uv(sight, surface_field(stage, STAGE_MORE).x), 0.0)
                                                  : vec3(shade_uv, 0.0);
        vec2 uv = stage_uv(stage, source) +
                  waves * mat2x4(surface_field(stage, STAGE_U_WAVES), surface_field(stage, STAGE_V_WAVES));
        vec4 color = surface_field(stage, STAGE_COLOR) * stage_image(stage, footprint_of(uv));
        color.rgb *= from.y == BY_VERTEX             ? tint.rgb
                     : from.y == BY_ONE_MINUS_VERTEX ? 1.0 - tint.rgb
                     : from.y == BY_LIGHT            ? lighting / list.z
                                                     : vec3(1.0);
        color.a *= from.z == BY_VERTEX             ? tint.a
                   : from.z == BY_ONE_MINUS_VERTEX ? 1.0 - tint.a
                   : from.z == BY_SPECULAR         ? highlight
                                                   : 1.0;
        bool is_drawn = passes_alpha_test(color.a, how.x, how.y == 1.0, how.y == 2.0) && (first_shows || from.w == 0.0);
        first_shows = stage == int(list.x) ? is_drawn : first_shows;
        shows = shows || is_drawn;
        if (is_drawn) {
            vec3 dark = blended(how.zw, color, on_black), span = blended(how.zw, color, on_white) - dark;
            on_black = clamp(dark, 0.0, 1.0);
            on_white = on_black + span;
        }
    }
    return layer(on_black * list.z, (on_white - on_black) * list.z);
}
#endif
