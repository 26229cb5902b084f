// The public calls that add meshes, brushes, sectors and terrain to a source.
#include "base/input_limits.h"
#include "source/make.h"
#include "source/terrain_tiles.h"

static uint32_t face_size(const clv_mesh *mesh, size_t face)
{
    return mesh->face_sizes ? mesh->face_sizes[face] : 3;
}

static bool floats_are_finite(const float *values, size_t count)
{
    bool valid = true;
    for (size_t i = 0; values && i < count; i++) {
        valid &= isfinite(values[i]) != 0;
    }
    return valid;
}

bool source_check_mesh(const clv_source *source, const clv_mesh *mesh, clv_error *error)
{
    size_t count = mesh->vertex_count;
    bool valid =
        GIVEN(mesh->positions, error) &&
        REQUIRE(mesh->face_count > 0, error, "the mesh has no faces") &&
        REQUIRE(count <= LIMIT_SCENE_CORNERS && mesh->face_count <= LIMIT_SCENE_CORNERS / 3, error,
                "a mesh has at most %u vertices and as many corners", LIMIT_SCENE_CORNERS) &&
        REQUIRE(floats_are_finite(mesh->normals, 3 * count) &&
                    floats_are_finite(mesh->uvs, 2 * count) &&
                    floats_are_finite(mesh->lightmap_uvs, 2 * count),
                error, "a normal or a texture coordinate is not a number");
    for (size_t i = 0; valid && i < count; i++) {
        valid = check_point(mesh->positions[i], "a vertex", error);
    }
    for (size_t i = 0, corner = 0; valid && i < mesh->face_count; i++) {
        uint32_t size = face_size(mesh, i);
        valid =
            REQUIRE(size >= 3 && size <= LIMIT_FACE_CORNERS, error,
                    "it has %u corners, and must have from 3 to %u", size, LIMIT_FACE_CORNERS) &&
            check_material(source, mesh->materials ? mesh->materials[i] : mesh->material, error);
        for (uint32_t k = 0; valid && k < size; k++, corner++) {
            valid = check_index(mesh->corners ? mesh->corners[corner] : corner, count, "vertices",
                                error);
        }
        if (!valid) {
            error_prefix(error, "face %zu: ", i);
        }
    }
    return valid;
}

static void copy_attribute(void *member, const void *values, size_t index, size_t size)
{
    if (values) {
        memcpy(member, (const uint8_t *)values + index * size, size);
    }
}

bool source_add_mesh(clv_source *source, const clv_mesh *mesh, clv_error *error)
{
    geometry_range mark = source_mark(source);
    uint32_t first = (uint32_t)source->mesh.vertices.count;
    bool done = true;
    for (size_t i = 0; done && i < mesh->vertex_count; i++) {
        vertex made = vertex_at(mesh->positions[i]);
        copy_attribute(made.normal, mesh->normals, i, sizeof made.normal);
        copy_attribute(made.uv, mesh->uvs, i, sizeof made.uv);
        copy_attribute(made.lightmap_uv, mesh->lightmap_uvs, i, sizeof made.lightmap_uv);
        copy_attribute(made.color, mesh->colors, i, sizeof made.color);
        done = mesh_add_vertices(&source->mesh, &made, 1, error);
    }
    index_array corners = {.heap = source->heap};
    for (size_t i = 0, corner = 0; done && i < mesh->face_count; i++) {
        polygon face = {.corner_count = face_size(mesh, i),
                        .material = mesh->materials ? mesh->materials[i] : mesh->material,
                        .collision = {mesh->is_thin, mesh->is_passable}};
        done = ARRAY_RESERVE(corners, face.corner_count) || FAIL_MEMORY(error);
        for (uint32_t k = 0; done && k < face.corner_count; k++, corner++) {
            corners.items[k] = first + (mesh->corners ? mesh->corners[corner] : (uint32_t)corner);
        }
        done = done && mesh_add_indexed_face(&source->mesh, face, corners.items, error);
    }
    ARRAY_FREE(corners);
    return done &&
           (!mesh->name || source_add_part(source,
                                           (named_part){mesh->name, .entity = NO_INDEX,
                                                        .range = source_range_since(source, mark)},
                                           error));
}

bool clv_source_add_mesh(clv_source *source, const clv_mesh *added, clv_error *error)
{
    clv_mesh own;
    return BEGIN_ADDING(source, clv_mesh, &own, added, error) &&
           source_check_mesh(source, &own, error) &&
           end_adding(source, source_add_mesh(source, &own, error));
}

