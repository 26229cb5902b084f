// DXF's entities, as faces and components of the block that holds them.
#ifndef FORMATS_DXF_ENTITIES_H
#define FORMATS_DXF_ENTITIES_H

#include "formats/dxf/styles.h"

typedef struct dxf_reader {
    reader *in;
    dxf_stream stream;
    dxf_styles styles;
    assembly blocks;

    // The entity in hand.
    dxf_record record;
    dxf_record vertex; // one of those that follow a POLYLINE
    uint32_t style;
    point_array points, corners;
    assembly_node *block;
    clv_vec3 base; // the block's point of insertion
} dxf_reader;

// The block with this name, in any letter case.
assembly_node *dxf_block_named(dxf_reader *dxf, word name);

// Reads the record in hand, and any that belong to it.
bool dxf_read_entity(dxf_reader *dxf);

#endif
