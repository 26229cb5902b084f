#include "formats/gltf/vertices.h"

#include "formats/gltf/draco.h"
#include "formats/gltf/srgb.h"

#include <float.h>
#include <stdio.h>

typedef struct attribute_reader {
    gltf_file *file;
    const field *primitive;
    field attributes, targets;
    gltf_vertices *vertices;
} attribute_reader;

// Room for a name such as TEXCOORD_4294967295.
typedef struct attribute_name {
    char text[32];
} attribute_name;

static attribute_name name_in_set(const char *semantic, size_t set)
{
    attribute_name name;
    snprintf(name.text, sizeof name.text, "%s_%zu", semantic, set);
    return name;
}

static void drop_if_short(const attribute_reader *in, const char *name, gltf_accessor *values)
{
    if (values->start && values->count < in->vertices->count) {
        source_warn(in->file->in->source, WARNING_BAD_GEOMETRY,
                    "left out each %s that has fewer elements than its primitive has vertices",
                    name);
        *values = (gltf_accessor){0};
    }
}

static bool open_base(const attribute_reader *in, const char *name, uint32_t least, uint32_t most,
                      gltf_accessor *base)
{
    if (!gltf_open_accessor(in->file, &in->attributes, name, least, most, base)) {
        return false;
    }
    if (gltf_take_from_draco(in->file, in->primitive, name, base) &&
        (base->width < least || base->width > most)) {
        return FIELD_FAIL(in->primitive, "the Draco data has %u components for %s, and not %u",
                          base->width, name, least);
    }
    drop_if_short(in, name, base);
    return true;
}

static bool open_attribute(const attribute_reader *in, const char *name, uint32_t least,
                           uint32_t most, gltf_attribute *opened)
{
    bool done = open_base(in, name, least, most, &opened->base);
    if (opened == &in->vertices->position) {
        in->vertices->count = opened->base.count;
    }
    for (size_t i = 0; done && opened->base.start && i < json_array_size(in->targets.json); i++) {
        field target = field_item(&in->targets, i);
        gltf_displacement added = {
            .weight = json_number_value(json_array_get(in->vertices->pose->weights, i))};
        done = added.weight == 0 ||
               gltf_open_accessor(in->file, &target, name, least, most, &added.values);
        drop_if_short(in, name, &added.values);
        done = done && (!added.values.start || ARRAY_PUSH(opened->targets, added) ||
                        FAIL_MEMORY(in->file->in->error));
    }
    return done;
}

static bool open_uvs(const attribute_reader *in, const gltf_mapping *mapping, gltf_attribute *uvs)
{
    if (!mapping->is_used) {
        return true;
    }
    attribute_name name = name_in_set("TEXCOORD", mapping->set);
    if (!json_object_get(in->attributes.json, name.text)) {
        source_warn(in->file->in->source, WARNING_ASSUMED,
                    "a primitive lacks the %s that its texture is to be read at", name.text);
        name = name_in_set("TEXCOORD", 0);
    }
    return open_attribute(in, name.text, 2, 4, uvs);
}

static bool open_joints(const attribute_reader *in)
{
    gltf_vertices *vertices = in->vertices;
    for (size_t set = 0; vertices->pose->joint_count > 0; set++) {
        gltf_accessor joints, weights;
        if (!open_base(in, name_in_set("JOINTS", set).text, 4, 4, &joints) ||
            !open_base(in, name_in_set("WEIGHTS", set).text, 4, 4, &weights)) {
            return false;
        }
        if (!joints.start || !weights.start) {
            break;
        }
        if (set == LIMIT_GLTF_JOINT_SETS) {
            return FAIL(in->file->in->error, CLV_ERROR_LIMIT,
                        "a vertex has more than the limit of %u joints", 4 * LIMIT_GLTF_JOINT_SETS);
        }
        joints.is_normalized = false;
        vertices->joints[set] = joints;
        vertices->weights[vertices->joint_sets++] = weights;
    }
    return true;
}

