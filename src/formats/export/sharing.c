// Finding the objects that are copies of one mesh, so that a GLB stores it once. A source holds
// each copy in place, so they are compared after being moved back, to within the rounding of that.
#include "base/hash.h"
#include "formats/common/problems.h"
#include "formats/export/model.h"

#define SAME_POSITION_OF_REACH 1e-6
#define SAME_NORMAL_DISTANCE 1e-4

// An included file brings its materials again each time that it is placed.
static bool materials_agree(const clv_material *a, const clv_material *b)
{
    return strcmp(a->name, b->name) == 0 &&
           vec3_equal(vec3_from_floats(a->color), vec3_from_floats(b->color)) &&
           a->opacity == b->opacity && a->cutoff == b->cutoff && a->texture == b->texture &&
           a->lightmap == b->lightmap && a->blend == b->blend && a->two_sided == b->two_sided &&
           a->unlit == b->unlit;
}

static bool parts_agree(const model *made, const model_part *a, const model_part *b)
{
    bool agree =
        a->corners.count == b->corners.count &&
        materials_agree(&made->materials.items[a->material], &made->materials.items[b->material]);
    double reach = 0;
    for (size_t i = 0; agree && i < a->vertices.count; i++) {
        reach = greater(reach, vec3_length(a->vertices.items[i].position));
    }
    for (size_t i = 0; agree && i < a->corners.count; i++) {
        const vertex *p = &a->vertices.items[a->corners.items[i]],
                     *q = &b->vertices.items[b->corners.items[i]];
        agree = vec3_distance(p->position, q->position) <= SAME_POSITION_OF_REACH * reach &&
                vec3_distance(vec3_from_floats(p->normal), vec3_from_floats(q->normal)) <=
                    SAME_NORMAL_DISTANCE &&
                vertices_look_alike(p, q);
    }
    return agree;
}

void model_share_mesh(model *made, const char *mesh_name)
{
    uint32_t index = (uint32_t)made->objects.count - 1;
    model_object *own = &made->objects.items[index];
    const model_part *parts = made->parts.items;
    index_search search = {
        .hash = hash_mix(g_str_hash(mesh_name), parts[own->first_part].corners.count)};
    // Only the first few of a name are tried, so that many different ones take no quadratic time.
    for (uint32_t i, tries = 0; tries < 8; tries++) {
        if ((i = index_table_next(&made->meshes, &search)) == NO_INDEX) {
            must(index_table_add(&made->meshes, search.hash, index));
            return;
        }
        const model_object *other = &made->objects.items[i];
        bool agree = other->part_count == own->part_count;
        for (size_t k = 0; agree && k < own->part_count; k++) {
            agree = parts_agree(made, &parts[other->first_part + k], &parts[own->first_part + k]);
        }
        if (agree) {
            while (made->parts.count > own->first_part) {
                model_part *dropped = &ARRAY_POP(made->parts);
                made->part_of_material.items[dropped->material] = NO_INDEX;
                model_part_free(dropped);
            }
            own->first_part = other->first_part;
            return;
        }
    }
}
