// IFC's profiles: the flat regions that are swept into solids. Those with parameters are centred on
// their bounding box.
#include "formats/ifc/shapes.h"

// The first parameter follows the profile's type, name and position.
#define FIRST_PARAMETER 3

// Adds a loop of right angles, each given as x, y and the radius to which it is rounded.
static bool add_loop(ifc_model *ifc, const clv_vec3 *corners, size_t count, ifc_region *region)
{
    for (size_t i = 0; i < count; i++) {
        clv_vec3 at = corners[i], ways[2];
        double radius = at.z;
        at.z = 0;
        for (size_t k = 0; k < 2; k++) {
            clv_vec3 other = corners[(i + (k ? 1 : count - 1)) % count];
            other.z = 0;
            ways[k] = vec3_scale(vec3_normalize(vec3_sub(at, other)), radius);
        }
        transform fillet = {
            .x = ways[1], .y = ways[0], .origin = vec3_sub(vec3_sub(at, ways[0]), ways[1])};
        (void)(radius > 0 ? ifc_add_arc(ifc, fillet, 0, PI / 2, &region->points)
                          : ifc_push_point(ifc, &region->points, at));
    }
    return ifc_end_loop(ifc, region);
}

// Adds the loop of which these corners are one half. The other half is their image under the
// factors: a mirror image, or a half turn.
static bool add_halves(ifc_model *ifc, const clv_vec3 *half, size_t count, double x, double y,
                       ifc_region *region)
{
    clv_vec3 corners[12];
    for (size_t i = 0; i < count; i++) {
        corners[i] = half[i];
        corners[x * y < 0 ? 2 * count - 1 - i : count + i] =
            (clv_vec3){x * half[i].x, y * half[i].y, half[i].z};
    }
    return add_loop(ifc, corners, 2 * count, region);
}

static bool add_rectangle(ifc_model *ifc, double x, double y, double radius, ifc_region *region)
{
    return add_halves(ifc, (clv_vec3[]){{x, -y, radius}, {x, y, radius}}, 2, -1, 1, region);
}

static bool add_ellipse(ifc_model *ifc, double x, double y, ifc_region *region)
{
    return ifc_add_arc(ifc, transform_scaling((clv_vec3){x, y, 1}), 0, 2 * PI, &region->points) &&
           ifc_end_loop(ifc, region);
}

bool ifc_make_ring(ifc_model *ifc, double radius, double inner_radius, ifc_region *region)
{
    return add_ellipse(ifc, radius, radius, region) &&
           (!(inner_radius > 0) || add_ellipse(ifc, inner_radius, inner_radius, region));
}

// Steel sections. All but the I give their depth and then their width.
static bool add_section(ifc_model *ifc, int letter, const double *given, ifc_region *region)
{
    double x = given[letter != 'I'] / 2, y = given[letter == 'I'] / 2;
    double web = given[2], flange = given[3], fillet = given[4], edge = given[5];
    switch (letter) {
    case 'I':
        return add_halves(ifc,
                          (clv_vec3[]){{x, -y, 0},
                                       {x, flange - y, edge},
                                       {web / 2, flange - y, fillet},
                                       {web / 2, y - flange, fillet},
                                       {x, y - flange, edge},
                                       {x, y, 0}},
                          6, -1, 1, region);
    case 'T':
        return add_halves(ifc,
                          (clv_vec3[]){{web / 2, -y, given[6]},
                                       {web / 2, y - flange, fillet},
                                       {x, y - flange, edge},
                                       {x, y, 0}},
                          4, -1, 1, region);
    case 'U':
        return add_halves(
            ifc,
            (clv_vec3[]){
                {-x, -y, 0}, {x, -y, 0}, {x, flange - y, edge}, {web - x, flange - y, fillet}},
            4, 1, -1, region);
    case 'C': {
        double lip = given[3] - y, outer = fillet > 0 ? fillet + web : 0;
        return add_halves(ifc,
                          (clv_vec3[]){{-x, -y, outer},
                                       {x, -y, outer},
                                       {x, lip, 0},
                                       {x - web, lip, 0},
                                       {x - web, web - y, fillet},
                                       {web - x, web - y, fillet}},
                          6, 1, -1, region);
    }
    case 'Z':
        return add_halves(ifc,
                          (clv_vec3[]){{-web / 2, -y, 0},
                                       {2 * x - web / 2, -y, 0},
                                       {2 * x - web / 2, flange - y, edge},
                                       {web / 2, flange - y, fillet}},
                          4, -1, -1, region);
    default: // an L has one thickness, so its radii come one sooner
        x = x > 0 ? x : y;
        return add_loop(ifc,
                        (clv_vec3[]){{-x, -y, 0},
                                     {x, -y, 0},
                                     {x, web - y, given[4]},
                                     {web - x, web - y, given[3]},
                                     {web - x, y, given[4]},
                                     {-x, y, 0}},
                        6, region);
    }
}

