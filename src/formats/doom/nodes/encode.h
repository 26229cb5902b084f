// The bytes of the lumps that are built.
#ifndef FORMATS_DOOM_NODES_ENCODE_H
#define FORMATS_DOOM_NODES_ENCODE_H

#include "formats/common/bytes.h"
#include "formats/doom/nodes/seg_list.h"

// Each of these gives a new array.
typedef struct short_lumps {
    GByteArray *vertices, *segs, *subsectors, *nodes;
} short_lumps;

// The first `count` vertices, in whole units.
GByteArray *encode_vertices(const seg_list *list, size_t count);

// Original Doom's lumps, and those of glBSP's version 2. Every index must fit its 16 bits.
short_lumps encode_vanilla(const seg_list *list);
short_lumps encode_gl_lumps(const seg_list *list);

// ZDoom's XNOD or, for closed loops, the first of XGLN, XGL2 and XGL3 that can hold the map.
GByteArray *encode_extended(const seg_list *list, bool is_gl);

// Turns one of those into ZNOD, ZGLN, ZGL2 or ZGL3.
bool compress_extended(GByteArray *nodes, clv_error *error);

// NULL if the offsets would pass 16 bits. `last_offset` gets the greatest.
GByteArray *encode_blockmap(const map_outline *map, size_t *last_offset);

#endif
