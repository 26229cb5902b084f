// "union", "difference" and "intersection". Each operand is added as any object is, and is then
// moved out into a source of its own.
#include "solid/boolean.h"
#include "base/input_limits.h"
#include "formats/level_file/level.h"

// Counts what a boolean cannot take.
static size_t count_other_things(const clv_source *source)
{
    return source->brushwork.brushes.count + source->plans.count + source->terrains.count +
           source->movers.count + source->billboards.count + source->lights.count +
           source->lighting.lamps.count + source->machinery.triggers.count;
}

static bool take_operand(const level_object *object, const field *item, clv_source *taken)
{
    clv_source *source = object->in->source;
    polygon_mesh *mesh = &source->mesh;
    size_t polygons = mesh->polygons.count, vertices = mesh->vertices.count,
           corners = mesh->corners.count, parts = source->parts.count,
           instances = source->instances.count, others = count_other_things(source);
    taken->asked_tolerance = source->asked_tolerance;
    taken->solids_may_overlap = true;
    bool done =
        level_add_object_within(item, object->materials, object) &&
        (count_other_things(source) == others ||
         FIELD_FAIL(item, "an operand must be a mesh that stands still, and this has "
                          "brushes, a plan, terrain, a light, a sprite, a trigger or motion")) &&
        mesh_append(&taken->mesh, mesh, polygons, vertices, object->in->error) &&
        source_finish(taken, object->in->error);
    for (size_t i = 0; done && i < taken->warnings.all.count; i++) {
        field_warn(item, WARNING_BAD_GEOMETRY, taken->warnings.all.items[i].message);
    }
    mesh->polygons.count = polygons;
    mesh->vertices.count = vertices;
    mesh->corners.count = corners;
    source->parts.count = parts;
    source->instances.count = instances;
    return done;
}

// The result is made apart, so that its warnings can be given their place in the file.
static bool add_result(const level_object *object, const boolean_job *job)
{
    reader *in = object->in;
    clv_source *made = source_create(NULL);
    bool done = (made || FAIL_MEMORY(in->error)) &&
                (source_add_boolean(made, job, in->error) || FIELD_BLAME(&object->form)) &&
                level_allow_expansion(&object->form, (double)made->mesh.corners.count) &&
                mesh_append(&in->source->mesh, &made->mesh, 0, 0, in->error);
    for (size_t i = 0; done && i < made->warnings.all.count; i++) {
        field_warn(&object->form, made->warnings.all.items[i].code,
                   made->warnings.all.items[i].message);
    }
    source_destroy(made);
    return done;
}

static void destroy_operand(void *operand)
{
    source_destroy(operand);
}

bool level_add_boolean(const level_object *object)
{
    const field *list = &object->form;
    size_t count = json_array_size(list->json);
    g_autoptr(GPtrArray) operands = g_ptr_array_new_with_free_func(destroy_operand);
    g_autofree uint32_t *first_materials = g_new0(uint32_t, count + 1);
    bool done = field_is_list(list, 1, "objects") &&
                (object->depth < LIMIT_BOOLEAN_DEPTH ||
                 FAIL(object->in->error, CLV_ERROR_LIMIT,
                      "booleans lie inside one another more than %u deep", LIMIT_BOOLEAN_DEPTH));
    for (size_t i = 0; done && i < count; i++) {
        field item = field_item(list, i);
        g_ptr_array_add(operands, source_create(NULL));
        done = (operands->pdata[i] || FAIL_MEMORY(object->in->error)) &&
               take_operand(object, &item, operands->pdata[i]);
    }
    return done && add_result(object, &(boolean_job){operation_named(list->key),
                                                     (const clv_source *const *)operands->pdata,
                                                     count, first_materials, NULL});
}
