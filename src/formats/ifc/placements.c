// IFC's points, directions and coordinate systems.
#include "formats/ifc/model.h"

clv_vec3 ifc_vector(step_value value)
{
    value = value.kind == STEP_ENTITY ? step_at(value, 0) : value;
    return (clv_vec3){step_number(value, 0, 0), step_number(value, 1, 0), step_number(value, 2, 0)};
}

// Z is as given, and X is the given one made square to it.
static transform axes_from(step_value origin, step_value z_axis, step_value x_axis)
{
    clv_vec3 z = vec3_normalize(ifc_vector(z_axis)), y = {0, 0, 0};
    z = vec3_is_zero(z) ? vec3_axis(2) : z;
    clv_vec3 choices[] = {ifc_vector(x_axis), vec3_axis(0), vec3_axis(1)};
    for (size_t i = 0; i < COUNT_OF(choices) && vec3_is_zero(y); i++) {
        y = vec3_normalize(vec3_cross(z, choices[i]));
    }
    return (transform){vec3_cross(y, z), y, z, ifc_vector(origin)};
}

transform ifc_axes(step_value placement)
{
    return step_is(placement, "IfcAxis2Placement2D")
               ? axes_from(step_at(placement, 0), (step_value){0}, step_at(placement, 1))
               : axes_from(step_at(placement, 0), step_at(placement, 1), step_at(placement, 2));
}

// An IfcCartesianTransformationOperator, whose second axis says only whether it mirrors.
transform ifc_operator(step_value operation)
{
    bool is_flat = step_is(operation, "IfcCartesianTransformationOperator2D "
                                      "IfcCartesianTransformationOperator2DnonUniform");
    transform axes =
        axes_from(step_at(operation, 2), is_flat ? (step_value){0} : step_at(operation, 4),
                  step_at(operation, 0));
    double scale = step_number(operation, 3, 1);
    double sense = vec3_dot(axes.y, ifc_vector(step_at(operation, 1))) < 0 ? -1 : 1;
    clv_vec3 scales = {scale, sense * step_number(operation, is_flat ? 4 : 5, scale),
                       step_number(operation, 6, scale)};
    return transform_compose(axes, transform_scaling(scales));
}

bool ifc_product_place(ifc_model *ifc, step_value product, transform *place)
{
    *place = transform_identity();
    unsigned depth = ifc->depth;
    step_value placement = step_at(product, 5);
    for (; placement.kind != STEP_NONE && ifc_enter(ifc); placement = step_at(placement, 0)) {
        // A place along an alignment may be given in plain coordinates too.
        step_value axes = step_is(placement, "IfcLocalPlacement")    ? step_at(placement, 1)
                          : step_is(placement, "IfcLinearPlacement") ? step_at(placement, 2)
                                                                     : (step_value){0};
        if (axes.kind == STEP_NONE) {
            ifc_leave_out(ifc, placement);
            break;
        }
        *place = transform_compose(ifc_axes(axes), *place);
    }
    ifc->depth = depth;
    return placement.kind == STEP_NONE;
}
