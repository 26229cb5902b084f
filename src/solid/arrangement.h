// The arrangement of some closed surfaces: their faces, divided wherever they meet one another or
// themselves. The method is that of Zhou, Grinspun, Zorin and Jacobson's mesh arrangements.
//
// Corners are rounded to a grid once, and all that follows is exact. So every piece has one winding
// number on each side for each operand, and the pieces that bound a result close up.
#ifndef SOLID_ARRANGEMENT_H
#define SOLID_ARRANGEMENT_H

#include "solid/enclosure.h"
#include "solid/sites.h"

#include <cleave/solid.h>

// A face of an operand, or one of its triangles. On the grid it is flat and strictly convex.
typedef struct tile {
    uint32_t first_corner, corner_count;
    uint32_t operand, face;
    uint32_t first_contact; // or NO_INDEX
    uint32_t first_piece;
    uint8_t axis;    // of its normal's largest part
    int8_t facing;   // the sign of that part
    uint8_t facings; // bit 2a if its normal is positive along axis a, and bit 2a + 1 if negative
    clv_plane rough; // in steps of the grid
} tile;

// Those of a tile's first four corners that have a plain star. The rest are numbers that no site
// and no other tile has. So tiles that share one cannot have a contact.
typedef struct tile_key {
    uint32_t sites[4];
} tile_key;

typedef struct tile_corner {
    uint32_t site;
    uint32_t joint; // in the arrangement's positions
    uint32_t twin;  // the one tile across the edge that leaves it, or NO_INDEX
} tile_corner;

// A point or a segment in which another tile meets this one.
typedef struct tile_contact {
    uint32_t ends[2]; // sites, which may be the same
    // The segment lies in the plane of this tile or, if there is a corner, along its edge.
    uint32_t tile, corner;
    uint32_t next; // of the same tile, or NO_INDEX
} tile_contact;

// A convex part of a tile that no other tile passes through.
typedef struct piece {
    uint32_t tile;
    uint32_t first_site, site_count; // in piece_sites; the first three are not in a line
} piece;

// A tile that is to move along its normal by at least this many steps, or against it if negative.
typedef struct nudge {
    uint32_t tile;
    double steps;
} nudge;

typedef struct arrangement {
    const clv_allocator *heap;
    clv_operation operation;
    const enclosure *operands;
    size_t operand_count;
    double tolerance;

    exact_grid grid;
    point_array originals; // the points of each operand in turn
    point_array positions; // the same, once they are nudged
    double largest_nudge;  // in steps
    site_set sites;
    index_array joint_sites; // for each position
    ARRAY(tile) tiles;       // in the order of the operands and their faces
    ARRAY(tile_corner) corners;
    ARRAY(tile_key) keys;
    box_index boxes; // of the tiles, in steps of the grid
    ARRAY(tile_contact) contacts;
    ARRAY(nudge) nudges;
    size_t steps; // of work, for the limit

    ARRAY(piece) pieces; // in the order of their tiles
    index_array piece_sites;
    index_array patches; // disjoint sets of pieces that have the same winding numbers
    int8_t *verdicts;    // for each piece: 1 to keep it, -1 to keep it reversed, or 0
} arrangement;

// A height over a tile's rough plane is wrong by less than this many steps.
#define ROUGH_STEPS 0.01

// In a loop over the faces, the memory for the one this far ahead is fetched early.
enum {
    LOOK_AHEAD = 8
};

// The least and the most steps below which a sliver is closed up. Even the least is well above the
// width at which a face counts as having no area.
#define LEAST_SLIVER_STEPS 16
#define MOST_SLIVER_STEPS 1024

static inline double steps_per_unit(const arrangement *work)
{
    return GRID_REACH / work->grid.half_size;
}

// In the operands' units. It is less than the most only beside an operand that is far larger than
// another, whose fine detail must be spared.
static inline double sliver_width(const arrangement *work)
{
    return clamp(work->tolerance / 100, LEAST_SLIVER_STEPS / steps_per_unit(work),
                 MOST_SLIVER_STEPS / steps_per_unit(work));
}

static inline const tile_corner *tile_corners(const arrangement *work, const tile *of)
{
    return work->corners.items + of->first_corner;
}

static inline site_plane tile_plane(const arrangement *work, const tile *of)
{
    const tile_corner *ring = tile_corners(work, of);
    return site_plane_through(site_point(&work->sites, ring[0].site),
                              site_point(&work->sites, ring[1].site),
                              site_point(&work->sites, ring[2].site));
}

// The plane along the tile's axis through the edge that leaves a corner. It faces out.
static inline site_plane tile_edge_plane(const arrangement *work, const tile *of, size_t corner)
{
    const tile_corner *ring = tile_corners(work, of);
    exact_point from = site_point(&work->sites, ring[corner].site), above = from;
    above.at[of->axis] += of->facing;
    return site_plane_through(
        from, site_point(&work->sites, ring[ring_next(corner, of->corner_count)].site), above);
}

// Counts work. False once the job has passed its limits.
bool arrangement_spend(arrangement *work, size_t steps);

// The stages, in order. Each is false when out of memory or past the limits.

// These three replace what they made before. The last also lists the nudges.
bool arrangement_lay_tiles(arrangement *work);
bool arrangement_find_stars(arrangement *work);
bool arrangement_find_contacts(arrangement *work);

// Notes a nudge if two tiles of different operands are nearly in one plane.
bool arrangement_note_nudge(arrangement *work, uint32_t earlier, uint32_t later);

// Moves the positions. `has_moved` is false if no nudge was needed.
bool arrangement_nudge(arrangement *work, bool *has_moved);

bool arrangement_cut_pieces(arrangement *work);
bool arrangement_judge_pieces(arrangement *work);

// Appends the pieces that are kept. `first_materials` is as in a boolean_job.
bool arrangement_to_mesh(const arrangement *work, const uint32_t *first_materials,
                         polygon_mesh *result, clv_error *error);

#endif
