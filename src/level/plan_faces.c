// The shapes, textures and vertices of a floor plan's walls and flats.
#include "level/plan_faces.h"

#include "source/atmosphere.h"

void wall_set_side(plan_wall *wall, const floor_plan *plan, uint32_t side)
{
    wall->light -= wall->side ? wall->side->light_step : 0;
    wall->side = side == NO_INDEX ? NULL : plan_sidedef(plan, side);
    wall->light += wall->side ? wall->side->light_step : 0;
    plan_point origin = wall->side ? plan->lines.items[side / 2].ends[side % 2] : wall->ends[0];
    for (int end = 0; end < 2; end++) {
        wall->along[end] = plan_length(plan_sub(wall->ends[end], origin));
    }
}

plan_wall layout_wall(const plan_layout *layout, uint32_t first, uint32_t last)
{
    const plan_sector *own =
        &layout->plan->sectors.items[layout_subsector_of(layout, first)->shown];
    plan_wall wall = {.ends = {plan_edge_start(layout, last ^ 1), plan_edge_start(layout, first)},
                      .own = own->flats,
                      .is_open_beyond = layout_subsector_of(layout, first ^ 1)->is_open,
                      .light = own->light,
                      .atmosphere = own->atmosphere};
    wall_set_side(&wall, layout->plan, layout->edges.items[first].side);
    wall.beyond = wall.side && wall.side->is_wall ? NULL : layout_flats_of(layout, first ^ 1);
    return wall;
}

band wall_band(const plan_wall *wall, int part, rise bottom, rise top)
{
    if (!wall->beyond) {
        return (band){1, {bottom}, {top}};
    }
    rise sill = rise_of(&wall->beyond[FLOOR], wall->ends);
    rise lintel = wall->is_open_beyond ? rise_of(&wall->beyond[CEILING], wall->ends) : sill;
    return part == LOWER   ? (band){2, {bottom, bottom}, {top, sill}}
           : part == UPPER ? (band){2, {bottom, lintel}, {top, top}}
                           : (band){2, {bottom, sill}, {top, lintel}};
}

const plan_texture *wall_texture(const plan_wall *wall, int part, const clv_material *materials)
{
    const sidedef *side = wall->side;
    const plan_flat *flat =
        wall->beyond && part != MIDDLE ? &wall->beyond[part] : &wall->own[FLOOR];
    // A side that opens on the void was meant to be a step.
    int painted = !wall->beyond && side && !side->is_wall ? LOWER : part;
    bool is_between_skies = part == UPPER && materials[wall->own[CEILING].paint.material].sky &&
                            materials[flat->paint.material].sky;
    return side && side->paints[painted].material != NO_INDEX && !is_between_skies
               ? &side->paints[painted]
               : &flat->paint;
}

const plan_texture *slab_side_texture(const floor_plan *plan, uint32_t side, uint32_t sector,
                                      const plan_slab *slab)
{
    const linedef *line = side == NO_INDEX ? NULL : &plan->lines.items[side / 2];
    if (!line || line->sides[0].sector == NO_INDEX || line->sides[1].sector == NO_INDEX ||
        (line->sides[0].sector != sector && line->sides[1].sector != sector)) {
        return &slab->side;
    }
    size_t index = line->first_slab_paint +
                   ((size_t)(slab - plan->slabs.items) - plan->sectors.items[sector].first_slab);
    index +=
        line->sides[1].sector == sector ? 0 : plan->sectors.items[line->sides[1].sector].slab_count;
    return index < plan->slab_paints.count ? &plan->slab_paints.items[index] : &slab->side;
}

// Whole repeats are taken off the texture coordinates, so that floats hold them well however far
// out the face is.
static bool add_corner(plan_face *face, clv_vec3 position, int light, uint32_t atmosphere_number,
                       const plan_texture *paint, plan_point on_face)
{
    vertex corner = vertex_at(position);
    sector_color_set(corner.color, light, atmosphere_number);
    double uv[2] = {paint->offset[0] + paint->scale[0] * on_face.x,
                    paint->offset[1] - paint->scale[1] * on_face.y};
    for (int k = 0; k < 2; k++) {
        if (face->corners.count == 0) {
            face->repeats[k] =
                face->materials[paint->material].wrap[k] == CLV_WRAP_REPEAT ? floor(uv[k]) : 0;
        }
        corner.uv[k] = (float)(uv[k] - face->repeats[k]);
    }
    return ARRAY_PUSH(face->corners, corner);
}

bool face_add_flat_corner(plan_face *face, const plan_flat *flat, plan_point point)
{
    plan_point turned = point;
    if (flat->turn != 0) {
        double cosine = cos(flat->turn), sine = sin(flat->turn);
        turned = (plan_point){cosine * point.x - sine * point.y, sine * point.x + cosine * point.y};
    }
    return add_corner(face, plan_at(point, plan_height(flat, point)), flat->light, flat->atmosphere,
                      &flat->paint, turned);
}

bool face_add_wall_corner(plan_face *face, const plan_wall *wall, const plan_texture *paint,
                          double along, double height)
{
    // The ends are exact, so that neighbours share their corners to the bit.
    plan_point point = along == 1 ? wall->ends[1] : plan_lerp(wall->ends[0], wall->ends[1], along);
    double distance = wall->along[0] + along * (wall->along[1] - wall->along[0]);
    return add_corner(face, plan_at(point, height), wall->light, wall->atmosphere, paint,
                      (plan_point){distance, height});
}

bool face_add_to_mesh(plan_face *face, const plan_texture *paint, polygon_mesh *mesh,
                      clv_error *error)
{
    polygon made = {.corner_count = (uint32_t)face->corners.count,
                    .material = paint->material,
                    .collision = paint->collision};
    for (size_t i = 0; i < face->corners.count; i++) {
        face->corners.items[i].position =
            plan_placed_point(face->plan, face->corners.items[i].position);
    }
    face->corners.count = 0;
    bool done = mesh_add_face(mesh, made, face->corners.items, error);
    if (done && face->plan->is_placed && transform_mirrors(&face->plan->place)) {
        mesh_flip_polygon(mesh, mesh->polygons.count - 1);
    }
    return done;
}