static bool check_brush(const clv_source *source, const clv_brush *own, clv_error *error)
{
    bool valid = GIVEN(own->sides, error) &&
                 REQUIRE(own->side_count >= 4 && own->side_count <= LIMIT_BRUSH_SIDES, error,
                         "a brush has from 4 to %u sides", LIMIT_BRUSH_SIDES) &&
                 REQUIRE(own->is_clip || (own->contents >= CLV_CONTENTS_WATER &&
                                          own->contents <= CLV_CONTENTS_SOLID),
                         error, "a brush's contents must be a liquid, the sky or solid");
    for (size_t i = 0; valid && i < own->side_count; i++) {
        const clv_brush_side *side = &own->sides[i];
        valid = check_point(side->plane.normal, "a side's normal", error) &&
                REQUIRE(vec3_length(side->plane.normal) > 0, error, "side %zu has no normal", i) &&
                check_number(side->plane.offset, "a side's offset", error) &&
                (side->material == NO_INDEX || check_material(source, side->material, error));
        for (size_t k = 0; valid && k < 2; k++) {
            valid = check_point(side->uv_axes[k], "a texture's axis", error) &&
                    check_number(side->uv_offsets[k], "a texture's offset", error);
        }
    }
    return valid;
}

bool clv_source_add_brush(clv_source *source, const clv_brush *added, clv_error *error)
{
    clv_brush own;
    if (!BEGIN_ADDING(source, clv_brush, &own, added, error) || !check_brush(source, &own, error)) {
        return false;
    }
    brush solid = {.contents = own.is_clip ? CLV_CONTENTS_SOLID : own.contents,
                   .role = own.is_clip     ? BRUSH_CLIP
                           : own.is_detail ? BRUSH_DETAIL
                                           : BRUSH_STRUCTURAL};
    brush_side *sides = HEAP_NEW(source->heap, brush_side, own.side_count);
    for (size_t i = 0; sides && i < own.side_count; i++) {
        const clv_brush_side *side = &own.sides[i];
        sides[i] = (brush_side){.plane = {vec3_normalize(side->plane.normal),
                                          side->plane.offset / vec3_length(side->plane.normal)},
                                .material = own.is_clip ? NO_INDEX : side->material,
                                .collision.passable = solid.contents < CLV_CONTENTS_SKY,
                                .uv = {{side->uv_axes[0], side->uv_offsets[0]},
                                       {side->uv_axes[1], side->uv_offsets[1]}}};
    }
    const char *fault = NULL;
    bool done = sides
                    ? brush_set_add(&source->brushwork, solid, sides, own.side_count, &fault, error)
                    : FAIL_MEMORY(error);
    heap_free(source->heap, sides);
    return end_adding(source, done) && REQUIRE(!fault, error, "the brush %s", fault);
}

static bool check_sector(const clv_source *source, const clv_sector *own, clv_error *error)
{
    bool valid =
        REQUIRE(source->up_axis == 2, error, "a sector needs a source in which Z is up") &&
        GIVEN(own->outline, error) &&
        REQUIRE(own->corner_count >= 3 && own->corner_count <= LIMIT_PLAN_ITEMS, error,
                "a sector has from 3 to %u corners", LIMIT_PLAN_ITEMS) &&
        REQUIRE(own->floor <= own->ceiling && own->floor >= -LIMIT_PLAN_NUMBER &&
                    own->ceiling <= LIMIT_PLAN_NUMBER,
                error, "a sector's floor must be at most its ceiling, and both within %g",
                LIMIT_PLAN_NUMBER) &&
        REQUIRE(own->darkness >= 0 && own->darkness <= 1, error, "darkness runs from 0 to 1") &&
        check_length(own->texture_size, "the texture's size", error) &&
        check_material(source, own->wall_material, error) &&
        check_material(source, own->floor_material, error) &&
        check_material(source, own->ceiling_material, error);
    for (size_t i = 0; valid && i < 2 * own->corner_count; i++) {
        valid = REQUIRE(fabs(own->outline[i]) <= LIMIT_PLAN_NUMBER, error,
                        "a sector's corners must be numbers within %g", LIMIT_PLAN_NUMBER);
    }
    return valid;
}

// The one that did not come with an instance.
static floor_plan *own_plan(clv_source *source, clv_error *error)
{
    for (size_t i = 0; i < source->plans.count; i++) {
        if (!source->plans.items[i].is_placed) {
            return &source->plans.items[i];
        }
    }
    return source_add_plan(source, error);
}

bool clv_source_add_sector(clv_source *source, const clv_sector *added, clv_error *error)
{
    clv_sector own;
    if (!BEGIN_ADDING(source, clv_sector, &own, added, error) ||
        !check_sector(source, &own, error)) {
        return false;
    }
    double scale = own.texture_size > 0 ? 1 / own.texture_size : 1;
    plan_texture walls = {.material = own.wall_material, .scale = {scale, scale}};
    plan_flat flats[2] = {{own.floor, .paint = walls}, {own.ceiling, .paint = walls}};
    flats[FLOOR].paint.material = own.floor_material;
    flats[CEILING].paint.material = own.ceiling_material;
    floor_plan *plan = own_plan(source, error);
    return end_adding(source, plan && plan_add_outline(plan, own.outline, own.corner_count, flats,
                                                       walls, 1 - own.darkness, error));
}

