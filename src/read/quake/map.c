// Quake .map files: from the parsed source to the scene's brushes, materials and occupants.
#include "base/hash.h"
#include "base/index_table.h"
#include "read/files.h"
#include "read/quake/looks.h"
#include "read/quake/machinery.h"
#include "read/quake/patch.h"
#include "read/quake/projection.h"
#include "read/quake/roles.h"
#include "read/quake/shader_look.h"
#include "read/quake/source.h"

// qbsp takes an entity this near the origin as having no place.
#define UNPLACED_DISTANCE 1e-4

typedef struct map_texture {
    surface named;
    bool has_shader;
    map_image images[MIPTEX_SKY + 1]; // by use
} map_texture;

typedef struct builder {
    reader *in;
    const map_source *source;
    image_store store;
    shader_looks shaders;
    map_texture *textures; // one for each name
    liquid_looks liquids;
    entity_machinery machinery;
    index_table materials;
    uint32_t last_model;
    uint32_t smeared_count, first_smeared_line;

    // The entity in hand.
    entity_kind kind;
    material look;
    uint32_t model;
    clv_vec3 pivot;

    // The brush in hand.
    ARRAY(surface) surfaces;
    ARRAY(brush_side) sides;
} builder;

static uint64_t bits_of(const material *look)
{
    return (uint64_t)look->blend << 5 | (uint64_t)look->thin << 4 | (uint64_t)look->two_sided << 3 |
           (uint64_t)look->unlit << 2 | (uint64_t)look->sky << 1 | (uint64_t)look->passable;
}

// `number` is that of the look's name.
static bool share_material(builder *work, material look, uint32_t number, uint32_t *index)
{
    clv_scene *scene = work->in->scene;
    index_search search = {
        .hash = hash_double(hash_mix(bits_of(&look) << 32, number), (double)look.opacity)};
    while ((*index = index_table_next(&work->materials, &search)) != NO_INDEX) {
        const material *held = &scene->materials.items[*index];
        if (bits_of(held) == bits_of(&look) && held->opacity == look.opacity &&
            held->texture == look.texture && strcmp(held->name, look.name) == 0 &&
            vec3_equal(vec3_from_floats(held->color), vec3_from_floats(look.color))) {
            return true;
        }
    }
    *index = (uint32_t)scene->materials.count;
    return scene_add_material(scene, look, work->in->error) &&
           (index_table_add(&work->materials, search.hash, *index) || FAIL_MEMORY(work->in->error));
}

static void place_texture(builder *work, const map_side *given, const map_image *picture,
                          texture_axis uv[2])
{
    bool is_in_repeats = given->is_in_repeats;
    memcpy(uv, given->uv, sizeof given->uv);
    if (!projection_is_usable(given->plane.normal, uv)) {
        is_in_repeats = false;
        uv[0].offset = uv[1].offset = 0;
        projection_standard(given->plane.normal, 0, uv);
        if (work->smeared_count++ == 0) {
            work->first_smeared_line = given->line;
        }
    }
    for (size_t i = 0; !is_in_repeats && i < 2; i++) {
        double texels = i == 0 ? picture->width : picture->height;
        uv[i] = (texture_axis){vec3_scale(uv[i].axis, 1 / texels), uv[i].offset / texels};
    }
}

static char *shader_name(const builder *work, uint32_t number)
{
    return g_strconcat("textures/", work->source->texture_names.items[number], NULL);
}

// Sets `shown`, of which the look is whole and the rest is as a Quake III shader would have it.
static bool dress(builder *work, uint32_t number, surface kind, shader_look *shown)
{
    material look = look_of_surface(work->look, kind, &work->liquids);
    look.name = work->source->texture_names.items[number];
    map_texture *used = &work->textures[number];
    if (used->has_shader) {
        g_autofree char *name = shader_name(work, number);
        const shader_look *found = shader_looks_find(&work->shaders, name);
        if (found) {
            *shown = *found;
            shown->look.name = look.name;
            shown->look.passable = look.passable;
            shown->look.unlit = !found->takes_lightmap && !found->has_vertex_color;
            shown->look.front_only = true;
        }
        return found != NULL;
    }
    miptex_use use = look.sky ? MIPTEX_SKY : kind.is_fence ? MIPTEX_FENCE : MIPTEX_PLAIN;
    map_image *picture = &used->images[use];
    if (picture->width == 0 &&
        !image_store_load(&work->store, (image_request){.name = look.name, .use = use}, picture)) {
        return false;
    }
    look_with_image(&look, picture, kind.substance);
    *shown = (shader_look){.look = look, .picture = *picture, .uv_scale = {1, 1}};
    return true;
}

