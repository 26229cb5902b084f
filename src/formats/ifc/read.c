// IFC: each product's body, less its openings, becomes a part.
#include "base/input_limits.h"
#include "formats/archive/archive.h"
#include "formats/common/files.h"
#include "formats/ifc/shapes.h"

#define PLAIN_GREY 0.6F

#define UNSEEN_PRODUCTS                                                                            \
    "IfcOpeningElement IfcOpeningStandardCase IfcVoidingFeature IfcSpace IfcSpatialZone "          \
    "IfcExternalSpatialElement IfcVirtualElement IfcAnnotation IfcGrid"

static int rank_of(step_value representation)
{
    step_value purpose = step_at(representation, 1);
    if (!step_is(representation, "IfcShapeRepresentation") ||
        step_is(purpose, "Axis Box FootPrint Annotation Profile Clearance CoG Lighting Reference "
                         "Plan")) {
        return 0;
    }
    return step_is(purpose, "Body") ? 3 : step_is(purpose, "Body-FallBack Facetation") ? 2 : 1;
}

// Adds the solids of the best of a product's representations that gives any.
static void add_body(ifc_model *ifc, step_value product, solid_array *solids)
{
    step_value choices = step_at(step_at(product, 6), 2);
    uint32_t surface = ifc_product_surface(ifc, product);
    size_t first = solids->count;
    bool has_body = false;
    for (int rank = 3; rank > 0; rank--) {
        for (size_t i = 0; solids->count == first && i < step_count(choices) && ifc_spend(ifc, 1);
             i++) {
            if (rank_of(step_at(choices, i)) == rank) {
                has_body = true;
                ifc_add_items(ifc, step_at(step_at(choices, i), 3), surface, solids);
            }
        }
    }
    if (!has_body && !step_is(product, UNSEEN_PRODUCTS)) {
        left_out_add(&ifc->left_out, "products that have no body, such as axes", 1);
    }
}

// Those of the product and of the wholes that it is part of, in the product's own coordinates.
static void add_openings(ifc_model *ifc, step_value product, transform place, solid_array *cutters)
{
    transform back = transform_inverse(&place);
    unsigned depth = ifc->depth;
    for (; product.kind != STEP_NONE && ifc_enter(ifc);
         product = ifc_links_of(ifc, product).whole) {
        step_array openings = ifc_links_of(ifc, product).openings;
        for (size_t i = 0; i < openings.count && ifc_spend(ifc, 1); i++) {
            transform own;
            size_t first = cutters->count;
            if (ifc_product_place(ifc, openings.items[i], &own)) {
                add_body(ifc, openings.items[i], cutters);
            }
            for (size_t k = first; k < cutters->count; k++) {
                ifc_move_solid(&cutters->items[k], transform_compose(back, own));
            }
        }
    }
    ifc->depth = depth;
}

static void add_part(ifc_model *ifc, step_value product, solid_array *solids, transform place)
{
    reader *in = ifc->in;
    polygon_mesh *mesh = &in->source->mesh;
    geometry_range mark = source_mark(in->source);
    for (size_t i = 0; i < solids->count && !ifc->has_failed; i++) {
        ifc_move_solid(&solids->items[i], place);
        ifc_check(ifc, mesh_append(mesh, &solids->items[i], 0, 0, in->error));
    }
    for (size_t i = mark.first_polygon; i < mesh->polygons.count && !ifc->has_failed; i++) {
        polygon *face = &mesh->polygons.items[i];
        ifc_check(ifc, face_material_apply(in, &ifc->surfaces.items[face->material], false, face));
    }
    g_autofree char *own_name = step_decode(step_at(product, 2));
    word type = step_word(product), id = step_word(step_at(product, 0));
    g_autofree char *name = g_strdup_printf("%.*s_%.200s_%.*s", WORD_ARGUMENTS(type),
                                            *own_name ? own_name : "Unnamed", WORD_ARGUMENTS(id));
    named_part part = {name, 0, NO_INDEX, source_range_since(in->source, mark)};
    if (!ifc->has_failed && part.range.polygon_count > 0) {
        ifc_check(ifc, source_add_part(in->source, part, in->error));
    }
}

static void add_product(ifc_model *ifc, step_value product)
{
    solid_array solids = {0}, cutters = {0};
    transform place;
    add_body(ifc, product, &solids);
    if (solids.count > 0 && ifc_product_place(ifc, product, &place)) {
        add_openings(ifc, product, place, &cutters);
        ifc_cut_solids(ifc, &solids, 0, &cutters);
        add_part(ifc, product, &solids, place);
    }
    ifc_free_solids(&solids);
    ifc_free_solids(&cutters);
}

static bool add_products(reader *in, const step_file *file, size_t bytes)
{
    ifc_model ifc = {.in = in,
                     .steps_left = LIMIT_IFC_STEPS + LIMIT_IFC_STEPS_PER_BYTE * (double)bytes};
    ifc_check_memory(&ifc, ARRAY_PUSH(ifc.surfaces, face_material_grey(PLAIN_GREY)));
    ifc_find_links(&ifc, file);
    for (size_t i = 0; i < file->entities.count && !ifc.has_failed; i++) {
        step_value record = file->entities.items[i];
        if (step_is(step_at(record, 6), "IfcProductDefinitionShape IfcProductRepresentation") &&
            !step_is(record, UNSEEN_PRODUCTS)) {
            add_product(&ifc, record);
        }
    }
    left_out_warn(&ifc.left_out, in->source);
    left_out_free(&ifc.left_out);
    g_hash_table_unref(ifc.links);
    ARRAY_FREE(ifc.surfaces);
    return !ifc.has_failed;
}

static GBytes *unzipped_text(reader *in)
{
    g_autoptr(archive) members = archive_open(in->path, in->error);
    g_autoptr(GList) keys =
        members ? g_list_sort(archive_keys(members), (GCompareFunc)g_strcmp0) : NULL;
    const char *chosen = NULL;
    for (const GList *key = keys; key; key = key->next) {
        if (!file_has_extension(key->data, ".ifc") || g_str_has_prefix(key->data, "__macosx/")) {
            continue;
        }
        if (chosen) {
            source_warn(in->source, WARNING_BAD_GEOMETRY, "left out a further model, %.100s",
                        (const char *)key->data);
        }
        chosen = chosen ? chosen : key->data;
    }
    if (members && !chosen) {
        error_set(in->error, CLV_ERROR_FORMAT, "the archive holds no .ifc file");
    }
    g_autoptr(GBytes) bytes = chosen ? archive_read(members, chosen, in->error) : NULL;
    return bytes_as_text(bytes, in->error);
}

bool read_ifc(reader *in)
{
    bool is_zipped = file_has_extension(in->path, ".ifczip");
    g_autoptr(GBytes) text = is_zipped ? unzipped_text(in) : reader_text(in);
    step_file file = {0};
    bool done =
        text && step_parse(in, text, &file) && add_products(in, &file, g_bytes_get_size(text));
    step_free(&file);
    return done;
}
