// What the steps from a map to its floor plan share. The plan's linedefs and sectors keep the map's
// numbers.
#ifndef FORMATS_DOOM_PLAN_BUILDER_H
#define FORMATS_DOOM_PLAN_BUILDER_H

#include "formats/doom/line_effects.h"
#include "formats/doom/materials.h"
#include "formats/doom/tags.h"

// A linedef that has an effect, and the sector in front of it, which may be NO_INDEX.
typedef struct control_line {
    line_effect effect;
    uint32_t line, sector;
} control_line;

typedef struct plan_builder {
    doom_map *map;
    material_set *materials;
    floor_plan *plan;
    clv_source *source;
    clv_error *error;
    GArray *sector_tags, *line_tags;
    ARRAY(control_line) controls;
    double *travels; // of each sector's floor and ceiling
} plan_builder;

// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name that is declared
#define FOR_EACH_CONTROL(work, at)                                                                 \
    for (const control_line *at = (work)->controls.items;                                          \
         (work)->controls.count > 0 && (at) < (work)->controls.items + (work)->controls.count;     \
         (at)++)
// NOLINTEND(bugprone-macro-parentheses)

// These write into the map what its specials, its things and its MAPINFO do to its textures and
// colours. They need only the plan's linedefs.
void apply_scrollers(plan_builder *work);
void apply_skies_and_translucency(plan_builder *work);
void apply_colors(plan_builder *work);

// These fill in the plan, in this order.
bool paint_sectors(plan_builder *work);
bool add_atmospheres(plan_builder *work);
bool slope_sectors(plan_builder *work);
void transfer_lights(plan_builder *work);
bool add_3d_floors(plan_builder *work);
void add_deep_water(plan_builder *work);
bool paint_sidedefs(plan_builder *work);

// The request gives the use and the blending, and the flat gives the rest.
bool paint_flat(plan_builder *work, const map_flat *flat, material_request request,
                plan_flat *made);

// How a texture lies on a wall.
typedef struct wall_placing {
    double offset[2], scale[2], scroll[2];
    double top; // the height of the texture's top edge before the offset, or of its bottom edge
    bool is_pegged_at_bottom;
} wall_placing;

// That of one part of a sidedef, with no height yet.
wall_placing placing_of(const doom_map *map, const map_linedef *line, int side, int part);

// Gives the material NO_INDEX for a texture that stands for none.
bool paint_wall(plan_builder *work, material_request request, const wall_placing *placing,
                plan_texture *made);

#endif
