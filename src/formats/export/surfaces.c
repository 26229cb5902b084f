// A level's polygons, movers and billboards, as objects of a model.
#include "formats/export/materials.h"
#include "formats/export/outline.h"
#include "geometry/junctions.h"
#include "motion/poses.h"

// Axes are square to each other if their cosine is below this, which allows for a file's floats.
#define SQUARE_COSINE 1e-5

typedef struct surface_writer {
    model *made;
    const surface_options *options;
    material_map map;
    clv_error *error;
    vertex_array face;
    point_array points;
    index_array corners, triangles;
} surface_writer;

// Bakes the light and the texture's motion into a vertex. What the exported material does not read
// is cleared, so that as many vertices as possible are shared.
static vertex export_vertex(const surface_writer *out, const clv_material *material,
                            const clv_material *plain, vertex at)
{
    material_place_uv(material, &at, out->options->right, out->options->up);
    rgba tint = material_tint_at(out->map.frozen.scene->source, material, &at, out->made->is_unlit);
    tint.alpha = plain->blend == CLV_BLEND_OPAQUE && plain->cutoff == 0 ? 1 : tint.alpha;
    if (material->blend == CLV_BLEND_ADDITIVE) {
        tint = as_alpha_blended(CLV_BLEND_ADDITIVE, tint);
    }
    rgba_to_bytes(tint, at.color);
    if (plain->texture == NO_INDEX || material_is_uniform(material)) {
        memset(at.uv, 0, sizeof at.uv);
    }
    if (plain->lightmap == NO_INDEX) {
        memset(at.lightmap_uv, 0, sizeof at.lightmap_uv);
    }
    return at;
}

// A fan would give flat triangles where corners stand along an edge.
static bool add_as_triangles(surface_writer *out, model_part *part)
{
    out->triangles.count = 0;
    bool done = junctions_triangulate(&out->points, &out->corners, out->map.frozen.scene->tolerance,
                                      &out->triangles);
    for (size_t i = 0; done && i < out->triangles.count; i += 3) {
        done = model_part_add_face(part, out->triangles.items + i, 3);
    }
    return done;
}

// Adds `out->face`.
static bool add_face(surface_writer *out, uint32_t material_index)
{
    size_t count = out->face.count;
    model_part *part = material_map_part(&out->map, material_index, out->error);
    if (!part) {
        return false;
    }
    if (!ARRAY_RESIZE(out->points, count) || !ARRAY_RESIZE(out->corners, count)) {
        return FAIL_MEMORY(out->error);
    }
    for (size_t k = 0; k < count; k++) {
        out->points.items[k] = out->face.items[k].position;
    }
    // A mover may be scaled to nothing, and a normal must still have a length.
    clv_vec3 normal = vec3_normalize(polygon_area_vector(winding_of(out->points)));
    normal = vec3_is_zero(normal) ? vec3_axis(2) : normal;
    bool done = true;
    for (size_t k = 0; done && k < count; k++) {
        vertex at = out->face.items[k];
        if (!isnormal(vec3_length(vec3_from_floats(at.normal)))) {
            vec3_to_floats(normal, at.normal);
        }
        at = export_vertex(out, &out->map.frozen.materials[material_index],
                           &out->made->materials.items[part->material], at);
        done = model_add_vertex(out->made, part, at, &out->corners.items[k]);
    }
    return (done &&
            (out->made->is_triangulated ? add_as_triangles(out, part)
                                        : model_part_add_face(part, out->corners.items, count))) ||
           FAIL_MEMORY(out->error);
}

static bool add_polygons(surface_writer *out, const clv_scene *scene, const index_array *polygons)
{
    bool done = true;
    for (size_t i = 0; done && i < polygons->count; i++) {
        const polygon *face = &scene->mesh.polygons.items[polygons->items[i]];
        done = ARRAY_RESIZE(out->face, face->corner_count) || FAIL_MEMORY(out->error);
        for (size_t k = 0; done && k < face->corner_count; k++) {
            out->face.items[k] = *scene_corner(scene, face, k);
        }
        done = done && add_face(out, face->material);
    }
    return done;
}

static bool add_pose(surface_writer *out, const pose_set *poses, const pose *posed)
{
    bool done = ARRAY_RESIZE(out->face, 3) || FAIL_MEMORY(out->error);
    for (uint32_t i = 0; done && i < posed->triangles.count; i++) {
        uint32_t corners[3];
        pose_corners(poses, posed, posed->triangles.first + i, corners);
        for (size_t k = 0; k < 3; k++) {
            out->face.items[k] = poses->vertices.items[corners[k]].at;
        }
        done = add_face(out, poses->vertices.items[corners[0]].material);
    }
    return done;
}

// Takes the name.
static bool add_posed_object(surface_writer *out, char *name, const pose_set *poses,
                             const pose *posed)
{
    if (!model_open_object(out->made, name)) {
        return FAIL_MEMORY(out->error);
    }
    bool done = add_pose(out, poses, posed);
    model_close_object(out->made);
    return done;
}

