// Coordinate systems: their units, from PROJ's copy of the EPSG database, and the way from one to
// another.
#include "formats/heightmap/georeference.h"
#include "platform/lazy_library.h"

#include <proj.h>

#define PROJ_FUNCTIONS(F)                                                                          \
    F(proj_context_create)                                                                         \
    F(proj_context_destroy)                                                                        \
    F(proj_coordoperation_get_method_info)                                                         \
    F(proj_create_from_database)                                                                   \
    F(proj_create_from_wkt)                                                                        \
    F(proj_crs_get_coordinate_system)                                                              \
    F(proj_crs_get_coordoperation)                                                                 \
    F(proj_crs_get_sub_crs)                                                                        \
    F(proj_cs_get_axis_count)                                                                      \
    F(proj_cs_get_axis_info)                                                                       \
    F(proj_context_set_enable_network)                                                             \
    F(proj_create_crs_to_crs)                                                                      \
    F(proj_normalize_for_visualization)                                                            \
    F(proj_trans)                                                                                  \
    F(proj_destroy)                                                                                \
    F(proj_get_source_crs)                                                                         \
    F(proj_get_type)                                                                               \
    F(proj_log_func)                                                                               \
    F(proj_uom_get_info_from_database)
LAZY_DECLARE(libproj, PROJ_FUNCTIONS);
LAZY_DEFINE(libproj, PROJ_FUNCTIONS)

// These and the commonest systems are known here, which saves loading PROJ and its many libraries.
enum {
    METRE = 9001,
    DEGREE = 9102,
};

static void ignore_message(G_GNUC_UNUSED void *context, G_GNUC_UNUSED int level,
                           G_GNUC_UNUSED const char *message)
{
}

// NULL on an error.
static PJ_CONTEXT *open_context(reader *in)
{
    if (!libproj_load(in->error)) {
        return NULL;
    }
    PJ_CONTEXT *context = libproj.proj_context_create();
    if (context) {
        libproj.proj_log_func(context, NULL, ignore_message);
        libproj.proj_context_set_enable_network(context, false);
    }
    return context || FAIL_MEMORY(in->error) ? context : NULL;
}

static bool is_mercator(PJ_CONTEXT *context, const PJ *projected)
{
    PJ *projection = libproj.proj_crs_get_coordoperation(context, projected);
    const char *method = NULL;
    bool is_one =
        projection &&
        libproj.proj_coordoperation_get_method_info(context, projection, &method, NULL, NULL) &&
        (g_strcmp0(method, "Popular Visualisation Pseudo Mercator") == 0 ||
         g_strcmp0(method, "Mercator (variant A)") == 0);
    libproj.proj_destroy(projection);
    return is_one;
}

static void take_axes(PJ_CONTEXT *context, const PJ *crs, coordinate_system *system)
{
    PJ_TYPE type = libproj.proj_get_type(crs);
    bool is_geographic = type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;
    PJ *axes = libproj.proj_crs_get_coordinate_system(context, crs);
    int count = axes ? libproj.proj_cs_get_axis_count(context, axes) : 0;
    for (int i = 0; i < count; i++) {
        const char *direction = NULL;
        double size = 0; // in metres or radians
        libproj.proj_cs_get_axis_info(context, axes, i, NULL, NULL, &direction, &size, NULL, NULL,
                                      NULL);
        if (type == PJ_TYPE_VERTICAL_CRS || i == 2) {
            system->upward = size;
            system->is_depth = g_strcmp0(direction, "down") == 0;
        } else if (i == 0) {
            system->across = is_geographic ? size / radians(1) : size;
            system->space = is_geographic ? SPACE_GEOGRAPHIC
                            : type == PJ_TYPE_PROJECTED_CRS && is_mercator(context, crs)
                                ? SPACE_MERCATOR
                                : SPACE_PROJECTED;
        }
    }
    libproj.proj_destroy(axes);
}

// Destroys the system, which may be NULL. Returns whether there was one.
// NOLINTNEXTLINE(misc-no-recursion): PROJ limits how deep a system's parts may lie
static bool take_system(PJ_CONTEXT *context, PJ *crs, coordinate_system *system)
{
    if (!crs) {
        return false;
    }
    PJ_TYPE type = libproj.proj_get_type(crs);
    if (type == PJ_TYPE_COMPOUND_CRS) {
        take_system(context, libproj.proj_crs_get_sub_crs(context, crs, 0), system);
        take_system(context, libproj.proj_crs_get_sub_crs(context, crs, 1), system);
    } else if (type == PJ_TYPE_BOUND_CRS) {
        take_system(context, libproj.proj_get_source_crs(context, crs), system);
    } else {
        take_axes(context, crs, system);
    }
    libproj.proj_destroy(crs);
    return true;
}

