// IFC's relationships, which point from a style, a material or an opening to what has it, and the
// surfaces that styles give.
#include "formats/ifc/model.h"

// How far a material may lie below what a product is linked to: a usage, a set, a list, a layer.
#define MATERIAL_DEPTH 4

static void free_links(void *links)
{
    ARRAY_FREE(((ifc_links *)links)->openings);
    g_free(links);
}

// Values that have no identity share the key NULL, which is never looked up.
static ifc_links *links_for(ifc_model *ifc, step_value record)
{
    const void *key = step_count(record) > 0 ? record.items : NULL;
    ifc_links *links = g_hash_table_lookup(ifc->links, key);
    if (!links) {
        links = g_new0(ifc_links, 1);
        g_hash_table_insert(ifc->links, (void *)key, links);
    }
    return links;
}

ifc_links ifc_links_of(const ifc_model *ifc, step_value record)
{
    const ifc_links *links =
        step_count(record) > 0 ? g_hash_table_lookup(ifc->links, record.items) : NULL;
    return links ? *links : (ifc_links){0};
}

// The first entity of a type in a list.
static step_value first_of(ifc_model *ifc, step_value list, const char *types)
{
    for (size_t i = 0; i < step_count(list) && ifc_spend(ifc, 1); i++) {
        if (step_is(step_at(list, i), types)) {
            return step_at(list, i);
        }
    }
    return (step_value){0};
}

// Before IFC 4, an assignment stands between a styled item and its styles.
static step_value style_in(ifc_model *ifc, step_value styled_item)
{
    step_value styles = step_at(styled_item, 1);
    step_value style = first_of(ifc, styles, "IfcSurfaceStyle");
    for (size_t i = 0; style.kind == STEP_NONE && i < step_count(styles) && ifc_spend(ifc, 1);
         i++) {
        style = first_of(ifc, step_at(step_at(styles, i), 0), "IfcSurfaceStyle");
    }
    return style;
}

static void set_style(ifc_model *ifc, step_value record, step_value style)
{
    if (style.kind != STEP_NONE) {
        links_for(ifc, record)->style = style;
    }
}

static void link_material_style(ifc_model *ifc, step_value definition)
{
    step_value representations = step_at(definition, 2);
    for (size_t i = 0; i < step_count(representations) && ifc_spend(ifc, 1); i++) {
        step_value items = step_at(step_at(representations, i), 3);
        for (size_t k = 0; k < step_count(items) && ifc_spend(ifc, 1); k++) {
            set_style(ifc, step_at(definition, 3), style_in(ifc, step_at(items, k)));
        }
    }
}

static void link_relationship(ifc_model *ifc, step_value relation)
{
    step_value first = step_at(relation, 4), second = step_at(relation, 5);
    if (step_is(relation, "IfcRelVoidsElement")) {
        ifc_links *links = links_for(ifc, first);
        ifc_check_memory(ifc, ARRAY_PUSH(links->openings, second));
    } else if (step_is(relation, "IfcRelAggregates")) {
        for (size_t i = 0; i < step_count(second) && ifc_spend(ifc, 1); i++) {
            links_for(ifc, step_at(second, i))->whole = first;
        }
    } else if (step_is(relation, "IfcRelAssociatesMaterial IfcRelDefinesByType")) {
        for (size_t i = 0; i < step_count(first) && ifc_spend(ifc, 1); i++) {
            ifc_links *links = links_for(ifc, step_at(first, i));
            *(step_is(relation, "IfcRelDefinesByType") ? &links->type : &links->material) = second;
        }
    }
}

static void find_angle_unit(ifc_model *ifc, step_value project)
{
    step_value units = step_at(step_at(project, 8), 0);
    for (size_t i = 0; i < step_count(units) && ifc_spend(ifc, 1); i++) {
        step_value unit = step_at(units, i);
        if (step_is(unit, "IfcConversionBasedUnit") &&
            step_is(step_at(unit, 1), "PlaneAngleUnit")) {
            ifc->radians = step_number(step_at(unit, 3), 0, 1);
        }
    }
}

