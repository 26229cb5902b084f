// The items of an IFC representation: plain solids, and those that are made of others.
#include "formats/ifc/shapes.h"

// NOLINTBEGIN(misc-no-recursion): ifc_enter limits the depth

static const struct {
    const char *types;
    bool (*make)(ifc_model *ifc, step_value item, uint32_t surface, ifc_solid *solid);
} plain_solids[] = {
    {"IfcTriangulatedFaceSet IfcPolygonalFaceSet", ifc_make_face_set},
    {"IfcExtrudedAreaSolid IfcRevolvedAreaSolid IfcSweptDiskSolid IfcBlock "
     "IfcRightCircularCylinder",
     ifc_make_sweep},
    {"IfcFacetedBrep IfcFacetedBrepWithVoids IfcShellBasedSurfaceModel IfcFaceBasedSurfaceModel "
     "IfcConnectedFaceSet IfcOpenShell IfcClosedShell",
     ifc_make_shells},
};

#define BOOLEANS "IfcBooleanResult IfcBooleanClippingResult"
#define HALF_SPACES "IfcHalfSpaceSolid IfcBoxedHalfSpace IfcPolygonalBoundedHalfSpace"

static void add_item(ifc_model *ifc, step_value item, uint32_t surface, solid_array *solids);

// Takes the solid.
static void keep(ifc_model *ifc, bool is_made, ifc_solid *solid, solid_array *solids)
{
    if (!is_made || solid->polygons.count == 0 ||
        !ifc_check_memory(ifc, ARRAY_PUSH(*solids, *solid))) {
        mesh_free(solid);
    }
}

static bool is_difference(step_value item)
{
    return step_is(item, BOOLEANS) && step_is(step_at(item, 0), "Difference");
}

// A chain of differences takes many things from its first operand, and is cut in one go.
static void add_difference(ifc_model *ifc, step_value chain, uint32_t surface, solid_array *solids)
{
    step_value base = chain;
    while (is_difference(base) && ifc_spend(ifc, 1)) {
        uint32_t own = ifc_style_surface(ifc, ifc_links_of(ifc, base).style);
        surface = own > 0 ? own : surface;
        base = step_at(base, 1);
    }
    size_t first = solids->count;
    add_item(ifc, base, surface, solids);
    clv_box bounds = box_empty();
    for (size_t i = first; i < solids->count; i++) {
        bounds = box_union(bounds, ifc_solid_bounds(&solids->items[i]));
    }
    solid_array cutters = {0};
    for (; solids->count > first && is_difference(chain) && ifc_spend(ifc, 1);
         chain = step_at(chain, 1)) {
        ifc_solid half = {0};
        if (step_is(step_at(chain, 2), HALF_SPACES)) {
            keep(ifc, ifc_make_half_space(ifc, step_at(chain, 2), bounds, &half), &half, &cutters);
        } else {
            add_item(ifc, step_at(chain, 2), 0, &cutters);
        }
    }
    ifc_cut_solids(ifc, solids, first, &cutters);
    ifc_free_solids(&cutters);
}

static void add_mapped(ifc_model *ifc, step_value item, uint32_t surface, solid_array *solids)
{
    step_value map = step_at(item, 0);
    transform place = transform_compose(ifc_operator(step_at(item, 1)), ifc_axes(step_at(map, 0)));
    size_t first = solids->count;
    ifc_add_items(ifc, step_at(step_at(map, 1), 3), surface, solids);
    for (size_t i = first; i < solids->count && ifc_spend(ifc, solids->items[i].polygons.count);
         i++) {
        ifc_move_solid(&solids->items[i], place);
    }
}

static void add_plain(ifc_model *ifc, step_value item, uint32_t surface, solid_array *solids)
{
    for (size_t i = 0; i < COUNT_OF(plain_solids); i++) {
        if (step_is(item, plain_solids[i].types)) {
            ifc_solid made = {0};
            keep(ifc, plain_solids[i].make(ifc, item, surface, &made), &made, solids);
            return;
        }
    }
    if (step_is(item, "IfcPolyline IfcIndexedPolyCurve IfcTrimmedCurve IfcCompositeCurve IfcCircle "
                      "IfcGeometricCurveSet IfcCartesianPoint")) {
        left_out_add(&ifc->left_out, "lines, curves and points", 1);
    } else if (!step_is(item, "IfcBoundingBox")) {
        ifc_leave_out(ifc, item);
    }
}

static void add_item(ifc_model *ifc, step_value item, uint32_t surface, solid_array *solids)
{
    if (!ifc_enter(ifc)) {
        return;
    }
    uint32_t own = ifc_style_surface(ifc, ifc_links_of(ifc, item).style);
    surface = own > 0 ? own : surface;
    if (step_is(item, "IfcMappedItem")) {
        add_mapped(ifc, item, surface, solids);
    } else if (step_is(item, "IfcCsgSolid")) {
        add_item(ifc, step_at(item, 0), surface, solids);
    } else if (is_difference(item)) {
        add_difference(ifc, item, surface, solids);
    } else if (!step_is(item, BOOLEANS)) {
        add_plain(ifc, item, surface, solids);
    } else if (step_is(step_at(item, 0), "Union")) {
        add_item(ifc, step_at(item, 1), surface, solids);
        add_item(ifc, step_at(item, 2), surface, solids);
    } else {
        left_out_add(&ifc->left_out, "intersections of solids, which are not supported", 1);
    }
    ifc_leave(ifc);
}

void ifc_add_items(ifc_model *ifc, step_value items, uint32_t surface, solid_array *solids)
{
    for (size_t i = 0; i < step_count(items) && !ifc->has_failed; i++) {
        add_item(ifc, step_at(items, i), surface, solids);
    }
}

// NOLINTEND(misc-no-recursion)

void ifc_cut_solids(ifc_model *ifc, solid_array *solids, size_t first, solid_array *cutters)
{
    for (size_t i = 0; i < cutters->count; i++) {
        ifc_face_outward(&cutters->items[i]);
    }
    for (size_t i = first; cutters->count > 0 && i < solids->count && !ifc->has_failed; i++) {
        ifc_subtract(ifc, &solids->items[i], cutters);
    }
}

void ifc_free_solids(solid_array *solids)
{
    for (size_t i = 0; i < solids->count; i++) {
        mesh_free(&solids->items[i]);
    }
    ARRAY_FREE(*solids);
}
