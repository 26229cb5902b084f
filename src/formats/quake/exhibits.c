// What a mapper asks to see: entities' models, and triggers and clip brushes as glass. Each is a
// mover that stands still, so that it is drawn in exact order and changes no cell.
#include "formats/common/files.h"
#include "formats/quake/cast.h"
#include "formats/quake/models.h"
#include "formats/quake/roles.h"
#include "source/add_mover.h"

#define GLASS_SHARE 0.25F

// Glass is drawn this far inside its brush, which often lies flush with a wall.
#define GLASS_INSET 0.25

// Past so many triangles in all, the remaining entities are only boxes.
#define MOST_TRIANGLES 500000U

typedef struct exhibitor {
    const level_cast *cast;
    image_store *store;
    clv_source *source;
    clv_error *error;
    GHashTable *models; // of each path and skin, a polygon_mesh
    size_t triangle_count;
    uint32_t trigger_glass, clip_glass;
} exhibitor;

static void destroy_mesh(void *mesh)
{
    mesh_free(mesh);
    g_free(mesh);
}

// The keys look as the world's kind says: of the Middle Ages, of metal or of a base.
static char *model_path(const level_cast *cast, const map_entity *thing, size_t *skin)
{
    const char *own = entity_text(thing, "model");
    const entity_class *known = entity_class_of(thing, cast->play.game);
    *skin = entity_is(thing, "item_armorInv") ? 2 : entity_is(thing, "item_armor2");
    if (file_has_extension(own, ".mdl .md3")) {
        // A compiled level has its misc_models among its surfaces.
        return cast->in->source->brushwork.is_compiled && entity_is(thing, "misc_model")
                   ? NULL
                   : g_strdup(own);
    }
    char *path = known ? g_strdup(known->model) : NULL;
    if (path && known->kind == FIGURE_KEY) {
        path[strlen("progs/")] =
            "wmb"[(int)clamp(entity_number(&cast->parsed->world, "worldtype"), 0, 2)];
    }
    return path;
}

static bool add_model(exhibitor *work, map_figure *shown)
{
    const map_entity *thing = work->cast->members[shown->object.index].thing;
    size_t skin;
    g_autofree char *path = model_path(work->cast, thing, &skin);
    if (!path || work->triangle_count > MOST_TRIANGLES) {
        return true;
    }
    g_autofree char *key = g_strdup_printf("%zu %s", skin, path);
    polygon_mesh *model = g_hash_table_lookup(work->models, key);
    if (!model) {
        model = g_new0(polygon_mesh, 1);
        g_hash_table_insert(work->models, g_steal_pointer(&key), model);
        if (!model_read(work->store, path, skin, model)) {
            return false;
        }
    }
    shown->is_drawn = model->polygons.count > 0;
    work->triangle_count += model->polygons.count;
    polygon_mesh *mesh = &work->source->mesh;
    size_t first_polygon = mesh->polygons.count, first_vertex = mesh->vertices.count;
    if (!shown->is_drawn) {
        return true;
    }
    if (!mesh_append(mesh, model, 0, 0, work->error) ||
        !source_detach_mover(work->source, first_polygon, first_vertex, (course){.turn_seconds = 0},
                             work->error)) {
        return false;
    }
    clv_vec3 heading = entity_heading(thing);
    transform place = transform_rotation(vec3_axis(2), atan2(heading.y, heading.x));
    place.origin = entity_vector(thing, "origin");
    mover_stand_at(&work->source->movers.items[work->source->movers.count - 1], place);
    return true;
}

static bool add_pane(exhibitor *work, winding side, clv_box bounds, uint32_t material_index)
{
    clv_vec3 centre = box_centre(bounds), half = box_half_size(bounds);
    g_autofree clv_vec3 *corners = g_new(clv_vec3, side.count);
    for (size_t i = 0; i < side.count; i++) {
        corners[i] = side.points[i];
        for (int axis = 0; axis < 3; axis++) {
            double middle = vec3_along(centre, axis), size = vec3_along(half, axis);
            double share = size > 2 * GLASS_INSET ? 1 - GLASS_INSET / size : 1;
            corners[i] = vec3_with(corners[i], axis,
                                   middle + share * (vec3_along(corners[i], axis) - middle));
        }
    }
    return !polygon_has_area(side) ||
           mesh_add_winding(&work->source->mesh,
                            (polygon){.material = material_index, .collision = {true, true}},
                            (winding){corners, side.count}, work->error);
}

// The brush may be NULL, for a box.
static bool add_glass(exhibitor *work, const brush *solid, clv_box bounds, uint32_t material_index)
{
    const brush_set *set = &work->source->brushwork;
    size_t first_polygon = work->source->mesh.polygons.count,
           first_vertex = work->source->mesh.vertices.count;
    bool done = true;
    for (unsigned i = 0; done && i < (solid ? solid->side_count : 6); i++) {
        clv_vec3 corners[4];
        box_side(bounds, i % 6, corners);
        done = add_pane(work,
                        solid ? brush_side_winding(set, &set->sides.items[solid->first_side + i])
                              : (winding){corners, 4},
                        bounds, material_index);
    }
    return done && source_detach_mover(work->source, first_polygon, first_vertex,
                                       (course){.turn_seconds = 0}, work->error);
}

static bool add_glass_material(exhibitor *work, const char *name, const float color[3],
                               uint32_t *index)
{
    clv_material glass = clv_plain_material();
    glass.name = name;
    glass.blend = CLV_BLEND_ALPHA;
    glass.opacity = GLASS_SHARE;
    glass.front_only = true;
    memcpy(glass.color, color, sizeof glass.color);
    *index = (uint32_t)work->source->materials.count;
    return source_add_material(work->source, glass, work->error);
}

// The game takes a trigger to be the box round its brushes.
static bool add_volumes(exhibitor *work)
{
    const brush_set *set = &work->source->brushwork;
    bool done =
        add_glass_material(work, "trigger", (float[]){1, 0.55F, 0.1F}, &work->trigger_glass) &&
        add_glass_material(work, "clip", (float[]){0.75F, 0.3F, 1}, &work->clip_glass);
    for (size_t i = 0; done && i < work->cast->count; i++) {
        const cast_member *member = &work->cast->members[i];
        done = !member->is_present || !member_has_shape(member) ||
               entity_kind_of(member->thing) != ENTITY_TRIGGER ||
               add_glass(work, NULL, member->bounds, work->trigger_glass);
    }
    for (size_t i = 0; done && !set->is_compiled && i < set->brushes.count; i++) {
        const brush *solid = &set->brushes.items[i];
        done = solid->role != BRUSH_CLIP || add_glass(work, solid, solid->bounds, work->clip_glass);
    }
    return done;
}

bool cast_add_exhibits(const level_cast *cast, image_store *store)
{
    g_autoptr(GHashTable) models =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, destroy_mesh);
    exhibitor work = {cast, store, cast->in->source, cast->in->error, .models = models};
    bool done = true;
    for (size_t i = 0; done && i < work.source->rules.figures.count; i++) {
        done = add_model(&work, &work.source->rules.figures.items[i]);
    }
    return done && add_volumes(&work);
}