// An instance's place, from its own axes to the scene's, with both turned into the model's.
static transform place_in_model(const model *made, transform place)
{
    transform turn = transform_compose(
        transform_scaling((clv_vec3){made->scale, made->scale, made->scale}), made->turn);
    return transform_compose(turn, transform_compose(place, transform_inverse(&turn)));
}

// A node of a glTF cannot shear. One that mirrors is left out too, since its faces have been
// flipped.
static bool suits_a_node(const transform *place, bool must_be_even)
{
    const clv_vec3 axes[] = {place->x, place->y, place->z};
    bool suits = isnormal(transform_determinant(place)) && !transform_mirrors(place);
    for (size_t i = 0; suits && i < 3; i++) {
        double length = vec3_length(axes[i]), next = vec3_length(axes[(i + 1) % 3]);
        suits = fabs(vec3_dot(axes[i], axes[(i + 1) % 3])) < SQUARE_COSINE * length * next &&
                (!must_be_even || fabs(length - next) < SQUARE_COSINE * length);
    }
    return suits;
}

// Whether floats can hold the object about the instance's own origin.
static bool is_near_its_origin(const clv_scene *scene, const outline_object *object,
                               clv_vec3 origin)
{
    clv_box box = box_empty();
    for (size_t i = 0; i < object->polygons.count; i++) {
        const polygon *face = &scene->mesh.polygons.items[object->polygons.items[i]];
        for (size_t k = 0; k < face->corner_count; k++) {
            box = box_with_point(box, scene_corner(scene, face, k)->position);
        }
    }
    return vec3_distance(box_centre(box), origin) <= FAR_RADII * box_radius(box);
}

// Each instance has a group of its own number, and those that hold nothing are not written.
static bool add_groups(model *made, const clv_source *source, const scene_outline *outline)
{
    bool done = true;
    for (size_t i = 0; done && i < source->instances.count; i++) {
        const instance *placed = &source->instances.items[i];
        model_group group = {placed->name, outline->outer[i], place_in_model(made, placed->place)};
        group.place = suits_a_node(&group.place, true) ? group.place : transform_identity();
        done = ARRAY_PUSH(made->groups, group);
    }
    return done;
}

static bool add_named_object(surface_writer *out, const clv_scene *scene,
                             const outline_object *from)
{
    model *made = out->made;
    const clv_source *source = scene->source;
    const named_part *part = from->part == NO_INDEX ? NULL : &source->parts.items[from->part];
    const instance *placed =
        from->placing == NO_INDEX ? NULL : &source->instances.items[from->placing];
    const char *name = part && *part->name       ? part->name
                       : placed && *placed->name ? placed->name
                                                 : "level";
    size_t count = made->objects.count;
    if (!model_open_object(made, g_utf8_make_valid(name, -1))) {
        return FAIL_MEMORY(out->error);
    }
    model_object *object = &made->objects.items[count];
    object->group = from->group;
    object->entity = part ? part->entity : NO_INDEX;
    if (placed && made->is_gltf) {
        object->place = place_in_model(made, placed->place);
        object->is_placed = suits_a_node(&object->place, false) &&
                            is_near_its_origin(scene, from, placed->place.origin);
        object->to_own = object->is_placed ? transform_inverse(&object->place) : object->to_own;
    }
    bool done = add_polygons(out, scene, &from->polygons);
    model_close_object(made);
    if (done && placed && made->objects.count > count && object->is_placed) {
        // A level may give each placing of a file another name, so there the part's is used.
        model_share_mesh(made, placed->kind == INSTANCE_OF_MESH ? placed->name : part ? name : "");
    }
    return done;
}

static bool add_named_objects(surface_writer *out, const clv_scene *scene)
{
    scene_outline outline = scene_outline_of(scene, out->options->is_flat);
    bool done = add_groups(out->made, scene->source, &outline) || FAIL_MEMORY(out->error);
    for (size_t i = 0; done && i < outline.objects.count; i++) {
        done = add_named_object(out, scene, &outline.objects.items[i]);
    }
    scene_outline_free(&outline);
    return done;
}

bool model_add_surfaces(model *made, const clv_scene *scene, const surface_options *options,
                        clv_error *error)
{
    surface_writer out = {.made = made, .options = options, .error = error};
    material_map_create(&out.map, made, scene, options->time);
    billboard_facing facing = {{.eye = options->eye}, options->right, options->up};
    pose_set poses;
    bool done = pose_set_create(&poses, scene, error) &&
                (pose_set_update(&poses, options->time, &facing) || FAIL_MEMORY(error)) &&
                model_add_terrains(made, scene->source, error) && add_named_objects(&out, scene);
    made->marked = scene;
    for (size_t i = 0; done && i < poses.poses.count; i++) {
        const pose *posed = &poses.poses.items[i];
        done = add_posed_object(&out,
                                posed->is_billboard
                                    ? g_strdup_printf("sprite_%zu", i - scene->source->movers.count)
                                    : g_strdup_printf("mover_%zu", i),
                                &poses, posed);
    }
    pose_set_free(&poses);
    material_map_free(&out.map);
    ARRAY_FREE(out.face);
    ARRAY_FREE(out.points);
    ARRAY_FREE(out.corners);
    ARRAY_FREE(out.triangles);
    return done;
}
