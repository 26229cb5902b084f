// What each polygon does to a ray: it stops it, tints it, lets it through a hole, or is the sky.
#include "compile/light/baker.h"
#include "shading_rules.h"

enum {
    MEAN_SAMPLES = 32 // along each side of a texture
};

static const uint8_t *texel_at(const image *picture, const clv_material *material,
                               const double uv[2])
{
    size_t place[2];
    for (int k = 0; k < 2; k++) {
        place[k] = texel_along(uv[k] + material->uv_offset[k], material->wrap[k],
                               k == 0 ? picture->width : picture->height);
    }
    return picture->pixels + 4 * (place[1] * (size_t)picture->width + place[0]);
}

// Blends the texture coordinates of the triangle of the polygon's fan that holds the point.
static void find_uv(const polygon_mesh *mesh, const polygon *face, clv_vec3 point, double uv[2])
{
    const vertex *corners = mesh_corner(mesh, face, 0);
    clv_vec3 offset = vec3_sub(point, corners->position);
    double best = -HUGE_VAL;
    uv[0] = uv[1] = 0;
    for (uint32_t i = 2; i < face->corner_count && best < 0; i++) {
        clv_vec3 first = vec3_sub(corners[i - 1].position, corners->position),
                 second = vec3_sub(corners[i].position, corners->position),
                 area = vec3_cross(first, second);
        double a = vec3_dot(vec3_cross(offset, second), area) / vec3_dot(area, area),
               b = vec3_dot(vec3_cross(first, offset), area) / vec3_dot(area, area);
        double least = lesser(lesser(a, b), 1 - a - b);
        for (int k = 0; isfinite(a + b) && least > best && k < 2; k++) {
            uv[k] = (1 - a - b) * corners->uv[k] + a * corners[i - 1].uv[k] + b * corners[i].uv[k];
        }
        best = isfinite(a + b) ? greater(best, least) : best;
    }
}

// Glass of colour c and opacity a lets 1 - a + a c through. A product is the same in any order.
static bool filter(const void *context, uint32_t index, const float point[3], float passed[3])
{
    const baker *oven = context;
    const clv_source *source = oven->input->source;
    const polygon *face = &oven->input->mesh.polygons.items[index];
    const clv_material *material = &source->materials.items[face->material];
    const uint8_t *texel = (const uint8_t[]){255, 255, 255, 255};
    if (material->texture != NO_INDEX) {
        double uv[2];
        find_uv(&oven->input->mesh, face, in_level(oven, vec3_from_floats(point)), uv);
        texel = texel_at(&source->images.items[material->texture], material, uv);
    }
    float alpha = material->opacity * (float)texel[3] / 255;
    bool shows = !material_tests_alpha(material) || material->dissolved != NO_INDEX ||
                 passes_alpha_test(alpha, material->cutoff, material->test == CLV_ALPHA_LESS,
                                   material->test == CLV_ALPHA_EQUAL);
    for (int k = 0; k < 3; k++) {
        float color = material->color[k] * (float)texel[k] / 255;
        passed[k] =
            !shows ? 1
                   : fminf(1, 1 - alpha +
                                  (material->blend == CLV_BLEND_PREMULTIPLIED ? 1 : alpha) * color);
    }
    return !shows || material->blend == CLV_BLEND_MULTIPLY ||
           (material_is_translucent(material) && alpha < 1);
}

// Liquids and mists cast no shadow, and nor does what only adds to the picture.
static bool is_clear(const polygon *face, const clv_material *material)
{
    return material->blend == CLV_BLEND_ADDITIVE ||
           (face->collision.passable && (material->unlit || material_is_translucent(material)));
}

bool blockers_gather(baker *oven)
{
    const bake_input *input = oven->input;
    point_array points = {.heap = oven->heap};
    bool done = true;
    oven->uses_sight = input->sight.seen != NULL;
    for (uint32_t i = 0; done && i < input->faces.count; i++) {
        const polygon *face = &input->mesh.polygons.items[i];
        const bake_face *traits = &input->faces.items[i];
        const clv_material *material =
            face->material == NO_INDEX ? NULL : &input->source->materials.items[face->material];
        shadow_reach shadow = traits->rule->shadow;
        oven->uses_sight &= shadow == SHADOW_ON_ALL || traits->model != WORLD_MODEL;
        if (shadow == SHADOW_ON_NOTHING || (material && is_clear(face, material))) {
            continue;
        }
        done = mesh_polygon_points(&input->mesh, i, &points);
        for (size_t k = 0; done && k < points.count; k++) {
            points.items[k] = in_radii(oven, points.items[k]);
        }
        blocker added = {.face = i,
                         .only_on = shadow == SHADOW_ON_ALL     ? NO_INDEX
                                    : shadow == SHADOW_ON_WORLD ? WORLD_MODEL
                                                                : traits->model,
                         .filters = material && !material->sky && !material_hides_all(material),
                         .is_sky = material && material->sky};
        done = done && ray_tree_add(&oven->solids, winding_of(points), added) &&
               (!added.is_sky || ray_tree_add(&oven->skies, winding_of(points), added));
    }
    ARRAY_FREE(points);
    oven->solids.filter = oven->skies.filter = filter;
    oven->solids.context = oven->skies.context = oven;
    return done && ray_tree_build(&oven->solids) && ray_tree_build(&oven->skies);
}

bool blockers_find_albedos(baker *oven)
{
    const clv_source *source = oven->input->source;
    if (!ARRAY_RESIZE(oven->albedos, source->materials.count)) {
        return false;
    }
    for (size_t i = 0; i < source->materials.count; i++) {
        const clv_material *material = &source->materials.items[i];
        clv_vec3 mean = {0, 0, 0};
        for (int k = 0; k < MEAN_SAMPLES * MEAN_SAMPLES; k++) {
            const double uv[] = {(k % MEAN_SAMPLES + 0.5) / MEAN_SAMPLES,
                                 (k + 0.5) / (MEAN_SAMPLES * MEAN_SAMPLES)};
            const uint8_t *texel =
                material->texture == NO_INDEX
                    ? (const uint8_t[]){255, 255, 255}
                    : texel_at(&source->images.items[material->texture], material, uv);
            mean = vec3_add_scaled(mean, (clv_vec3){texel[0], texel[1], texel[2]},
                                   1.0 / (255 * MEAN_SAMPLES * MEAN_SAMPLES));
        }
        oven->albedos.items[i] = vec3_lerp(color_product(mean, vec3_from_floats(material->color)),
                                           (clv_vec3){0.5, 0.5, 0.5}, oven->plan->bounce_grey);
    }
    return true;
}

bool hit_is_inside_solid(const baker *oven, const ray_packet *rays, size_t ray)
{
    if (rays->hits[ray] == NO_INDEX) {
        return false;
    }
    const blocker *met = &oven->solids.blockers.items[rays->hits[ray]];
    const polygon *face = &oven->input->mesh.polygons.items[met->face];
    return vec3_dot(vec3_from_floats(met->plane), LANE_VECTOR(rays->run, ray)) > 0 &&
           !face->collision.thin &&
           (face->material == NO_INDEX ||
            !material_shows_back(&oven->input->source->materials.items[face->material]));
}