static bool dress_side(builder *work, const map_side *given, surface kind, brush_side *side)
{
    shader_look shown;
    if (!dress(work, given->texture, kind, &shown)) {
        return false;
    }
    place_texture(work, given, &shown.picture, side->uv);
    for (size_t i = 0; i < 2; i++) {
        side->uv[i] = (texture_axis){vec3_scale(side->uv[i].axis, shown.uv_scale[i]),
                                     side->uv[i].offset * shown.uv_scale[i]};
    }
    return shown.is_hidden || share_material(work, shown.look, given->texture, &side->material);
}

static bool add_patch(builder *work, const map_brush *given)
{
    surface kind = work->textures[given->texture].named;
    shader_look shown;
    if (kind.is_hidden || work->kind == ENTITY_TRIGGER) {
        return true;
    }
    if (!dress(work, given->texture, kind, &shown)) {
        return false;
    }
    vertex *controls = work->source->controls.items + given->first_control;
    for (size_t i = 0; i < (size_t)given->columns * given->rows; i++) {
        controls[i].uv[0] *= shown.uv_scale[0];
        controls[i].uv[1] *= shown.uv_scale[1];
    }
    patch curved = {controls, given->columns, given->rows, 0, given->line, shown.is_inside_out};
    shown.look.thin = true;
    return shown.is_hidden || (share_material(work, shown.look, given->texture, &curved.material) &&
                               scene_add_patch(work->in->scene, &curved, work->in->error));
}

static bool add_brush(builder *work, const map_brush *given)
{
    size_t count = given->side_count;
    if (!ARRAY_RESIZE(work->surfaces, count) || !ARRAY_RESIZE(work->sides, count)) {
        return FAIL_MEMORY(work->in->error);
    }
    surface *surfaces = work->surfaces.items;
    for (size_t i = 0; i < count; i++) {
        const map_side *side = &work->source->sides.items[given->first_side + i];
        surfaces[i] =
            surface_with_flags(work->textures[side->texture].named, side->contents, side->flags);
    }
    // An origin brush marks what its entity turns about, and the entity is shown unturned.
    substance made_of = substance_of_brush(surfaces, count);
    if (made_of == SUBSTANCE_ORIGIN) {
        work->pivot = (clv_vec3){0, 0, 0};
        for (size_t i = 0; i < count; i++) {
            clv_plane side = work->source->sides.items[given->first_side + i].plane;
            work->pivot = vec3_add_scaled(work->pivot, side.normal, side.offset / 2);
        }
        return true;
    }
    brush solid = brush_with_role(work->kind, surfaces, count);
    solid.model = work->model;
    solid.line = given->line;
    solid.position =
        count > 0 ? work->source->sides.items[given->first_side].point : solid.position;
    for (size_t i = 0; i < count; i++) {
        const map_side *side = &work->source->sides.items[given->first_side + i];
        work->sides.items[i] =
            (brush_side){.plane = side->plane,
                         .material = NO_INDEX,
                         .is_hint = solid.role == BRUSH_HINT &&
                                    (surfaces[i].is_splitter || work->kind == ENTITY_AREA_PORTAL)};
        // Any side of what can be entered must let traces through, whatever its own texture says.
        if ((substance_is_liquid(made_of) && !substance_is_liquid(surfaces[i].substance)) ||
            made_of == SUBSTANCE_MIST) {
            surfaces[i].substance = made_of;
        }
        if (brush_role_is_drawn(solid.role) && !surfaces[i].is_hidden &&
            !dress_side(work, side, surfaces[i], &work->sides.items[i])) {
            return false;
        }
    }
    return scene_add_brush(work->in->scene, solid, work->sides.items, count, work->in->error);
}

// The origin of an entity with brushes is only a pivot, and may lie anywhere.
static bool add_point_entity(builder *work, const entity *thing)
{
    const char *origin = entity_text(thing, "origin");
    if (*origin && !entity_has_vector(thing, "origin")) {
        scene_warn(work->in->scene, WARNING_BAD_GEOMETRY,
                   "line %u: left out an entity whose origin \"%.60s\" is not three numbers",
                   thing->line, origin);
        return true;
    }
    occupant found = {entity_text(thing, "classname"), entity_vector(thing, "origin"), thing->line};
    return entity_is(thing, "worldspawn") || vec3_length(found.position) < UNPLACED_DISTANCE ||
           entity_number(thing, "_nofill") != 0 || entity_number(thing, "_lightgrid_hint") != 0 ||
           scene_add_occupant(work->in->scene, found, work->in->error);
}