bool coordinate_system_from_code(reader *in, unsigned epsg_code, coordinate_system *system)
{
    g_autofree char *code = g_strdup_printf("%u", epsg_code);
    g_autofree char *definition = g_strconcat("EPSG:", code, NULL);
    system->epsg_code = epsg_code;
    system->definition = arena_copy_text(&in->source->text, definition);
    if (epsg_code == WORLD_GEODETIC_SYSTEM || epsg_code == WEB_MERCATOR) {
        system->space = epsg_code == WEB_MERCATOR ? SPACE_MERCATOR : SPACE_GEOGRAPHIC;
        system->across = 1;
        return true;
    }
    PJ_CONTEXT *context = open_context(in);
    if (!context) {
        return false;
    }
    PJ *crs =
        libproj.proj_create_from_database(context, "EPSG", code, PJ_CATEGORY_CRS, false, NULL);
    if (!take_system(context, crs, system)) {
        source_warn(in->source, WARNING_ASSUMED,
                    "the coordinate system EPSG:%s is not known, so its unit is not used", code);
        system->definition = NULL;
    }
    libproj.proj_context_destroy(context);
    return true;
}

bool coordinate_system_from_text(reader *in, const char *name, const char *well_known_text,
                                 coordinate_system *system)
{
    PJ_CONTEXT *context = open_context(in);
    if (!context) {
        return false;
    }
    const char *const options[] = {"STRICT=NO", NULL};
    g_autofree char *text = g_strstrip(g_strdup(well_known_text));
    PJ *crs = libproj.proj_create_from_wkt(context, text, options, NULL, NULL);
    if (!take_system(context, crs, system)) {
        source_warn(in->source, WARNING_ASSUMED,
                    "%s: the coordinate system is not well-known text (WKT), so its units are not "
                    "used",
                    name);
    } else {
        system->epsg_code = 0;
        system->definition = arena_copy_text(&in->source->text, text);
    }
    libproj.proj_context_destroy(context);
    return true;
}

bool unit_from_code(reader *in, unsigned epsg_code, double *size)
{
    if (epsg_code == METRE || epsg_code == DEGREE) {
        *size = 1;
        return true;
    }
    PJ_CONTEXT *context = open_context(in);
    if (!context) {
        return false;
    }
    g_autofree char *code = g_strdup_printf("%u", epsg_code);
    double found = 0;
    const char *category = NULL;
    if (libproj.proj_uom_get_info_from_database(context, "EPSG", code, NULL, &found, &category) &&
        found > 0) {
        *size = g_strcmp0(category, "angular") == 0 ? found / radians(1) : found;
    } else {
        source_warn(in->source, WARNING_ASSUMED, "the unit EPSG:%s is not known, and is not used",
                    code);
    }
    libproj.proj_context_destroy(context);
    return true;
}

// Degrees of no stated system are within metres of the usual one.
static const char *definition_of(const coordinate_system *system)
{
    return system->definition                  ? system->definition
           : system->space == SPACE_GEOGRAPHIC ? "EPSG:4326"
                                               : NULL;
}

bool coordinate_mapping_open(reader *in, const coordinate_system *from, const coordinate_system *to,
                             coordinate_mapping *mapping)
{
    const char *source = definition_of(from), *target = definition_of(to);
    *mapping = (coordinate_mapping){0};
    if (!source || !target || strcmp(source, target) == 0) {
        return true;
    }
    mapping->context = open_context(in);
    if (!mapping->context) {
        return false;
    }
    PJ *found = libproj.proj_create_crs_to_crs(mapping->context, source, target, NULL);
    mapping->operation =
        found ? libproj.proj_normalize_for_visualization(mapping->context, found) : NULL;
    libproj.proj_destroy(found);
    if (!mapping->operation) {
        source_warn(
            in->source, WARNING_ASSUMED,
            "PROJ finds no way between two files' coordinate systems: assumed that they are one");
    }
    return true;
}

void coordinate_mapping_close(coordinate_mapping *mapping)
{
    if (mapping->context) {
        libproj.proj_destroy(mapping->operation);
        libproj.proj_context_destroy(mapping->context);
    }
    *mapping = (coordinate_mapping){0};
}

clv_vec3 coordinate_mapping_apply(const coordinate_mapping *mapping, clv_vec3 point, bool backward)
{
    if (!mapping->operation) {
        return point;
    }
    PJ_COORD moved = libproj.proj_trans(mapping->operation, backward ? PJ_INV : PJ_FWD,
                                        (PJ_COORD){.v = {point.x, point.y, 0, HUGE_VAL}});
    return (clv_vec3){moved.v[0], moved.v[1], 0};
}