static bool add_parameterised(ifc_model *ifc, step_value profile, ifc_region *region)
{
    double given[9];
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        given[i] = step_number(profile, FIRST_PARAMETER + i, 0);
    }
    double x = given[0] / 2, y = given[1] / 2;
    if (step_is(profile, "IfcRectangleProfileDef IfcRoundedRectangleProfileDef")) {
        return add_rectangle(ifc, x, y, given[2], region);
    }
    if (step_is(profile, "IfcRectangleHollowProfileDef")) {
        return add_rectangle(ifc, x, y, given[4], region) &&
               add_rectangle(ifc, x - given[2], y - given[2], given[3], region);
    }
    if (step_is(profile, "IfcCircleProfileDef IfcCircleHollowProfileDef")) {
        return ifc_make_ring(ifc, given[0], given[1] > 0 ? given[0] - given[1] : 0, region);
    }
    if (step_is(profile, "IfcEllipseProfileDef")) {
        return add_ellipse(ifc, given[0], given[1], region);
    }
    if (step_is(profile, "IfcTrapeziumProfileDef")) {
        double top = given[2] / 2, left = given[3] - x;
        clv_vec3 corners[] = {
            {-x, -top, 0}, {x, -top, 0}, {left + given[1], top, 0}, {left, top, 0}};
        return add_loop(ifc, corners, 4, region);
    }
    int section = word_index(step_word(profile),
                             "IfcIShapeProfileDef IfcTShapeProfileDef IfcUShapeProfileDef "
                             "IfcLShapeProfileDef IfcCShapeProfileDef IfcZShapeProfileDef");
    if (section < 0) {
        return ifc_leave_out(ifc, profile);
    }
    static const size_t slopes[] = {6, 8, 6, 5};
    if (section < (int)COUNT_OF(slopes) && given[slopes[section]] != 0) {
        left_out_add(&ifc->left_out, "the slopes of the flanges of steel sections", 1);
    }
    return add_section(ifc, "ITULCZ"[section], given, region);
}

static bool add_arbitrary(ifc_model *ifc, step_value profile, ifc_region *region)
{
    step_value holes = step_at(profile, 3);
    region->is_open = step_is(profile, "IfcArbitraryOpenProfileDef");
    bool done =
        ifc_add_curve(ifc, step_at(profile, 2), &region->points) && ifc_end_loop(ifc, region);
    for (size_t i = 0; done && i < step_count(holes); i++) {
        done = ifc_add_curve(ifc, step_at(holes, i), &region->points) && ifc_end_loop(ifc, region);
    }
    return done;
}

// NOLINTNEXTLINE(misc-no-recursion): ifc_enter limits the depth
bool ifc_make_profile(ifc_model *ifc, step_value profile, ifc_region *region)
{
    if (step_is(profile, "IfcArbitraryClosedProfileDef IfcArbitraryProfileDefWithVoids "
                         "IfcArbitraryOpenProfileDef")) {
        return add_arbitrary(ifc, profile, region);
    }
    if (!ifc_enter(ifc)) {
        return false;
    }
    bool is_mirrored = step_is(profile, "IfcMirroredProfileDef");
    bool is_derived = is_mirrored || step_is(profile, "IfcDerivedProfileDef");
    transform place = is_mirrored  ? transform_scaling((clv_vec3){-1, 1, 1})
                      : is_derived ? ifc_operator(step_at(profile, 3))
                                   : ifc_axes(step_at(profile, 2));
    bool done = is_derived ? ifc_make_profile(ifc, step_at(profile, 2), region)
                           : add_parameterised(ifc, profile, region);
    for (size_t i = 0; i < region->points.count; i++) {
        region->points.items[i] = transform_point(&place, region->points.items[i]);
    }
    ifc_leave(ifc);
    return done;
}
