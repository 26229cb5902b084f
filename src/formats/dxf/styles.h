// DXF's layers, and the colour and transparency that an entity has or inherits.
#ifndef FORMATS_DXF_STYLES_H
#define FORMATS_DXF_STYLES_H

#include "formats/common/assembly.h"
#include "formats/dxf/records.h"

// A colour is 0xRRGGBB and an alpha runs to 255, unless it is one of these.
enum {
    DXF_BY_LAYER = -1,
    DXF_BY_BLOCK = -2,
};

typedef struct dxf_style {
    uint32_t layer;
    int32_t color, alpha;
} dxf_style;

typedef struct dxf_layer {
    char *name;
    int32_t color, alpha;
    bool is_off, is_frozen;
} dxf_layer;

typedef struct dxf_styles {
    ARRAY(dxf_layer) layers;
    GHashTable *layer_numbers; // by name in lower case
    ARRAY(dxf_style) all;      // a face's `material` and a component's `style` are indices here
} dxf_styles;

// Reads a LAYER record.
bool dxf_styles_define_layer(dxf_styles *styles, const dxf_record *record, clv_error *error);

// Adds an entity's style. `owner` is that of the mesh of which it is a face, or else NO_INDEX.
bool dxf_styles_add(dxf_styles *styles, const dxf_record *record, uint32_t owner, uint32_t *index,
                    clv_error *error);

// The style with all that it inherits. Its layer is NO_INDEX if the entity is hidden.
dxf_style dxf_styles_resolve(const dxf_styles *styles, uint32_t index, const placed_node *block);

void dxf_styles_free(dxf_styles *styles);

#endif
