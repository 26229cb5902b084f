// A 3MF file: a ZIP archive of XML parts, each of which defines objects and their properties.
#ifndef FORMATS_3MF_PACKAGE_H
#define FORMATS_3MF_PACKAGE_H

#include "formats/archive/archive.h"
#include "formats/common/assembly.h"
#include "formats/common/face_material.h"

// The material of all faces that have no property, or only colours.
#define PLAIN_SURFACE 0U

typedef struct package_surface {
    face_material made;
    char *texture_key; // of the member that is yet to be loaded for it, or NULL
} package_surface;

typedef struct package {
    reader *in;
    archive *members;
    assembly objects;   // keyed by "PART ID"
    assembly_node *top; // has the build's items
    // A face's `material` is twice its index here, and 1 more if it has vertex colours.
    ARRAY(package_surface) surfaces;
    GPtrArray *parts;     // the keys of those that are read or are still to be
    GHashTable *part_set; // the same
    double millimetres;   // in the root part's unit
} package;

// The key of the member that a part's name means, which may have a URI's escapes. Free it.
char *package_key(const package *file, const char *name);

// A parser reports its own errors in this domain, with a clv_status for their code.
#define PACKAGE_ERROR g_quark_from_static_string("3mf")

// Parses a member that is there as XML, and names it in any error.
bool package_parse(const package *file, const char *key, const GMarkupParser *parser,
                   void *context);

// Reads the objects of a part, and the build if it is the first part to be read.
bool package_read_model(package *file, const char *key);

// An element, as GMarkup gives it.
typedef struct xml_element {
    const char *name; // without its prefix
    const char **attribute_names, **values;
} xml_element;

static inline const char *xml_local_name(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

// The value of the attribute with this name after any prefix, or NULL.
static inline const char *xml_value(const xml_element *element, const char *name)
{
    for (size_t i = 0; element->attribute_names[i]; i++) {
        if (strcmp(xml_local_name(element->attribute_names[i]), name) == 0) {
            return element->values[i];
        }
    }
    return NULL;
}

#endif