static bool check_tiles(const clv_source *source, const clv_terrain *own, clv_error *error)
{
    if (!check_index(own->atlas, source->images.count, "images", error) ||
        !REQUIRE(own->tile_pixels > 0, error, "the tiles need their size in pixels")) {
        return false;
    }
    uint32_t count = terrain_atlas_count(
        source, &(terrain){.atlas = own->atlas, .tile_pixels = own->tile_pixels});
    bool valid = REQUIRE(count > 0, error, "the atlas is smaller than a tile");
    for (size_t i = 0; valid && i < (size_t)(own->rows - 1) * (own->columns - 1); i++) {
        valid = own->tiles[i] == TILE_HOLE ||
                check_index(own->tiles[i], count, "tiles of the atlas", error);
    }
    return valid;
}

static bool check_terrain(const clv_source *source, const clv_terrain *own, clv_error *error)
{
    bool valid = REQUIRE(source->up_axis == 2, error, "terrain needs a source in which Z is up") &&
                 GIVEN(own->heights, error) &&
                 REQUIRE(own->rows >= 2 && own->rows <= LIMIT_TERRAIN_SIDE && own->columns >= 2 &&
                             own->columns <= LIMIT_TERRAIN_SIDE,
                         error, "a terrain has from 2 to %u nodes a side", LIMIT_TERRAIN_SIDE) &&
                 check_point(own->origin, "the origin", error) &&
                 check_length(own->tile_size, "the tile size", error) &&
                 check_length(own->light_range, "the light range", error) &&
                 (!own->tiles || check_tiles(source, own, error));
    for (size_t i = 0; valid && i < (size_t)own->rows * own->columns; i++) {
        valid = isnan(own->heights[i]) || check_number(own->heights[i], "a height", error);
    }
    return valid;
}

bool clv_source_add_terrain(clv_source *source, const clv_terrain *added, clv_error *error)
{
    clv_terrain own;
    if (!BEGIN_ADDING(source, clv_terrain, &own, added, error) ||
        !check_terrain(source, &own, error)) {
        return false;
    }
    size_t nodes = (size_t)own.rows * own.columns,
           tiles = (size_t)(own.rows - 1) * (own.columns - 1);
    double size = own.tile_size > 0 ? own.tile_size : 1;
    terrain ground = {
        .heap = source->heap,
        .rows = own.rows - 1,
        .columns = own.columns - 1,
        .heights = HEAP_NEW(source->heap, float, nodes + own.columns),
        .tiles = own.tiles ? heap_copy(source->heap, own.tiles, tiles * sizeof *own.tiles) : NULL,
        .atlas = own.atlas,
        .tile_pixels = own.tile_pixels,
        .origin = own.origin,
        .scale = {size, size, 1},
        .light_range = own.light_range};
    if (!ground.heights || (own.tiles && !ground.tiles)) {
        terrain_free(&ground);
        return end_adding(source, FAIL_MEMORY(error));
    }
    memcpy(ground.heights, own.heights, nodes * sizeof *own.heights);
    terrain_continue_slope(&ground);
    return end_adding(
        source,
        source_add_terrain(source, ground, error) &&
            (own.tiles || terrain_paint_atlas(
                              source, &source->terrains.items[source->terrains.count - 1], error)));
}

bool clv_source_visit_polygons(const clv_source *source, clv_mesh_visitor visit, void *context,
                               clv_error *error)
{
    if (!source_check_stage(source, SOURCE_FINISHED, error) || !GIVEN(visit, error)) {
        return false;
    }
    point_array points = {.heap = source->heap};
    ARRAY(float) values = {.heap = source->heap};
    ARRAY(uint8_t) colors = {.heap = source->heap};
    bool done = true;
    for (size_t i = 0; done && i < source->mesh.polygons.count; i++) {
        const polygon *face = &source->mesh.polygons.items[i];
        size_t count = face->corner_count;
        done = mesh_polygon_points(&source->mesh, i, &points) && ARRAY_RESIZE(values, 7 * count) &&
               ARRAY_RESIZE(colors, 4 * count);
        for (size_t k = 0; done && k < count; k++) {
            const vertex *at = mesh_corner(&source->mesh, face, k);
            memcpy(values.items + 3 * k, at->normal, sizeof at->normal);
            memcpy(values.items + 3 * count + 2 * k, at->uv, sizeof at->uv);
            memcpy(values.items + 5 * count + 2 * k, at->lightmap_uv, sizeof at->lightmap_uv);
            memcpy(colors.items + 4 * k, at->color, sizeof at->color);
        }
        if (done) {
            visit(context,
                  &(clv_mesh){sizeof(clv_mesh), NULL, count, points.items, values.items,
                              values.items + 3 * count, values.items + 5 * count, colors.items, 1,
                              &face->corner_count, NULL, NULL, face->material, face->collision.thin,
                              face->collision.passable});
        }
    }
    ARRAY_FREE(points);
    ARRAY_FREE(values);
    ARRAY_FREE(colors);
    return done || FAIL_MEMORY(error);
}
