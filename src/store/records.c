// The format's records, field by field: offset and size in the file, member, and rule.
//
// A struct that changes fails an assertion here or, if a new member only fills padding,
// tests/compiled/format_test.c. Either store the member in spare bytes or in a section of its own,
// or list it as APART.
#include "store/records.h"

#include "base/input_limits.h"

// clang-format off

// Expands to zero if the condition holds, and stops the build if it does not.
#define PINNED(condition)                                                                          \
    (0 * sizeof(struct { int unused; _Static_assert(condition, "a .clv stores this struct"); }))
#define PINNED_IF_64_BITS(condition) PINNED(sizeof(void *) != 8 || (condition))

#define SIZE_OF(member) sizeof(((RECORD *)0)->member)
#define MEMBER(member) .name = #member, .member_at = offsetof(RECORD, member), \
                       .member_size = SIZE_OF(member)

// COPIED is a member that is decoded into its struct. MAPPED is one that must have the same offset
// in memory, so that the record can be used in place. NARROWED is a pointer or a size_t, stored in
// 32 bits. APART is not stored in this record.
#define COPIED(offset, bytes, member, ...)                                                         \
    {MEMBER(member), .at = (offset), .size = (bytes) + PINNED(SIZE_OF(member) == (bytes)), __VA_ARGS__}
#define MAPPED(offset, bytes, member, ...)                                                         \
    COPIED((offset) + PINNED_IF_64_BITS(offsetof(RECORD, member) == (offset)), bytes, member, __VA_ARGS__)
#define NARROWED(offset, member, ...) {MEMBER(member), .at = (offset), .size = 4, __VA_ARGS__}
#define APART(member) {MEMBER(member), .rule = VALUE_APART}

// Bytes that have the same layout in the file and in memory, but are not a single member.
#define PLAIN(what, offset, bytes, ...)                                                            \
    {what, .at = (offset), .size = (bytes), .member_at = (offset), .member_size = (bytes), __VA_ARGS__}

