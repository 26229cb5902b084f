// Colliders as objects of a model, named so that an engine's importer takes them for what they are.
#include "solid/colliders.h"
#include "formats/export/model.h"

const char *const engine_names[] = {"godot", "unreal", NULL};

static char *owner_name(const clv_source *source, uint32_t owner, const char *of_world)
{
    return owner == NO_INDEX ? g_strdup(of_world)
           : owner < source->parts.count
               ? g_strdup(source->parts.items[owner].name)
               : g_strdup_printf("mover_%zu", owner - source->parts.count);
}

static bool add_hull(model *made, const convex_hull *hull, uint32_t material)
{
    model_part *part = model_part_for(made, material);
    bool done = part != NULL;
    for (size_t i = 0; done && i < hull->triangles.count; i += 3) {
        uint32_t corners[3];
        for (size_t k = 0; done && k < 3; k++) {
            done = model_add_vertex(made, part,
                                    vertex_at(hull->corners.items[hull->triangles.items[i + k]]),
                                    &corners[k]);
        }
        done = done && model_part_add_face(part, corners, 3);
    }
    return done;
}

bool model_add_colliders(model *made, const clv_source *source, const collider_set *found,
                         engine_kind engine, clv_error *error)
{
    // Unreal gives a hull to the mesh that it is named after.
    const char *of_world = "level";
    for (size_t i = made->objects.count; i-- > 0;) {
        of_world = made->objects.items[i].name;
    }
    clv_material material = clv_plain_material();
    material.name = "collider";
    uint32_t material_index = (uint32_t)made->materials.count;
    bool done = found->all.count == 0 || ARRAY_PUSH(made->materials, material);
    for (size_t i = 0; done && i < found->all.count; i++) {
        g_autofree char *owner = owner_name(source, found->all.items[i].owner, of_world);
        done = model_open_object(made, engine == ENGINE_UNREAL
                                           ? g_strdup_printf("UCX_%s_%02zu", owner, i)
                                           : g_strdup_printf("%s_%02zu-convcolonly", owner, i));
        if (done) {
            done = add_hull(made, &found->all.items[i].hull, material_index);
            model_close_object(made);
        }
    }
    return done || FAIL_MEMORY(error);
}
