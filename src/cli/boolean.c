// `cleave boolean`: combines the solids of several files, and exports the result.
#include "solid/boolean.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "formats/common/output_file.h"
#include "platform/memory.h"

enum {
    FIRST_OPERAND = 2 // among the words
};

static void destroy_operand(void *operand)
{
    source_destroy(operand);
}

static bool read_operands(const arguments *given, GPtrArray *operands, clv_error *error)
{
    for (size_t i = FIRST_OPERAND; i < given->words.count; i++) {
        const char *path = given->words.items[i];
        progress_begin("reading");
        clv_source *next = read_source(path, &given->reading, error);
        progress_end();
        if (!next) {
            return false;
        }
        g_ptr_array_add(operands, next);
        for (size_t k = 0; k < next->warnings.all.count; k++) {
            g_autofree char *named =
                g_strdup_printf("warning: %s: %s", path, next->warnings.all.items[k].message);
            print_message(named);
        }
        if (next->up_axis != ((const clv_source *)operands->pdata[0])->up_axis) {
            g_autofree char *news = g_strdup_printf("warning: %s has another up axis than %s, but "
                                                    "their coordinates are taken as they are",
                                                    path, given->words.items[FIRST_OPERAND]);
            print_message(news);
        }
    }
    return true;
}

static double enclosed_volume(const clv_source *solid)
{
    clv_vec3 apex = box_centre(solid->bounds);
    double sum = 0;
    for (size_t i = 0; i < solid->mesh.polygons.count; i++) {
        const polygon *face = &solid->mesh.polygons.items[i];
        clv_vec3 hub = vec3_sub(mesh_corner(&solid->mesh, face, 0)->position, apex);
        for (size_t k = 2; k < face->corner_count; k++) {
            clv_vec3 a = vec3_sub(mesh_corner(&solid->mesh, face, k - 1)->position, apex);
            clv_vec3 b = vec3_sub(mesh_corner(&solid->mesh, face, k)->position, apex);
            sum += vec3_dot(hub, vec3_cross(a, b)) / 6;
        }
    }
    return sum;
}

bool command_boolean(G_GNUC_UNUSED const char *path, const arguments *given, clv_error *error)
{
    memory_prepare_for_stages();
    g_autoptr(GPtrArray) operands = g_ptr_array_new_with_free_func(destroy_operand);
    if (!read_operands(given, operands, error) || !output_check(given->output, error)) {
        return false;
    }
    boolean_job job = {operation_named(given->words.items[1]),
                       (const clv_source *const *)operands->pdata, operands->len, NULL,
                       given->words.items + FIRST_OPERAND};
    progress_begin("combining");
    int64_t start = g_get_monotonic_time();
    document made = {.path = given->output, .source = source_of_boolean(job, error)};
    double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    progress_end();
    g_ptr_array_set_size(operands, 0);
    bool done = made.source && document_need_surfaces(&made, &given->compiling, error);
    print_warnings(&made.level.warnings, 0);
    json_t *result = done ? export_level(&made, given, true, error) : NULL;
    done = result != NULL;
    if (result && given->json) {
        json_object_set_new(result, "empty", json_boolean(made.source->mesh.polygons.count == 0));
        json_object_set_new(result, "volume",
                            json_real(enclosed_volume(made.source) * pow(given->scale, 3)));
        json_object_set_new(result, "seconds", json_real(seconds));
        done = print_result(json_incref(result), true, error);
    }
    json_decref(result);
    document_close(&made);
    return done;
}