static bool add_entity(builder *work, const entity *thing)
{
    if (!thing->has_geometry) {
        return add_point_entity(work, thing);
    }
    if (entity_number(thing, "_omitbrushes") != 0) {
        return true;
    }
    work->kind = entity_kind_of(thing);
    work->look = look_of_entity(thing);
    work->model = entity_kind_is_model(work->kind) ? ++work->last_model : WORLD_MODEL;
    bool done = scene_add_owner(work->in->scene, entity_text(thing, "classname"), thing->line,
                                work->in->error);
    for (size_t i = 0; done && i < thing->brush_count; i++) {
        const map_brush *given = &work->source->brushes.items[thing->first_brush + i];
        done = given->columns > 0 ? add_patch(work, given) : add_brush(work, given);
    }
    return done;
}

static bool add_with_machinery(builder *work, const entity *thing)
{
    const clv_scene *scene = work->in->scene;
    machine parts = {.kind = MACHINE_MODEL,
                     .index = (uint32_t)scene->brushwork.brushes.count,
                     .first_vertex = (uint32_t)scene->vertices.count};
    work->pivot = entity_vector(thing, "origin");
    if (!add_entity(work, thing)) {
        return false;
    }
    parts.brush_count = (uint32_t)scene->brushwork.brushes.count - parts.index;
    parts.vertex_count = (uint32_t)scene->vertices.count - parts.first_vertex;
    parts.pivot = work->pivot;
    return entity_add_machinery(&work->machinery, thing, machine_parts_bounds(scene, &parts),
                                parts);
}

// Drops what TrenchBroom would not export. It writes each layer or group before its members, and
// keeps the default layer's settings in the world's entity.
static void drop_omitted_layers(entity_array *entities, const entity *world)
{
    const char *omit = "_tb_layer_omit_from_export";
    g_autoptr(GHashTable) omitted = g_hash_table_new(g_str_hash, g_str_equal);
    if (entity_number(world, omit) != 0) {
        g_hash_table_add(omitted, (char *)"");
    }
    size_t kept = 0;
    for (size_t i = 0; i < entities->count; i++) {
        const entity *thing = &entities->items[i];
        const char *group = entity_text(thing, "_tb_group"), *id = entity_text(thing, "_tb_id");
        const char *parent = *group ? group : entity_text(thing, "_tb_layer");
        bool is_layer = name_matches(entity_text(thing, "_tb_type"), "_tb_layer");
        if (is_layer ? entity_number(thing, omit) == 0 : !g_hash_table_contains(omitted, parent)) {
            entities->items[kept++] = *thing;
        } else if (*id) {
            g_hash_table_add(omitted, (char *)id);
        }
    }
    entities->count = kept;
}

static bool build(reader *in, const map_source *source, const entity *world)
{
    builder work = {.in = in,
                    .source = source,
                    .textures = ALLOCATE(map_texture, source->texture_names.count),
                    .liquids = looks_of_liquids(world)};
    if (!work.textures) {
        return FAIL_MEMORY(in->error);
    }
    bool done = image_store_open(&work.store, in, entity_wads(world));
    entity_machinery_open(&work.machinery, in, source);
    shader_looks_open(&work.shaders, &work.store);
    for (uint32_t i = 0; i < source->texture_names.count; i++) {
        g_autofree char *name = shader_name(&work, i);
        shader script;
        map_texture *used = &work.textures[i];
        used->has_shader = shader_scripts_find(&work.shaders.scripts, name, &script);
        used->named =
            used->has_shader ? script.kind : surface_of_name(source->texture_names.items[i]);
    }
    for (size_t i = 0; done && i < source->entities.count; i++) {
        done = add_with_machinery(&work, &source->entities.items[i]);
    }
    if (work.smeared_count > 0) {
        scene_warn(in->scene, WARNING_BAD_GEOMETRY,
                   "reset the texture of %u %s whose axes would smear it (%sline %u)",
                   work.smeared_count, work.smeared_count == 1 ? "side" : "sides",
                   work.smeared_count == 1 ? "" : "the first: ", work.first_smeared_line);
    }
    entity_machinery_close(&work.machinery);
    shader_looks_close(&work.shaders);
    image_store_close(&work.store);
    index_table_free(&work.materials);
    free(work.textures);
    ARRAY_FREE(work.surfaces);
    ARRAY_FREE(work.sides);
    return done;
}

bool read_quake_map(reader *in)
{
    in->scene->format = "map";
    map_source source = {0};
    g_autoptr(GBytes) text = reader_text(in);
    bool done = text && map_source_parse(in, text, &source);
    if (done) {
        entity world = map_source_world(&source);
        drop_omitted_layers(&source.entities, &world);
        in->scene->start = entities_start(source.entities.items, source.entities.count);
        done = source.brushes.count == 0 || build(in, &source, &world);
    }
    map_source_free(&source);
    return done;
}
