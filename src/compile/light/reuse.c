// Finding what can be taken over from the baking of an earlier version of the level.
//
// Faces and patches are known by hashes. The faces that only one version has are the changes. A
// patch keeps its samples if no change is near it or straight out from it, and its light too if the
// same emitters reach it and no change lies on the way to one.
#include "compile/light/baker.h"
#include "geometry/point_table.h"

static uint64_t hash_all(uint64_t hash, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hash = hash_double(hash, values[i]);
    }
    return hash;
}

#define HASH_ALL(hash, ...)                                                                        \
    hash_all(hash, (const double[]){__VA_ARGS__},                                                  \
             sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static uint64_t hash_material(const clv_source *source, const clv_material *material)
{
    uint64_t hash =
        HASH_ALL(1, material->sky, material->unlit, material->blend, material_shows_back(material));
    if (material_hides_all(material)) {
        return hash;
    }
    const image *picture =
        material->texture == NO_INDEX ? NULL : &source->images.items[material->texture];
    for (size_t i = 0; picture && i < (size_t)picture->width * (size_t)picture->height; i++) {
        uint32_t texel;
        memcpy(&texel, picture->pixels + 4 * i, sizeof texel);
        hash = hash_mix(hash, texel);
    }
    return HASH_ALL(hash_point(hash, vec3_from_floats(material->color)), material->opacity,
                    material->cutoff, material->test, material->uv_offset[0],
                    material->uv_offset[1], material->wrap[0], material->wrap[1]);
}

static face_print print_face(const bake_input *input, size_t index, const uint64_t *materials)
{
    const polygon *face = &input->mesh.polygons.items[index];
    const bake_face *traits = &input->faces.items[index];
    face_print made = {HASH_ALL(face->material == NO_INDEX ? 0 : materials[face->material],
                                face->collision.thin, face->collision.passable, traits->model,
                                traits->rule->shadow, traits->rule->ignores_dirt,
                                traits->rule->ignores_lamps),
                       box_empty()};
    for (size_t k = 0; k < face->corner_count; k++) {
        const vertex *at = mesh_corner(&input->mesh, face, k);
        made.hash =
            HASH_ALL(hash_point(hash_point(made.hash, at->position), vec3_from_floats(at->normal)),
                     at->uv[0], at->uv[1]);
        made.box = box_with_point(made.box, at->position);
    }
    return made;
}

static bool hash_patches(baker *oven)
{
    const bake_input *input = oven->input;
    uint64_t chart_hash = 0;
    bool done = true;
    for (uint32_t i = 0; done && i < oven->patches.count; i++) {
        light_patch *patch = &oven->patches.items[i];
        const light_chart *chart = &input->charts.items[patch->shown.chart];
        if (oven->first_patches.items[patch->shown.chart] == i) {
            chart_hash =
                HASH_ALL(hash_point(hash_point(0, chart->rows[0].axis), chart->rows[1].axis),
                         chart->rows[0].offset, chart->rows[1].offset, chart->size[0],
                         chart->size[1], chart->is_back);
            for (uint32_t k = 0; k < chart->member_count; k++) {
                chart_hash = hash_mix(
                    chart_hash,
                    oven->records.items[input->members.items[chart->first_member + k]].hash);
            }
        }
        patch->shape_hash = HASH_ALL(chart_hash, patch->shown.corner[0], patch->shown.corner[1]);
        done = index_table_add(&oven->known_patches, patch->shape_hash, i);
    }
    return done;
}

bool reuse_hash_all(baker *oven)
{
    const bake_input *input = oven->input;
    const light_plan *plan = oven->plan;
    oven->plan_hash =
        HASH_ALL(hash_point(0, oven->centre), oven->radius, oven->lift, plan->basic.occlusion_depth,
                 plan->dirt_angle, plan->gamma, plan->sky_is_a_face, plan->bounce_near);
    uint64_t *materials = HEAP_NEW(oven->heap, uint64_t, input->source->materials.count);
    bool done = materials && ARRAY_RESIZE(oven->records, input->faces.count);
    for (size_t i = 0; done && i < input->source->materials.count; i++) {
        materials[i] = hash_material(input->source, &input->source->materials.items[i]);
    }
    for (size_t i = 0; done && i < input->faces.count; i++) {
        oven->records.items[i] = print_face(input, i, materials);
    }
    heap_free(oven->heap, materials);
    return done && hash_patches(oven);
}

// Adds the faces of one version that the other lacks.
static bool add_missing(box_index *boxes, const baker *own, const baker *other)
{
    index_table known = {.heap = boxes->nodes.heap};
    bool done = true;
    for (uint32_t i = 0; done && i < other->records.count; i++) {
        done = index_table_add(&known, other->records.items[i].hash, i);
    }
    for (uint32_t i = 0; done && i < own->records.count; i++) {
        const face_print *face = &own->records.items[i];
        index_search search = {.hash = face->hash};
        uint32_t found;
        while ((found = index_table_next(&known, &search)) != NO_INDEX &&
               other->records.items[found].hash != face->hash) {
        }
        done = found != NO_INDEX ||
               box_index_add(
                   boxes, (clv_box){in_radii(own, face->box.min), in_radii(own, face->box.max)}, i);
    }
    index_table_free(&known);
    return done;
}

bool reuse_find_changes(level_changes *changes, const baker *oven, const baker *earlier)
{
    bool fits =
        earlier && earlier->effort == CLV_LIGHT_FULL && earlier->plan_hash == oven->plan_hash;
    *changes = (level_changes){fits ? earlier : NULL, {.nodes.heap = oven->heap}};
    return !fits ||
           (add_missing(&changes->boxes, oven, earlier) &&
            add_missing(&changes->boxes, earlier, oven) && box_index_build(&changes->boxes));
}

const light_patch *reuse_find_twin(const baker *earlier, const light_patch *patch)
{
    index_search search = {.hash = patch->shape_hash};
    for (uint32_t i;
         earlier && (i = index_table_next(&earlier->known_patches, &search)) != NO_INDEX;) {
        if (earlier->patches.items[i].shape_hash == patch->shape_hash) {
            return &earlier->patches.items[i];
        }
    }
    return NULL;
}

static bool is_way_changed(const level_changes *changes, clv_box from, clv_vec3 run)
{
    moving_box shaft =
        box_moving(box_half_size(from), box_centre(from), vec3_add(box_centre(from), run));
    return box_index_next_along(&changes->boxes, &shaft, 2 * RAY_SLACK, 1, &(uint32_t){0}) !=
           NO_INDEX;
}

bool reuse_keeps_samples(const baker *oven, const level_changes *changes, const light_patch *twin)
{
    if (changes->boxes.nodes.count == 0 || twin->packet_count == 0) {
        return true;
    }
    // A sample may have been moved by a texel or so, and to one that is as far outside the patch.
    clv_box box = box_of_floats(&twin->box);
    double spacing =
        greater(2 * box_radius(box) / greater(twin->shown.size[0], twin->shown.size[1]),
                oven->input->texel / oven->radius);
    box = box_grown(box, 4 * spacing);
    return twin->is_flat &&
           !is_way_changed(changes,
                           box_grown(box, oven->plan->basic.occlusion_depth / oven->radius),
                           (clv_vec3){0, 0, 0}) &&
           !is_way_changed(changes, box,
                           vec3_scale(LANE_VECTOR(twin->packets->normals, 0), LONGEST_RAY)) &&
           !is_way_changed(
               changes, box,
               vec3_scale(slanted_ray(LANE_VECTOR(twin->packets->normals, 0)), LONGEST_RAY));
}

bool reuse_keeps_light(const baker *oven, const level_changes *changes, const light_patch *twin,
                       const index_array *reaching)
{
    clv_box box = box_of_floats(&twin->box);
    bool keeps = true;
    for (size_t i = 0; keeps && changes->boxes.nodes.count > 0 && i < reaching->count; i++) {
        const clv_lamp *from = &oven->emitters.items[reaching->items[i]].own.basic;
        keeps =
            !is_way_changed(changes, box,
                            from->kind == CLV_LAMP_SUN ? vec3_scale(from->direction, -LONGEST_RAY)
                                                       : vec3_sub(from->position, box_centre(box)));
    }
    return keeps;
}

bool reuse_keeps_hits(const baker *oven, const level_changes *changes)
{
    const baker *earlier = changes->earlier;
    bool keeps = earlier && changes->boxes.nodes.count == 0 &&
                 earlier->patches.count == oven->patches.count &&
                 earlier->hits.count == oven->hits.count;
    for (size_t i = 0; keeps && i < oven->patches.count; i++) {
        keeps = earlier->patches.items[i].shape_hash == oven->patches.items[i].shape_hash;
    }
    return keeps;
}

bool patch_copy_pixels(const baker *oven, light_patch *patch, const light_patch *twin)
{
    heap_free(oven->heap, patch->pixels);
    patch->pixels =
        heap_copy(oven->heap, twin->pixels,
                  3 * (size_t)twin->shown.layer_count * twin->shown.size[0] * twin->shown.size[1]);
    patch->shown.layer_count = patch->pixels ? twin->shown.layer_count : 0;
    memcpy(patch->shown.styles, twin->shown.styles, sizeof twin->shown.styles);
    patch->has_lost_styles = twin->has_lost_styles;
    return patch->pixels != NULL;
}
