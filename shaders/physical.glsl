// glTF's metallic-roughness shading under a built-in environment. It follows stages.glsl.

#ifdef PHYSICAL
// clv_stage_role
const float METALLIC_ROUGHNESS = 1.0, NORMAL = 2.0, OCCLUSION = 3.0, EMISSION = 4.0, TRANSMISSION = 5.0, GLOSSINESS = 6.0;

vec3 light_of_srgb(vec3 value)
{
    return mix(value / 12.92, pow((value + 0.055) / 1.055, vec3(2.4)), greaterThan(value, vec3(0.04045)));
}

vec3 srgb_of_light(vec3 light)
{
    light = clamp(light, 0.0, 1.0);
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
}

// Khronos's PBR Neutral tone mapping, which keeps the base colour of a dielectric under even light.
vec3 tone_mapped(vec3 light)
{
    const float KNEE = 0.76, DESATURATION = 0.15;
    float least = min(light.r, min(light.g, light.b));
    light -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(light.r, max(light.g, light.b));
    float shown = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (max(peak, KNEE) + 1.0 - 2.0 * KNEE);
    return peak < KNEE ? light : mix(vec3(shown), light * shown / peak, 1.0 / (DESATURATION * (peak - shown) + 1.0));
}

// A round lamp of brightness 1. Blurring widens it and softens its edge, and keeps its power.
float lamp(vec3 direction, vec3 centre, float radius, float blur)
{
    float reach = length(vec2(radius, blur)), sharp = radius * radius / (reach * reach);
    float edge = mix(1.0, 0.08, sharp);
    return sharp * (1.0 - smoothstep(1.0 - edge, 1.0 + edge, distance(direction, centre) / reach));
}

// A studio: a dim floor, a sky that is palest at the horizon, a key light at the sun, and two fills.
vec3 environment(vec3 direction, float roughness)
{
    float blur = 1.4 * roughness * roughness, height = dot(direction, sky_direction);
    vec3 side = normalize(cross(sky_direction, sun_direction)), back = cross(sky_direction, side);
    vec3 sky = mix(vec3(0.85, 0.85, 0.84), vec3(0.36, 0.44, 0.58), sqrt(clamp(height + 0.3 * blur, 0.0, 1.0)));
    vec3 ground = mix(vec3(0.13, 0.125, 0.12), vec3(0.34, 0.32, 0.29), clamp(0.3 * blur - height, 0.0, 1.0));
    return mix(ground, sky, smoothstep(-0.02 - blur, 0.02 + blur, height)) +
           vec3(14.0, 13.4, 12.4) * lamp(direction, sun_direction, 0.24, blur) +
           vec3(3.6, 3.8, 4.2) * lamp(direction, normalize(side - 0.45 * back + 0.45 * sky_direction), 0.28, blur) +
           vec3(5.0) * lamp(direction, normalize(back - 0.6 * side + 0.6 * sky_direction), 0.24, blur);
}

// The share of the environment that GGX microfacets reflect, with Schlick's Fresnel term, is
// x times their reflectance head on, plus y. This is Karis's fit to the integral.
vec2 reflected_share(float roughness, float facing)
{
    vec4 fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    return vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * facing)) * fit.x + fit.y) + fit.zw;
}

#ifdef MAPPED
// The tangents come from how the place and the coordinates change across the pixel. A normal map's
// green points up the image, against v.
vec3 bent_normal(vec3 normal, vec3 bend, footprint pixel, vec3 across, vec3 down)
{
    float turn = pixel.across.x * pixel.down.y - pixel.across.y * pixel.down.x;
    vec3 along_u = (across * pixel.down.y - down * pixel.across.y) / turn;
    vec3 along_v = (down * pixel.across.x - across * pixel.down.x) / turn;
    vec3 tangent = normalize(along_u - normal * dot(normal, along_u)), up = cross(normal, tangent);
    vec3 bent = normalize(bend.x * tangent - sign(dot(up, along_v)) * bend.y * up + bend.z * normal);
    return dot(bent, bent) > 0.5 ? bent : normal; // which is false for NaN
}
#endif

layer shade_physically(vec4 color)
{
    vec4 list = surface_field(row, STAGES), own = surface_field(row, FINISH), glass = surface_field(row, SPECULAR);
    float metallic = own.x, roughness = own.y, transmission = own.z, occlusion = 1.0;
    vec3 normal = normalize(at_centre(shade_normal)), view = normalize(at_centre(to_eye()));
    vec3 specular = glass.rgb, emitted = vec3(0.0);
#ifdef MAPPED
    vec3 across = -dFdx(shade_offset), down = -dFdy(shade_offset);
    for (int stage = int(list.x); stage < int(list.x + list.y); stage++) {
        bool is_second = surface_field(stage, STAGE_SOURCES).x == FROM_LIGHTMAP;
        footprint pixel = footprint_of(stage_uv(stage, vec3(is_second ? lightmap_uv : shade_uv, 0.0)));
        vec4 texel = stage_image(stage, pixel), factor = surface_field(stage, STAGE_COLOR);
        vec3 light = light_of_srgb(texel.rgb);
        float role = surface_field(stage, STAGE_MORE).y;
        metallic *= role == METALLIC_ROUGHNESS ? texel.b : 1.0;
        roughness = role == METALLIC_ROUGHNESS ? roughness * texel.g : role == GLOSSINESS ? 1.0 - (1.0 - roughness) * texel.a : roughness;
        specular *= role == GLOSSINESS ? light : vec3(1.0);
        transmission *= role == TRANSMISSION ? texel.r : 1.0;
        occlusion *= role == OCCLUSION ? mix(1.0, texel.r, factor.a) : 1.0;
        emitted += role == EMISSION ? factor.rgb * light : vec3(0.0);
        if (role == NORMAL) {
            normal = bent_normal(normal, (2.0 * texel.xyz - 1.0) * vec3(factor.aa, 1.0), pixel, across, down);
        }
    }
#endif
    normal = gl_FrontFacing ? normal : -normal;

    vec3 base = light_of_srgb(color.rgb);
    vec2 share = reflected_share(roughness, min(abs(dot(normal, view)), 1.0));
    // What reflects nothing head on has no sheen at its edges either.
    vec3 dielectric = specular * share.x + share.y * min(50.0 * max(specular.r, max(specular.g, specular.b)), 1.0);
    // Light that bounces between the facets of rough metal comes out in the end.
    vec3 metal = (base * share.x + share.y) * (1.0 + base * (1.0 / (share.x + share.y) - 1.0));
    float enters = (1.0 - metallic) * max(1.0 - max(dielectric.r, max(dielectric.g, dielectric.b)), 0.0);
    vec3 lobe = normalize(mix(reflect(-view, normal), normal, roughness * roughness * roughness));
    vec3 diffuse = light_of_srgb(vec3(default_light(dot(normal, sky_direction), dot(normal, sun_direction), dot(normal, view))));
    vec3 light = tone_mapped(emitted + occlusion * (mix(dielectric, metal, metallic) * environment(lobe, roughness) +
                                                    enters * (1.0 - transmission) * base * diffuse));
    // The picture holds sRGB values, so the sum with what is behind is exact over black and white.
    vec3 passes = enters * transmission * (glass.w > 0.0 ? vec3(1.0) : base), added = srgb_of_light(light);
    float covered = rules.y == OPAQUE ? 1.0 : min(color.a / own.w, 1.0);
    return layer(covered * added, mix(vec3(1.0), srgb_of_light(light + passes) - added, covered));
}
#endif
