// Meshes that place other meshes, as DXF's blocks, 3MF's objects and IFC's mapped items do.
//
// A few bytes may place a mesh billions of times, so an assembly is measured before it is copied
// into the source.
#ifndef FORMATS_COMMON_ASSEMBLY_H
#define FORMATS_COMMON_ASSEMBLY_H

#include "formats/common/left_out.h"

typedef struct component {
    struct assembly_node *node;
    transform place;
    uint32_t repeats[2]; // the further columns and rows of a grid of copies
    clv_vec3 steps[2];
    uint32_t style; // for the format's own use
} component;

typedef struct assembly_node {
    char *name;
    bool is_defined;   // and not only named by a component
    polygon_mesh mesh; // its faces' materials mean what the format wants
    ARRAY(component) components;
    left_out_list left_out;

    double size;    // with all that it places; 0 until it is measured
    unsigned depth; // of the components inside one another
    bool is_being_measured;
    size_t times_placed;
} assembly_node;

typedef struct assembly {
    GHashTable *nodes; // by key
} assembly;

// One copy of a node's own mesh.
typedef struct placed_node {
    const component *via;
    const struct placed_node *outer; // NULL at the top
    transform place;
    geometry_range range; // in the source
} placed_node;

// Returns the node with this key. A new one is empty, and has the key for its name.
assembly_node *assembly_node_for(assembly *whole, const char *key);
void assembly_free(assembly *whole);

// Notes something that the node has and Cleave does not read, such as "HATCH entities".
void assembly_leave_out(assembly_node *node, const char *format, ...) PRINTF_LIKE(2);

// Refuses a node that places itself, or that passes the limit on depth or on corners.
bool assembly_check(assembly_node *node, clv_error *error);

// Copies the meshes of a node that has been checked into the source. `finish` gives each copy its
// materials.
typedef bool (*assembly_finisher)(void *context, const placed_node *copy);
bool assembly_place(reader *in, const component *top, assembly_finisher finish, void *context);

// Gives one warning for each kind of thing that the placed nodes have left out.
void assembly_warn(const assembly *whole, clv_source *source);

#endif
