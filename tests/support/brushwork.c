#include "support/brushwork.h"

#include "compile/brushes/surfaces.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

void add_brush(clv_scene *scene, clv_box box, clv_contents contents, brush_role role,
               const transform *place)
{
    transform where = place ? *place : transform_identity();
    bool is_liquid = contents > CLV_CONTENTS_EMPTY && contents < CLV_CONTENTS_SKY;
    uint32_t material = is_liquid ? add_color(scene, 0, 0, 1, 0.5) : DEFAULT_MATERIAL;

    brush_side sides[6];
    for (unsigned side = 0; side < 6; side++) {
        clv_vec3 corner = transform_point(&where, side % 2 ? box.max : box.min);
        sides[side] =
            (brush_side){.plane = plane_through(
                             corner, transform_normal(&where, box_side_plane(box, side).normal)),
                         .material = role <= BRUSH_ILLUSION ? material : NO_INDEX,
                         .collision.passable = is_liquid,
                         .is_hint = role == BRUSH_HINT && side == 0};
    }
    brush solid = {.contents = contents,
                   .role = role,
                   .line = (uint32_t)scene->source->brushwork.brushes.count + 1};
    require_ok(source_add_brush(scene->own_source, solid, sides, 6, &error));
}

void add_solid(clv_scene *scene, clv_box box)
{
    add_brush(scene, box, CLV_CONTENTS_SOLID, BRUSH_STRUCTURAL, NULL);
}

void add_room(clv_scene *scene, clv_box inside, unsigned missing, const transform *place)
{
    for (unsigned side = 0; side < 6; side++) {
        clv_vec3 corners[4];
        box_side(inside, side, corners);
        clv_box wall =
            box_with_point(box_of_points(corners, 4),
                           vec3_add_scaled(corners[0], box_side_plane(inside, side).normal, 16));
        if (!(missing >> side & 1)) {
            add_brush(scene, wall, CLV_CONTENTS_SOLID, BRUSH_STRUCTURAL, place);
        }
    }
}

void add_entity(clv_scene *scene, clv_vec3 position)
{
    require_ok(
        source_add_flood_seed(scene->own_source, (flood_seed){"light", position, 99}, &error));
}

world world_open(clv_scene *scene)
{
    world built = {.scene = finished(scene)};
    require_ok(built.cells = clv_cells_build(scene, NULL, &error));
    require_ok(clv_cells_validate(built.cells, &error));
    require_ok(scene->source->brushwork.brushes.count == 0 ||
               scene_add_brush_surfaces(scene, built.cells, NULL, &error));
    built.tree = checked_tree(scene, (clv_tree_options){0});
    return built;
}

void world_close(world *built)
{
    clv_cells_destroy(built->cells);
    destroy_tree_and_scene(built->tree);
}

clv_contents contents_at(const world *built, double x, double y, double z)
{
    return clv_cells_locate(built->cells, (clv_vec3){x, y, z}).contents;
}

double volume_of(const clv_cells *cells, clv_contents contents, size_t *count)
{
    double volume = 0;
    size_t found = 0;
    for (size_t i = 0; i < clv_cells_count(cells); i++) {
        clv_cell each = clv_cells_cell(cells, i);
        volume += each.contents == contents ? each.volume : 0;
        found += each.contents == contents;
    }
    if (count) {
        *count = found;
    }
    return volume;
}