void ifc_find_links(ifc_model *ifc, const step_file *file)
{
    ifc->links = g_hash_table_new_full(NULL, NULL, NULL, free_links);
    ifc->radians = 1;
    for (size_t i = 0; i < file->entities.count; i++) {
        step_value record = file->entities.items[i];
        if (g_ascii_strncasecmp(step_word(record).start, "IfcRel", strlen("IfcRel")) == 0) {
            link_relationship(ifc, record);
        } else if (step_is(record, "IfcStyledItem")) {
            set_style(ifc, step_at(record, 0), style_in(ifc, record));
        } else if (step_is(record, "IfcMaterialDefinitionRepresentation")) {
            link_material_style(ifc, record);
        } else if (step_is(record, "IfcIndexedColourMap")) {
            links_for(ifc, step_at(record, 0))->colors = record;
        } else if (step_is(record, "IfcProject")) {
            find_angle_unit(ifc, record);
        }
    }
}

static uint32_t add_surface(ifc_model *ifc, step_value owner, clv_vec3 color, double opacity)
{
    face_material made = face_material_grey(1);
    vec3_to_floats(vec3_min(vec3_max(color, (clv_vec3){0, 0, 0}), (clv_vec3){1, 1, 1}),
                   made.material.color);
    made.material.opacity = opacity > 0 && opacity < 1 ? (float)opacity : 1;
    g_autofree char *name = step_decode(step_at(owner, 0));
    made.material.name = arena_copy_text(&ifc->in->source->text, name);
    if (!ifc_check_memory(ifc, made.material.name && ARRAY_PUSH(ifc->surfaces, made))) {
        return 0;
    }
    return links_for(ifc, owner)->surface = (uint32_t)ifc->surfaces.count - 1;
}

uint32_t ifc_color_surface(ifc_model *ifc, step_value color, double opacity)
{
    uint32_t known = ifc_links_of(ifc, color).surface;
    return known > 0 || step_count(color) == 0
               ? known
               : add_surface(ifc, color, ifc_vector(color), opacity);
}

// After its name.
static clv_vec3 rgb_of(step_value color)
{
    return (clv_vec3){step_number(color, 1, 0), step_number(color, 2, 0), step_number(color, 3, 0)};
}

uint32_t ifc_style_surface(ifc_model *ifc, step_value style)
{
    uint32_t known = ifc_links_of(ifc, style).surface;
    if (known > 0 || style.kind == STEP_NONE) {
        return known;
    }
    if (first_of(ifc, step_at(style, 2), "IfcSurfaceStyleWithTextures").kind != STEP_NONE) {
        source_warn(ifc->in->source, WARNING_UNKNOWN_NAME,
                    "left out the textures of IFCSURFACESTYLEWITHTEXTURES");
    }
    step_value shading =
        first_of(ifc, step_at(style, 2), "IfcSurfaceStyleShading IfcSurfaceStyleRendering");
    if (shading.kind == STEP_NONE) {
        return 0;
    }
    // The diffuse colour is either a colour, or a factor for the surface's.
    clv_vec3 color = step_is(step_at(shading, 2), "IfcColourRgb")
                         ? rgb_of(step_at(shading, 2))
                         : vec3_scale(rgb_of(step_at(shading, 0)), step_number(shading, 2, 1));
    return add_surface(ifc, style, color, 1 - step_number(shading, 1, 0));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MATERIAL_DEPTH
static uint32_t material_surface(ifc_model *ifc, step_value material, unsigned depth)
{
    uint32_t surface = ifc_style_surface(ifc, ifc_links_of(ifc, material).style);
    for (size_t i = 0;
         surface == 0 && depth < MATERIAL_DEPTH && i < step_count(material) && ifc_spend(ifc, 1);
         i++) {
        surface = material_surface(ifc, step_at(material, i), depth + 1);
    }
    return surface;
}

uint32_t ifc_product_surface(ifc_model *ifc, step_value product)
{
    ifc_links links = ifc_links_of(ifc, product);
    return material_surface(
        ifc, links.material.kind ? links.material : ifc_links_of(ifc, links.type).material, 0);
}