// Two members that follow one another.
#define RANGE(offset, first, count, of, fewest)                                                    \
    {#first, .at = (offset), .size = 8, .member_at = offsetof(RECORD, first),                      \
     .member_size = 8 + PINNED(offsetof(RECORD, count) == offsetof(RECORD, first) + 4 &&           \
                               SIZE_OF(count) == 4),                                               \
     .rule = VALUE_RANGE, .target = SECTION_##of, .least = (fewest)}

#define ANY .rule = VALUE_ANY
#define REALS .rule = VALUE_REALS
#define MEASURE .rule = VALUE_MEASURE
#define FLOATS .rule = VALUE_FLOATS
#define BOX .rule = VALUE_BOX
#define BETWEEN(low, high) .rule = VALUE_BETWEEN, .least = (low), .most = (high)
#define FLAG BETWEEN(0, 1)
#define CHOICE(last, number) BETWEEN(0, (number) + PINNED((last) == (number)))
#define INDEX(of) .rule = VALUE_INDEX, .target = SECTION_##of, .most = 1
#define OPTIONAL(of) .rule = VALUE_OPTIONAL, .target = SECTION_##of, .most = 1
#define SIDE_OF(kind, of) .rule = VALUE_##kind, .target = SECTION_##of, .most = 2
#define POINTER(of) .rule = VALUE_POINTER, .target = SECTION_##of
#define TEXT POINTER(TEXT), .least = 1

#define SLIDE(offset, member) COPIED(offset, 32, member, REALS)
#define INDICES(name, ...) static const record_field name[] = {PLAIN("index", 0, 4, __VA_ARGS__)}

static const record_field byte_fields[] = {PLAIN("byte", 0, 1, ANY)};
static const record_field tile_fields[] = {PLAIN("tile", 0, 2, ANY)};
static const record_field word_fields[] = {PLAIN("value", 0, 4, ANY)};
static const record_field bit_fields[] = {PLAIN("bits", 0, 8, ANY)};
static const record_field flat_point_fields[] = {PLAIN("point", 0, 16, REALS)};
static const record_field point_fields[] = {PLAIN("point", 0, 24, REALS)};
static const record_field plane_fields[] = {PLAIN("plane", 0, 32, REALS)};
static const record_field box_fields[] = {PLAIN("box", 0, 48, BOX)};
static const record_field compact_box_fields[] = {PLAIN("box", 0, 24, ANY)};
static const record_field name_fields[] = {{"name", .size = 4, .member_size = sizeof(char *), TEXT}};
INDICES(vertex_indices, INDEX(VERTICES));
INDICES(polygon_indices, INDEX(POLYGONS));
INDICES(image_indices, INDEX(IMAGES));
INDICES(link_indices, INDEX(SIDE_LINKS));
INDICES(portal_indices, INDEX(PORTALS));
INDICES(side_indices, SIDE_OF(INDEX, CELL_NODES));

// The world.

#define RECORD chunk_summary
static const record_field summary_fields[] = {
    COPIED(0, 48, bounds, BOX),
    COPIED(48, 48, reach, BOX),
    COPIED(96, 8, tolerance, MEASURE),
    COPIED(104, 4, polygon_count, ANY),
    COPIED(108, 4, cell_count, ANY),
    COPIED(112, 4, up_axis, BETWEEN(1, 2)),
    COPIED(116, 1, has_terrain, FLAG),
    COPIED(117, 1, is_animated, FLAG),
};
#undef RECORD

#define RECORD placement
static const record_field placement_fields[] = {
    COPIED(0, 96, place, REALS),
    COPIED(96, 4, chunk, INDEX(CHUNKS)),
};
#undef RECORD

// The scene.

#define RECORD stored_source
static const record_field scene_fields[] = {
    COPIED(0, 48, source.bounds, BOX),
    COPIED(48, 8, source.tolerance, MEASURE),
    COPIED(56, 8, source.area, MEASURE),
    COPIED(64, 24, source.start.eye, REALS),
    COPIED(88, 24, source.start.target, REALS),
    COPIED(112, 8, source.start.fov, MEASURE),
    NARROWED(120, source.format, TEXT),
    NARROWED(124, source.map_name, POINTER(TEXT)),
    COPIED(128, 4, source.up_axis, BETWEEN(1, 2)),
    COPIED(132, 1, source.start.given, FLAG),
    COPIED(133, 1, is_mended, FLAG),
    COPIED(134, 1, source.solids_may_overlap, FLAG),
    COPIED(135, 1, source.brushwork.is_compiled, FLAG),
    COPIED(136, 64, source.machinery.body, REALS),
    COPIED(200, 8, source.start.pixel_aspect, MEASURE),
    APART(source.heap), APART(source.plans), APART(source.terrains), APART(source.text),
    APART(source.faces), APART(source.image_pixels), APART(source.warnings.text),
    APART(source.lighting), APART(source.rules), APART(source.asked_tolerance), APART(source.stage),
};
#undef RECORD

#define RECORD vertex
static const record_field vertex_fields[] = {
    MAPPED(0, 24, position, .rule = VALUE_POSITION),
    MAPPED(24, 12, normal, ANY),
    MAPPED(36, 8, uv, ANY),
    MAPPED(44, 8, lightmap_uv, ANY),
    MAPPED(52, 4, color, ANY),
};
#undef RECORD

#define RECORD polygon
static const record_field polygon_fields[] = {
    RANGE(0, first_corner, corner_count, CORNERS, 3),
    MAPPED(8, 4, material, INDEX(MATERIALS)),
    MAPPED(12, 4, line, ANY),
    MAPPED(16, 1, collision.thin, FLAG),
    MAPPED(17, 1, collision.passable, FLAG),
};
#undef RECORD

#define RECORD clv_material
static const record_field material_fields[] = {
    NARROWED(0, name, TEXT),
    COPIED(4, 12, color, ANY),
    COPIED(16, 4, opacity, ANY),
    COPIED(20, 4, cutoff, ANY),
    COPIED(24, 4, test, CHOICE(CLV_ALPHA_EQUAL, 2)),
    COPIED(28, 4, texture, OPTIONAL(IMAGES)),
    COPIED(32, 4, wrap[0], CHOICE(CLV_WRAP_MIRROR, 2)),
    COPIED(36, 4, wrap[1], CHOICE(CLV_WRAP_MIRROR, 2)),
    COPIED(40, 4, blend, CHOICE(CLV_BLEND_MULTIPLY, 4)),
    COPIED(44, 4, lightmap, OPTIONAL(IMAGES)),
    COPIED(48, 4, lightmap_gain, ANY),
    COPIED(52, 4, glow, OPTIONAL(IMAGES)),
    COPIED(56, 4, reflection, OPTIONAL(IMAGES)),
    COPIED(60, 4, reflectivity, ANY),
    COPIED(64, 4, sky_shape, CHOICE(CLV_SKY_BOX, 2)),
    COPIED(68, 4, sky_repeats, ANY),
    COPIED(72, 8, scroll, ANY),
    RANGE(80, first_frame, frame_count, FRAMES, 0),
    COPIED(88, 4, frame_seconds, FLOATS),
    COPIED(92, 4, last_cutoff, ANY),
    COPIED(96, 4, cutoff_seconds, ANY),
    COPIED(100, 4, dissolved, OPTIONAL(IMAGES)),
    COPIED(104, 1, two_sided, FLAG),
    COPIED(105, 1, front_only, FLAG),
    COPIED(106, 1, unlit, FLAG),
    COPIED(107, 1, overbright, FLAG),
    COPIED(108, 1, sky, FLAG),
    COPIED(111, 1, nearest, FLAG),
    COPIED(112, 1, overhead, FLAG),
    COPIED(113, 1, sector_light, FLAG),
    COPIED(114, 1, sphere_mapped, FLAG),
    COPIED(116, 4, sky_rows, ANY),
    COPIED(120, 8, uv_offset, ANY),
    COPIED(128, 4, lightmap_back, ANY),
    RANGE(136, first_stage, stage_count, STAGES, 0),
    COPIED(144, 4, headroom, FLOATS),
    COPIED(148, 4, ripple, FLOATS),
    COPIED(152, 20, sway, ANY),
    COPIED(172, 12, sway_direction, FLOATS),
    COPIED(184, 4, sway_spread, FLOATS),
    COPIED(188, 4, sway_per_u, FLOATS),
    COPIED(192, 4, metallic, FLOATS),
    COPIED(196, 4, roughness, FLOATS),
    COPIED(200, 12, specular, FLOATS),
    COPIED(212, 4, transmission, FLOATS),
    COPIED(216, 4, glass_opacity, FLOATS),
    COPIED(220, 1, physical, FLAG),
    COPIED(221, 1, is_clear, FLAG),
    APART(size), APART(unused),
};
#undef RECORD

#define RECORD clv_stage
static const record_field stage_fields[] = {
    MAPPED(0, 4, role, CHOICE(CLV_STAGE_SPECULAR_GLOSSINESS, 6)),
    MAPPED(4, 4, source, CHOICE(CLV_FACTOR_ONE_MINUS_DST_COLOR, 7)),
    MAPPED(8, 4, destination, CHOICE(CLV_FACTOR_ONE_MINUS_DST_COLOR, 7)),
    MAPPED(12, 4, texture, OPTIONAL(IMAGES)),
    RANGE(16, first_frame, frame_count, FRAMES, 0),
    MAPPED(24, 4, frame_seconds, FLOATS),
    MAPPED(28, 4, wrap[0], CHOICE(CLV_WRAP_MIRROR, 2)),
    MAPPED(32, 4, wrap[1], CHOICE(CLV_WRAP_MIRROR, 2)),
    MAPPED(36, 12, color, FLOATS),
    MAPPED(48, 4, opacity, FLOATS),
    MAPPED(52, 20, color_wave, ANY),
    MAPPED(72, 20, opacity_wave, ANY),
    MAPPED(92, 4, color_tint, CHOICE(CLV_TINT_SPECULAR, 4)),
    MAPPED(96, 4, opacity_tint, CHOICE(CLV_TINT_SPECULAR, 4)),
    MAPPED(100, 4, cutoff, FLOATS),
    MAPPED(104, 4, test, CHOICE(CLV_ALPHA_EQUAL, 2)),
    MAPPED(108, 4, coordinates, CHOICE(CLV_COORDINATES_CLOUDS, 5)),
    MAPPED(112, 24, axes, FLOATS),
    MAPPED(136, 4, cloud_height, FLOATS),
    MAPPED(140, 240, steps, ANY),
    MAPPED(380, 1, is_masked, FLAG),
};
#undef RECORD

#define RECORD fog_volume
static const record_field fog_fields[] = {
    MAPPED(0, 48, bounds, BOX),
    MAPPED(48, 32, surface, REALS),
    MAPPED(80, 12, color, FLOATS),
    MAPPED(92, 4, density, FLOATS),
    MAPPED(96, 4, sky, FLOATS),
    MAPPED(100, 4, falloff, CHOICE(FOG_TINT, 3)),
    MAPPED(104, 4, liquid, BETWEEN(0, 6)),
};
#undef RECORD

#define RECORD atmosphere
static const record_field atmosphere_fields[] = {
    MAPPED(0, 12, color, FLOATS),
    MAPPED(12, 4, desaturation, FLOATS),
    MAPPED(16, 12, fog_color, FLOATS),
    MAPPED(28, 4, fog_density, FLOATS),
};
#undef RECORD

#define RECORD image
static const record_field image_fields[] = {
    NARROWED(0, name, TEXT),
    COPIED(4, 4, width, BETWEEN(1, LIMIT_IMAGE_SIDE)),
    COPIED(8, 4, height, BETWEEN(1, LIMIT_IMAGE_SIDE)),
    APART(pixels),
};
#undef RECORD

#define RECORD warning
static const record_field warning_fields[] = {
    COPIED(0, 24, position, ANY),
    NARROWED(24, message, TEXT),
    COPIED(28, 4, code, CHOICE(WARNING_TOO_MANY, 6)),
    COPIED(32, 4, line, ANY),
    COPIED(36, 1, is_fault, FLAG),
    APART(is_itemised),
};
#undef RECORD

// Movers, lights and billboards.

#define RECORD mover
static const record_field mover_fields[] = {
    COPIED(0, 96, inner, REALS),
    COPIED(96, 96, outer, REALS),
    COPIED(192, 24, path.pivot, REALS),
    SLIDE(216, path.grow),
    COPIED(248, 24, path.axis, REALS),
    COPIED(272, 8, path.turn_seconds, REALS),
    SLIDE(280, path.move),
    COPIED(312, 4, polygons_before, ANY),
    APART(body), APART(blob),
};
#undef RECORD

#define RECORD metaballs
static const record_field blob_fields[] = {
    COPIED(0, 8, threshold, MEASURE),
    COPIED(8, 24, grid.origin, REALS),
    COPIED(32, 8, grid.step, MEASURE),
    COPIED(40, 4, grid.counts[0], BETWEEN(2, 2 * LIMIT_MOVING_VOXELS)),
    COPIED(44, 4, grid.counts[1], BETWEEN(2, 2 * LIMIT_MOVING_VOXELS)),
    COPIED(48, 4, grid.counts[2], BETWEEN(2, 2 * LIMIT_MOVING_VOXELS)),
    COPIED(52, 1, collision.thin, FLAG),
    COPIED(53, 1, collision.passable, FLAG),
    APART(count), APART(balls),
};
#undef RECORD

#define RECORD metaball
static const record_field metaball_fields[] = {
    COPIED(0, 24, centre, REALS),
    COPIED(24, 8, charge, REALS),
    SLIDE(32, move),
};
#undef RECORD

#define RECORD point_light
static const record_field light_fields[] = {
    COPIED(0, 24, position, REALS),
    COPIED(24, 24, color, REALS),
    COPIED(48, 8, range, MEASURE),
    SLIDE(56, move),
};
#undef RECORD

#define RECORD lit_patch
static const record_field lit_patch_fields[] = {
    COPIED(0, 24, corner, REALS),
    COPIED(24, 24, across, REALS),
    COPIED(48, 24, down, REALS),
    COPIED(72, 24, normal, REALS),
    COPIED(96, 24, ambient, REALS),
    COPIED(120, 4, material, INDEX(MATERIALS)),
};
#undef RECORD

#define RECORD layered_light
static const record_field flicker_fields[] = {
    COPIED(0, 8, place.corner, ANY),
    COPIED(8, 8, place.size, ANY),
    COPIED(16, 4, place.rims, BETWEEN(0, 15)),
    COPIED(20, 4, layer_count, BETWEEN(1, 4)),
    NARROWED(24, patterns[0], POINTER(TEXT)),
    NARROWED(28, patterns[1], POINTER(TEXT)),
    NARROWED(32, patterns[2], POINTER(TEXT)),
    NARROWED(36, patterns[3], POINTER(TEXT)),
    COPIED(40, 4, image, INDEX(IMAGES)),
    COPIED(44, 4, first_byte, ANY),
};
#undef RECORD

#define RECORD terrain_lightmap
static const record_field terrain_lightmap_fields[] = {
    COPIED(0, 16, scale, REALS),
    COPIED(16, 16, offset, REALS),
    COPIED(32, 4, material, INDEX(MATERIALS)),
};
#undef RECORD

#define RECORD billboard
static const record_field billboard_fields[] = {
    COPIED(0, 24, position, REALS),
    SLIDE(24, move),
    RANGE(56, first_view, view_count, BILLBOARD_VIEWS, 1),
    COPIED(64, 4, color, ANY),
    COPIED(68, 4, heading, FLOATS),
    COPIED(72, 1, tilts, FLAG),
};
#undef RECORD

#define RECORD billboard_view
static const record_field billboard_view_fields[] = {
    COPIED(0, 4, material, INDEX(MATERIALS)),
    COPIED(4, 4, left, FLOATS),
    COPIED(8, 4, bottom, FLOATS),
    COPIED(12, 4, width, FLOATS),
    COPIED(16, 4, height, FLOATS),
    COPIED(20, 1, mirrored, FLAG),
};
#undef RECORD

// Brushes.

#define RECORD brush
static const record_field brush_fields[] = {
    MAPPED(0, 4, contents, CHOICE(CLV_CONTENTS_OUTSIDE, 6)),
    MAPPED(4, 4, role, CHOICE(BRUSH_TRIGGER, 6)),
    MAPPED(8, 4, model, ANY),
    MAPPED(12, 4, line, ANY),
    MAPPED(16, 24, position, ANY),
    RANGE(40, first_side, side_count, BRUSH_SIDES, 1),
    MAPPED(48, 48, bounds, BOX),
};
#undef RECORD

#define RECORD brush_side
static const record_field brush_side_fields[] = {
    MAPPED(0, 32, plane, REALS),
    MAPPED(32, 4, material, OPTIONAL(MATERIALS)),
    MAPPED(36, 1, is_hint, FLAG),
    MAPPED(37, 1, collision.thin, FLAG),
    MAPPED(38, 1, collision.passable, FLAG),
    MAPPED(40, 64, uv, ANY),
    RANGE(104, first_point, point_count, BRUSH_POINTS, 3),
};
#undef RECORD

#define RECORD flood_seed
static const record_field seed_fields[] = {
    COPIED(0, 24, position, REALS),
    NARROWED(24, name, TEXT),
    COPIED(28, 4, line, ANY),
};
#undef RECORD

#define RECORD side_link
static const record_field side_link_fields[] = {
    MAPPED(0, 4, side, INDEX(BRUSH_SIDES)),
    MAPPED(4, 4, next, OPTIONAL(SIDE_LINKS)),
};
#undef RECORD

// What an author named or placed.

#define RECORD entity
static const record_field entity_fields[] = {
    COPIED(0, 24, position, .rule = VALUE_POSITION),
    NARROWED(24, class_name, TEXT),
    COPIED(28, 4, line, ANY),
    RANGE(32, first_key, key_count, KEYS, 0),
    COPIED(40, 1, has_position, FLAG),
};
#undef RECORD

#define RECORD clv_key
static const record_field key_fields[] = {
    NARROWED(0, name, TEXT),
    NARROWED(4, value, TEXT),
};
#undef RECORD

#define RECORD instance
static const record_field instance_fields[] = {
    COPIED(0, 96, place, ANY),
    NARROWED(96, name, TEXT),
    RANGE(100, range.first_polygon, range.polygon_count, POLYGONS, 0),
    RANGE(108, range.first_brush, range.brush_count, BRUSHES, 0),
    COPIED(116, 4, kind, CHOICE(INSTANCE_GROUP, 2)),
};
#undef RECORD

#define RECORD named_part
static const record_field part_fields[] = {
    NARROWED(0, name, TEXT),
    COPIED(4, 4, line, ANY),
    COPIED(8, 4, entity, OPTIONAL(ENTITIES)),
    RANGE(12, range.first_polygon, range.polygon_count, POLYGONS, 0),
    RANGE(20, range.first_brush, range.brush_count, BRUSHES, 0),
};
#undef RECORD

// Doors, lifts and triggers.

#define RECORD machine
static const record_field machine_fields[] = {
    COPIED(0, 4, kind, CHOICE(MACHINE_CEILING, 3)),
    COPIED(4, 4, index, ANY),
    COPIED(8, 4, brush_count, ANY),
    RANGE(12, first_vertex, vertex_count, VERTICES, 0),
    COPIED(20, 4, channel, INDEX(MACHINES)),
    COPIED(24, 4, habit, CHOICE(HABIT_ABSENT, 4)),
    COPIED(28, 4, plan, ANY),
    COPIED(32, 24, home, REALS),
    COPIED(56, 24, far, REALS),
    COPIED(80, 24, pivot, REALS),
    COPIED(104, 24, turn, REALS),
    COPIED(128, 8, seconds, MEASURE),
    COPIED(136, 8, wait, REALS),
};
#undef RECORD

#define RECORD trigger
static const record_field trigger_fields[] = {
    COPIED(0, 48, name, ANY),
    COPIED(48, 48, ends, REALS),
    COPIED(96, 1, is_line, FLAG),
    COPIED(100, 4, channel, OPTIONAL(MACHINES)),
    COPIED(104, 4, effect, CHOICE(CLV_EFFECT_SWIM, 4)),
    COPIED(112, 24, vector, REALS),
    COPIED(136, 24, heading, REALS),
};
#undef RECORD

// Terrain, and floor plans.

#define RECORD terrain
static const record_field terrain_fields[] = {
    COPIED(0, 24, origin, REALS),
    COPIED(24, 24, scale, REALS),
    COPIED(48, 8, light_range, MEASURE),
    COPIED(56, 4, rows, BETWEEN(1, LIMIT_TERRAIN_SIDE - 1)),
    COPIED(60, 4, columns, BETWEEN(1, LIMIT_TERRAIN_SIDE - 1)),
    COPIED(64, 4, atlas, INDEX(IMAGES)),
    COPIED(68, 4, tile_pixels, BETWEEN(1, LIMIT_IMAGE_SIDE)),
    COPIED(72, 1, is_elevation, FLAG),
    APART(heap), APART(heights), APART(tiles), APART(tile_count), APART(range),
    APART(top_level), APART(ranges), APART(dress), APART(survey), APART(sunlight),
};
#undef RECORD

#define RECORD terrain_dress
static const record_field dress_fields[] = {
    COPIED(0, 24, light_direction, REALS),
    COPIED(24, 8, shadow, MEASURE),
    COPIED(32, 24, zenith, REALS),
    COPIED(56, 24, horizon, REALS),
    COPIED(80, 48, drape.to_uv, REALS),
    COPIED(128, 4, drape.image, INDEX(IMAGES)),
    COPIED(132, 1, drape.is_given, FLAG),
    COPIED(136, 48, splat.to_uv, REALS),
    COPIED(184, 4, splat.image, INDEX(IMAGES)),
    COPIED(188, 1, splat.is_given, FLAG),
    COPIED(192, 64, layer_repeats, REALS),
    COPIED(256, 16, layer_images, INDEX(IMAGES)),
    COPIED(272, 4, layer_count, BETWEEN(0, SPLAT_LAYERS)),
    COPIED(276, 1, has_sky, FLAG),
};
#undef RECORD

#define RECORD terrain_survey
static const record_field survey_fields[] = {
    COPIED(0, 16, first, REALS),
    COPIED(16, 16, step, REALS),
    COPIED(32, 4, epsg_code, ANY),
    COPIED(36, 1, is_geographic, FLAG),
};
#undef RECORD

#define RECORD stored_plan
static const record_field plan_fields[] = {
    COPIED(0, 48, layout.frame, BOX),
    COPIED(48, 4, layout.root, ANY),
    NARROWED(52, layout.subsector_count, ANY),
    COPIED(56, 1, plan.sectors_are_outlines, FLAG),
    COPIED(57, 1, plan.start_is_above_floor, FLAG),
    COPIED(58, 1, plan.is_placed, FLAG),
    COPIED(60, 4, layout.first_polygon, ANY),
    COPIED(64, 96, plan.place, REALS),
    COPIED(160, 48, plan.bounds, BOX),
    COPIED(208, 8, plan.tolerance, MEASURE),
    APART(plan.things), // they are stored as billboards
    APART(layout.plan), APART(layout.overlap), APART(layout.covered),
};
#undef RECORD

// NOLINTBEGIN(bugprone-macro-parentheses): `of` is part of a member's name
#define PAINT(start, of)                                                                           \
    COPIED(start, 4, of.material, OPTIONAL(MATERIALS)),                                            \
    COPIED((start) + 4, 1, of.collision.thin, FLAG),                                               \
    COPIED((start) + 5, 1, of.collision.passable, FLAG),                                           \
    COPIED((start) + 8, 16, of.scale, ANY),                                                        \
    COPIED((start) + 24, 16, of.offset, ANY)
#define FLAT(start, of)                                                                            \
    COPIED(start, 8, of.height, REALS),                                                            \
    COPIED((start) + 8, 16, of.slope, REALS),                                                      \
    PAINT((start) + 24, of.paint),                                                                 \
    COPIED((start) + 64, 8, of.turn, ANY),                                                         \
    COPIED((start) + 72, 4, of.light, ANY),                                                        \
    COPIED((start) + 76, 4, of.atmosphere, ANY)
#define SIDE(start, of)                                                                            \
    COPIED(start, 4, of.sector, OPTIONAL(PLAN_SECTORS)),                                           \
    COPIED((start) + 4, 2, of.light_step, ANY),                                                    \
    COPIED((start) + 6, 1, of.is_wall, FLAG),                                                      \
    COPIED((start) + 7, 1, of.sheet_repeats, FLAG),                                                \
    PAINT((start) + 8, of.paints[0]),                                                              \
    PAINT((start) + 48, of.paints[1]),                                                             \
    PAINT((start) + 88, of.paints[2])
// NOLINTEND(bugprone-macro-parentheses)

#define RECORD plan_sector
static const record_field sector_fields[] = {
    FLAT(0, flats[0]),
    FLAT(80, flats[1]),
    COPIED(160, 4, light, ANY),
    COPIED(164, 1, has_lid[0], FLAG),
    COPIED(165, 1, has_lid[1], FLAG),
    FLAT(168, lids[0]),
    FLAT(248, lids[1]),
    COPIED(328, 4, atmosphere, ANY),
    RANGE(332, first_slab, slab_count, PLAN_SLABS, 0),
};
#undef RECORD

#define RECORD plan_slab
static const record_field slab_fields[] = {
    FLAT(0, flats[0]),
    FLAT(80, flats[1]),
    PAINT(160, side),
    COPIED(200, 4, light, ANY),
    COPIED(204, 4, atmosphere, ANY),
    COPIED(208, 4, contents, CHOICE(CLV_CONTENTS_OUTSIDE, 6)),
    COPIED(212, 4, reach, CHOICE(LIGHTS_BELOW, 2)),
    COPIED(216, 1, rank, ANY),
    COPIED(217, 1, is_opaque, FLAG),
    COPIED(218, 1, shows_inside, FLAG),
};
#undef RECORD

#define RECORD plan_texture
static const record_field slab_paint_fields[] = {
    COPIED(0, 4, material, INDEX(MATERIALS)),
    COPIED(4, 1, collision.thin, FLAG),
    COPIED(5, 1, collision.passable, FLAG),
    COPIED(8, 16, scale, ANY),
    COPIED(24, 16, offset, ANY),
};
#undef RECORD

#define RECORD linedef
static const record_field line_fields[] = {
    COPIED(0, 32, ends, REALS),
    SIDE(32, sides[0]),
    SIDE(160, sides[1]),
    COPIED(288, 32, plane, REALS),
    COPIED(320, 1, is_passable, FLAG),
    COPIED(324, 4, first_slab_paint, ANY),
};
#undef RECORD

#define RECORD plan_edge
static const record_field edge_fields[] = {
    MAPPED(0, 4, corner, INDEX(PLAN_CORNERS)),
    MAPPED(4, 4, next, INDEX(PLAN_EDGES)),
    MAPPED(8, 4, previous, INDEX(PLAN_EDGES)),
    MAPPED(12, 4, leaf, OPTIONAL(SUBSECTORS)),
    MAPPED(16, 4, border, SIDE_OF(INDEX, PLAN_NODES)),
    MAPPED(20, 4, side, SIDE_OF(OPTIONAL, PLAN_LINES)),
};
#undef RECORD

#define RECORD subsector
static const record_field leaf_fields[] = {
    MAPPED(0, 4, edge, INDEX(PLAN_EDGES)),
    MAPPED(4, 4, sector, OPTIONAL(PLAN_SECTORS)),
    MAPPED(8, 4, shown, OPTIONAL(PLAN_SECTORS)),
    MAPPED(12, 1, is_open, FLAG),
};
#undef RECORD

// The tree.

#define RECORD node
static const record_field node_fields[] = {
    MAPPED(0, 4, plane, OPTIONAL(PLANES)),
    MAPPED(4, 8, child, OPTIONAL(NODES)),
    RANGE(12, first_fragment, fragment_count, FRAGMENTS, 0),
    RANGE(20, first_cut, cut_count, CUT_POLYGONS, 0),
    MAPPED(28, 1, kind, CHOICE(CLV_NODE_HOLLOW, 2)),
    MAPPED(29, 1, holds, CHOICE(HOLDS_ANY, 3)),
};
#undef RECORD

#define RECORD fragment
static const record_field fragment_fields[] = {
    MAPPED(0, 4, polygon, INDEX(POLYGONS)),
    RANGE(4, first_point, point_count, POINTS, 3),
};
#undef RECORD

// The cells.

#define RECORD clv_cells
static const record_field space_fields[] = {
    COPIED(0, 48, filled, BOX),
    COPIED(48, 48, bounds, REALS),
    COPIED(96, 8, tolerance, MEASURE),
    COPIED(104, 8, leak.hole_area, MEASURE),
    COPIED(112, 24, leak.hole_centre, REALS),
    COPIED(136, 48, leak.hole_bounds, BOX),
    NARROWED(184, leak.entity, POINTER(SEEDS)),
    COPIED(188, 4, root, ANY),
    COPIED(192, 4, inner_root, ANY),
    COPIED(200, 1, has_no_seed, FLAG),
    APART(seen.side), APART(leak.openings),
    APART(scene), APART(heap), APART(warnings), // they are stored with the level's
};
#undef RECORD

#define RECORD partition_node
static const record_field partition_fields[] = {
    MAPPED(0, 32, plane, REALS),
    MAPPED(32, 8, child, ANY),
};
#undef RECORD

#define RECORD cell
static const record_field cell_fields[] = {
    MAPPED(0, 24, centre, REALS),
    MAPPED(24, 8, volume, MEASURE),
    RANGE(32, first_side, side_count, CELL_SIDES, 0),
    RANGE(40, first_portal, portal_count, CELL_PORTALS, 0),
    MAPPED(48, 1, contents, CHOICE(CLV_CONTENTS_OUTSIDE, 6)),
    MAPPED(49, 1, is_margin, FLAG),
    MAPPED(50, 1, is_thin, FLAG),
    MAPPED(51, 1, seals, FLAG),
    MAPPED(52, 1, is_opaque, FLAG),
    MAPPED(53, 1, is_ground, FLAG),
};
#undef RECORD

#define RECORD cell_portal
static const record_field portal_fields[] = {
    MAPPED(0, 8, cell, INDEX(CELLS)),
    PLAIN("node", 8, 4, ANY),
    MAPPED(12, 4, area, FLOATS),
};
#undef RECORD

#define RECORD box_node
static const record_field box_node_fields[] = {
    MAPPED(0, 48, box, BOX),
    MAPPED(48, 4, end, ANY),
    MAPPED(52, 4, item, OPTIONAL(BRUSHES)),
};
static const record_field crowded_box_fields[] = {
    MAPPED(0, 48, box, BOX),
    MAPPED(48, 4, end, ANY),
    MAPPED(52, 4, item, OPTIONAL(FRAGMENTS)),
};
#undef RECORD

// A record's size in the file, and its struct with that struct's size.
#define LAYOUT(what, list, bytes, type, type_bytes)                                                \
    .name = (what), .fields = (list), .field_count = COUNT_OF(list), .size = (bytes),              \
    .memory_size = sizeof(type) + PINNED_IF_64_BITS(sizeof(type) == (type_bytes))
#define SAME(what, list, type, bytes) LAYOUT(what, list, bytes, type, bytes)
#define WORDS(what, list) SAME(what, list, uint32_t, 4)

// NOLINTBEGIN(bugprone-macro-parentheses): `array` is part of a member's name
#define HELD(by, type, array)                                                                      \
    .holder = (by), .array_at = offsetof(type, array), .array_size = sizeof(((type *)0)->array),   \
    .items_at = offsetof(type, array.items), .count_at = offsetof(type, array.count)
// NOLINTEND(bugprone-macro-parentheses)
#define IN_SOURCE(array) HELD(HELD_BY_SOURCE, stored_source, source.array)
#define IN_SCENE(array) HELD(HELD_BY_SCENE, clv_scene, array)
#define IN_PLAN(array) HELD(HELD_BY_PLAN, stored_plan, array)
#define IN_TREE(array) HELD(HELD_BY_TREE, clv_tree, array)
#define IN_CELLS(array) HELD(HELD_BY_CELLS, clv_cells, array)

// For a struct that holds arrays. Its size is not pinned here; format_test.c accounts for its
// members.
#define HOLDER(what, list, bytes, type) LAYOUT(what, list, bytes, type, sizeof(type) + 0)

const section_layout section_layouts[SECTION_COUNT] = {
    [SECTION_TEXT] = {SAME("text", byte_fields, char, 1)},
    [SECTION_CHUNKS] = {SAME("chunks", summary_fields, chunk_summary, 120)},
    [SECTION_PLACEMENTS] = {SAME("placements", placement_fields, placement, 104)},
    [SECTION_SCENE] = {HOLDER("scene", scene_fields, 208, stored_source)},
    [SECTION_VERTICES] = {SAME("vertices", vertex_fields, vertex, 56), IN_SOURCE(mesh.vertices)},
    [SECTION_CORNERS] = {WORDS("corners", vertex_indices), IN_SOURCE(mesh.corners)},
    [SECTION_POLYGONS] = {SAME("polygons", polygon_fields, polygon, 20), IN_SOURCE(mesh.polygons)},
    [SECTION_MATERIALS] = {LAYOUT("materials", material_fields, 224, clv_material, 240), IN_SOURCE(materials)},
    [SECTION_IMAGES] = {LAYOUT("images", image_fields, 12, image, 24), IN_SOURCE(images)},
    [SECTION_PIXELS] = {WORDS("pixels", word_fields)},
    [SECTION_FRAMES] = {WORDS("frames", image_indices), IN_SOURCE(frames)},
    [SECTION_WARNINGS] = {LAYOUT("warnings", warning_fields, 40, warning, 48), IN_SOURCE(warnings.all)},
    [SECTION_MISSING_TEXTURES] = {LAYOUT("missing textures", name_fields, 4, char *, 8), IN_SOURCE(missing_textures)},
    [SECTION_MOVERS] = {HOLDER("movers", mover_fields, 320, mover), IN_SOURCE(movers)},
    [SECTION_MOVER_MATERIALS] = {WORDS("mover materials", word_fields), HELD(HELD_BY_MOVER, mover, materials)},
    [SECTION_BLOB] = {LAYOUT("blob", blob_fields, 56, metaballs, 2120)},
    [SECTION_METABALLS] = {SAME("metaballs", metaball_fields, metaball, 64)},
    [SECTION_LIGHTS] = {SAME("lights", light_fields, point_light, 88), IN_SOURCE(lights)},
    [SECTION_LIT_PATCHES] = {SAME("lit patches", lit_patch_fields, lit_patch, 128), IN_SOURCE(lit_patches)},
    [SECTION_FLICKERS] = {LAYOUT("flickers", flicker_fields, 48, layered_light, 64), IN_SOURCE(flickers.parts)},
    [SECTION_FLICKER_BYTES] = {SAME("flicker bytes", byte_fields, uint8_t, 1), IN_SOURCE(flickers.bytes)},
    [SECTION_TERRAIN_LIGHTMAPS] = {SAME("terrain lightmaps", terrain_lightmap_fields, terrain_lightmap, 40), IN_SOURCE(terrain_lightmaps)},
    [SECTION_BILLBOARDS] = {SAME("billboards", billboard_fields, billboard, 80), IN_SOURCE(billboards)},
    [SECTION_BILLBOARD_VIEWS] = {SAME("billboard views", billboard_view_fields, billboard_view, 24), IN_SOURCE(billboard_views)},
    [SECTION_BRUSHES] = {SAME("brushes", brush_fields, brush, 96), IN_SOURCE(brushwork.brushes)},
    [SECTION_BRUSH_SIDES] = {SAME("brush sides", brush_side_fields, brush_side, 112), IN_SOURCE(brushwork.sides)},
    [SECTION_BRUSH_POINTS] = {SAME("brush points", point_fields, clv_vec3, 24), IN_SOURCE(brushwork.points)},
    [SECTION_SEEDS] = {LAYOUT("flood seeds", seed_fields, 32, flood_seed, 40), IN_SOURCE(brushwork.seeds)},
    [SECTION_FACE_LINKS] = {WORDS("face links", link_indices), IN_SCENE(link_of_face)},
    [SECTION_SIDE_LINKS] = {SAME("side links", side_link_fields, side_link, 8), IN_SCENE(links)},
    [SECTION_TERRAIN] = {HOLDER("terrain", terrain_fields, 80, terrain)},
    [SECTION_TERRAIN_DRESS] = {SAME("terrain dress", dress_fields, terrain_dress, 280)},
    [SECTION_TERRAIN_SURVEY] = {SAME("terrain survey", survey_fields, terrain_survey, 40)},
    [SECTION_HEIGHTS] = {SAME("heights", word_fields, float, 4)},
    [SECTION_TILES] = {SAME("tiles", tile_fields, uint16_t, 2)},
    [SECTION_PLAN] = {HOLDER("plan", plan_fields, 216, stored_plan)},
    [SECTION_PLAN_SECTORS] = {SAME("plan sectors", sector_fields, plan_sector, 344), IN_PLAN(plan.sectors)},
    [SECTION_PLAN_LINES] = {SAME("linedefs", line_fields, linedef, 328), IN_PLAN(plan.lines)},
    [SECTION_PLAN_CORNERS] = {SAME("plan corners", flat_point_fields, plan_point, 16), IN_PLAN(layout.corners)},
    [SECTION_PLAN_EDGES] = {SAME("plan edges", edge_fields, plan_edge, 24), IN_PLAN(layout.edges)},
    [SECTION_PLAN_NODES] = {SAME("plan nodes", partition_fields, partition_node, 40), IN_PLAN(layout.nodes)},
    [SECTION_SUBSECTORS] = {SAME("subsectors", leaf_fields, subsector, 16), IN_PLAN(layout.leaves)},
    [SECTION_PLAN_HOMES] = {WORDS("plan homes", word_fields), IN_PLAN(layout.homes)},
    [SECTION_NODES] = {SAME("nodes", node_fields, node, 32), IN_TREE(nodes)},
    [SECTION_NODE_BOXES] = {SAME("node boxes", box_fields, clv_box, 48), IN_TREE(boxes)},
    [SECTION_FRAGMENTS] = {SAME("fragments", fragment_fields, fragment, 12), IN_TREE(fragments)},
    [SECTION_FRAGMENT_BOXES] = {SAME("fragment boxes", compact_box_fields, compact_box, 24), IN_TREE(fragment_boxes)},
    [SECTION_CUT_POLYGONS] = {WORDS("cut polygons", polygon_indices), IN_TREE(cut_polygons)},
    [SECTION_PLANES] = {SAME("planes", plane_fields, clv_plane, 32), IN_TREE(planes)},
    [SECTION_POINTS] = {SAME("points", point_fields, clv_vec3, 24), IN_TREE(points)},
    [SECTION_SPACE] = {HOLDER("space", space_fields, 208, clv_cells)},
    [SECTION_CELL_NODES] = {SAME("cell nodes", partition_fields, partition_node, 40), IN_CELLS(nodes)},
    [SECTION_CELLS] = {SAME("cells", cell_fields, cell, 56), IN_CELLS(cells)},
    [SECTION_CELL_SIDES] = {WORDS("cell sides", side_indices), IN_CELLS(sides)},
    [SECTION_PORTALS] = {SAME("portals", portal_fields, cell_portal, 16), IN_CELLS(portals)},
    [SECTION_CELL_PORTALS] = {WORDS("cell portals", portal_indices), IN_CELLS(cell_portals)},
    [SECTION_CELL_SECTORS] = {WORDS("cell sectors", word_fields), IN_CELLS(sectors)},
    [SECTION_SIGHT_ROWS] = {WORDS("PVS rows", word_fields), IN_CELLS(sight_rows)},
    [SECTION_SIGHT_BITS] = {SAME("PVS bits", bit_fields, uint64_t, 8), IN_CELLS(seen.words)},
    [SECTION_BRUSH_BOXES] = {SAME("brush boxes", box_node_fields, box_node, 56), IN_CELLS(brushes.nodes)},
    [SECTION_LEAK_PATH] = {SAME("leak path", point_fields, clv_vec3, 24), IN_CELLS(leak.path)},
    [SECTION_LEAK_LINES] = {WORDS("leak lines", word_fields), IN_CELLS(leak.brush_lines)},
    [SECTION_PARTS] = {LAYOUT("parts", part_fields, 28, named_part, 32), IN_SOURCE(parts)},
    [SECTION_MACHINES] = {SAME("machines", machine_fields, machine, 144), IN_SOURCE(machinery.machines)},
    [SECTION_TRIGGERS] = {SAME("triggers", trigger_fields, trigger, 160), IN_SOURCE(machinery.triggers)},
    [SECTION_ENTITIES] = {LAYOUT("entities", entity_fields, 48, entity, 48), IN_SOURCE(entities)},
    [SECTION_KEYS] = {LAYOUT("keys", key_fields, 8, clv_key, 16), IN_SOURCE(keys)},
    [SECTION_INSTANCES] = {LAYOUT("instances", instance_fields, 120, instance, 128), IN_SOURCE(instances)},
    [SECTION_PLAN_SLABS] = {SAME("plan slabs", slab_fields, plan_slab, 224), IN_PLAN(plan.slabs)},
    [SECTION_SLAB_PAINTS] = {SAME("slab paints", slab_paint_fields, plan_texture, 40), IN_PLAN(plan.slab_paints)},
    [SECTION_ATMOSPHERES] = {SAME("atmospheres", atmosphere_fields, atmosphere, 32), IN_SOURCE(atmospheres)},
    [SECTION_STAGES] = {SAME("stages", stage_fields, clv_stage, 384), IN_SOURCE(stages)},
    [SECTION_FOGS] = {SAME("fogs", fog_fields, fog_volume, 112), IN_SOURCE(fogs)},
    [SECTION_CROWDED_BOXES] = {SAME("crowded boxes", crowded_box_fields, box_node, 56), IN_TREE(crowded.nodes)},
};
// clang-format on

bool layout_is_mapped(const section_layout *layout)
{
    bool is_alike = !layout->is_copied && layout->size == layout->memory_size;
    for (size_t i = 0; i < layout->field_count; i++) {
        const record_field *field = &layout->fields[i];
        is_alike &= field->at == field->member_at && field->size == field->member_size &&
                    field->rule != VALUE_POINTER;
    }
    return is_alike;
}
