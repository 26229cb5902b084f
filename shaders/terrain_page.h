// The layout of a terrain's page, in 32-bit words, for both C and GLSL.
#ifndef SHADERS_TERRAIN_PAGE_H
#define SHADERS_TERRAIN_PAGE_H

// Floats.
#define PAGE_NODES_ACROSS 0
#define PAGE_TEXELS_ACROSS 1
#define PAGE_TEXELS_DOWN 2
#define PAGE_TILES_A_TEXEL 3
#define PAGE_COLUMN 4 // of its north-west node, on the terrain
#define PAGE_ROW 5
#define PAGE_COLUMNS 6 // of tiles
#define PAGE_ROWS 7
#define PAGE_XS 8        // the position of each column of nodes, in the local frame
#define PAGE_YS 41       // and of each row
#define PAGE_PLACE_XS 74 // the same in texels
#define PAGE_PLACE_YS 107
#define PAGE_ZS 140 // of every node

// Then the texels, row by row. From the lowest bit, each has 16 bits of l, 12 of the texture layer
// of the tile to its south-east, and one each for whether the tile to the west, north, east and
// south of that is the same.
#define PAGE_TEXELS 1229
#define TEXEL_LIGHT_STEPS 16384.0 // to 1 in l, which is stored from -1
#define TEXEL_LAYER_SHIFT 16
#define TEXEL_HOLE 4095
#define TEXEL_JOINS_SHIFT 28

// A resident vertex's index is its node's, plus this for each page before its own.
#define PAGE_VERTICES 2048

#endif