bool gltf_open_vertices(gltf_file *file, const field *primitive, const gltf_pose *pose,
                        const gltf_material *material, gltf_vertices *opened)
{
    *opened = (gltf_vertices){.pose = pose, .material = material};
    attribute_reader in = {file, primitive, .vertices = opened};
    return gltf_object(primitive, "attributes", &in.attributes) &&
           gltf_array(primitive, "targets", &in.targets) &&
           open_attribute(&in, "POSITION", 3, 3, &opened->position) &&
           open_attribute(&in, "NORMAL", 3, 4, &opened->normal) &&
           open_attribute(&in, "COLOR_0", 3, 4, &opened->color) &&
           open_uvs(&in, &material->uv, &opened->uv) &&
           open_uvs(&in, &material->lightmap_uv, &opened->lightmap_uv) && open_joints(&in);
}

void gltf_close_vertices(gltf_vertices *vertices)
{
    ARRAY_FREE(vertices->position.targets);
    ARRAY_FREE(vertices->normal.targets);
    ARRAY_FREE(vertices->color.targets);
    ARRAY_FREE(vertices->uv.targets);
    ARRAY_FREE(vertices->lightmap_uv.targets);
}

static transform add_weighted(transform sum, const transform *added, double weight)
{
    return (transform){vec3_add_scaled(sum.x, added->x, weight),
                       vec3_add_scaled(sum.y, added->y, weight),
                       vec3_add_scaled(sum.z, added->z, weight),
                       vec3_add_scaled(sum.origin, added->origin, weight)};
}

// Linear blend skinning. The weights are scaled to sum to 1, and with none the node's place holds.
bool gltf_vertex_place(const gltf_vertices *from, size_t index, transform *place)
{
    transform sum = {0};
    double total = 0;
    for (size_t set = 0; set < from->joint_sets; set++) {
        double joints[4], weights[4];
        gltf_read_element(&from->joints[set], index, joints);
        gltf_read_element(&from->weights[set], index, weights);
        for (size_t k = 0; k < 4; k++) {
            if (!(weights[k] > 0)) {
                continue;
            }
            if (!(joints[k] >= 0 && joints[k] < (double)from->pose->joint_count)) {
                return false;
            }
            sum = add_weighted(sum, &from->pose->joints[(size_t)joints[k]], weights[k]);
            total += weights[k];
        }
    }
    *place = total > 0 ? add_weighted((transform){0}, &sum, 1 / total) : from->pose->place;
    return true;
}

// Leaves the components that the attribute lacks as they are.
static void read_morphed(const gltf_attribute *from, size_t index, double values[4])
{
    gltf_read_element(&from->base, index, values);
    for (size_t i = 0; i < from->targets.count; i++) {
        double moved[4] = {0};
        gltf_read_element(&from->targets.items[i].values, index, moved);
        for (size_t k = 0; k < 4; k++) {
            values[k] += from->targets.items[i].weight * moved[k];
        }
    }
}

static clv_vec3 read_vector(const gltf_attribute *from, size_t index)
{
    double values[4] = {0};
    read_morphed(from, index, values);
    return (clv_vec3){values[0], values[1], values[2]};
}

static clv_vec3 finite_or_zero(clv_vec3 v)
{
    return vec3_length(v) < FLT_MAX ? v : (clv_vec3){0, 0, 0};
}

static void read_uv(const gltf_attribute *from, const gltf_mapping *mapping, size_t index,
                    float uv[2])
{
    if (from->base.start) {
        clv_vec3 mapped =
            finite_or_zero(transform_point(&mapping->transform, read_vector(from, index)));
        uv[0] = (float)mapped.x;
        uv[1] = (float)mapped.y;
    }
}

vertex gltf_read_vertex(const gltf_vertices *from, size_t index, const transform *place)
{
    vertex made = vertex_at(transform_point(place, read_vector(&from->position, index)));
    if (from->normal.base.start) {
        vec3_to_floats(finite_or_zero(transform_normal(place, read_vector(&from->normal, index))),
                       made.normal);
    }
    read_uv(&from->uv, &from->material->uv, index, made.uv);
    read_uv(&from->lightmap_uv, &from->material->lightmap_uv, index, made.lightmap_uv);
    if (from->color.base.start) {
        double color[4] = {1, 1, 1, 1};
        read_morphed(&from->color, index, color);
        for (size_t k = 0; k < 3; k++) {
            made.color[k] = color_byte(srgb_of_light(color[k]));
        }
        made.color[3] = from->material->alpha_mode == GLTF_OPAQUE ? 255 : color_byte(color[3]);
    }
    return made;
}
