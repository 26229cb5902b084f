// An IFC model on its way to a source. Attributes are taken by position, as the schemas of IFC 2x3,
// 4 and 4.3 order them alike.
//
// A failure sticks: once one is set, ifc_spend is false, and all loops and recursions end on it.
#ifndef FORMATS_IFC_MODEL_H
#define FORMATS_IFC_MODEL_H

#include "formats/common/face_material.h"
#include "formats/common/left_out.h"
#include "formats/ifc/step.h"

// What other entities say of one.
typedef struct ifc_links {
    step_value style;    // of an item or a material: an IfcSurfaceStyle
    step_value colors;   // of a face set: an IfcIndexedColourMap
    step_value material; // of a product or a type
    step_value type, whole;
    step_array openings;
    uint32_t surface; // made from a style or a colour, or 0
} ifc_links;

typedef struct ifc_model {
    reader *in;
    GHashTable *links;             // by an entity's items
    ARRAY(face_material) surfaces; // a face's `material` is an index here; 0 is plain grey
    double radians;                // in the file's unit of angles
    double steps_left;
    unsigned depth;
    bool has_failed;
    left_out_list left_out;
} ifc_model;

// Counts work against the limit.
bool ifc_spend(ifc_model *ifc, size_t steps);

// Call this before following a reference that may lead in a circle, and if it is true, call
// ifc_leave afterwards.
bool ifc_enter(ifc_model *ifc);

static inline void ifc_leave(ifc_model *ifc)
{
    ifc->depth--;
}

// These pass on the result of a call: one that has set the error, or one that lacked memory.
bool ifc_check(ifc_model *ifc, bool done);
bool ifc_check_memory(ifc_model *ifc, bool done);

// Notes an entity that is not supported. It is false.
bool ifc_leave_out(ifc_model *ifc, step_value record);

bool ifc_push_point(ifc_model *ifc, point_array *points, clv_vec3 point);

// links.c

// Follows the file's relationships, and finds its unit of angles.
void ifc_find_links(ifc_model *ifc, const step_file *file);

// All is unset for an entity that has none.
ifc_links ifc_links_of(const ifc_model *ifc, step_value record);

// The surface for an IfcSurfaceStyle, or for a list of red, green and blue.
uint32_t ifc_style_surface(ifc_model *ifc, step_value style);
uint32_t ifc_color_surface(ifc_model *ifc, step_value color, double opacity);

// That of the product's first material with a style, or 0.
uint32_t ifc_product_surface(ifc_model *ifc, step_value product);

// placements.c

// From a list of two or three numbers, or a point or direction that holds one.
clv_vec3 ifc_vector(step_value value);

// These give the identity for a value that is unset.
transform ifc_axes(step_value placement);
transform ifc_operator(step_value operation);

// Where a product stands in the world. False if that is given in a way that is not supported.
bool ifc_product_place(ifc_model *ifc, step_value product, transform *place);

#endif
