// Turns a parsed Quake .map file into the source's brushes, materials and flood seeds.
#include "formats/quake/map.h"

#include "base/hash.h"
#include "base/index_table.h"
#include "formats/common/files.h"
#include "formats/quake/air.h"
#include "formats/quake/cast.h"
#include "formats/quake/check_brushes.h"
#include "formats/quake/dialect.h"
#include "formats/quake/external.h"
#include "formats/quake/lights.h"
#include "formats/quake/materials.h"
#include "formats/quake/omissions.h"
#include "formats/quake/patch.h"
#include "formats/quake/projection.h"
#include "formats/quake/roles.h"
#include "formats/quake/shader_material.h"
#include "formats/quake/shader_stages.h"
#include "formats/quake/styles.h"

// qbsp takes an entity this near the origin as having no place.
#define UNPLACED_DISTANCE 1e-4

typedef struct map_texture {
    surface named;
    bool has_shader, is_fog;
    wal_flags usual;                  // for a side that states none
    map_image images[MIPTEX_SKY + 1]; // by use
    clv_material sky;                 // once its image is loaded
} map_texture;

typedef struct builder {
    reader *in;
    const map_text *parsed;
    map_purpose purpose;
    image_store *store;
    shader_materials shaders;
    map_texture *textures; // one for each name
    bool is_quake_3, has_wals;
    liquid_opacities liquids;
    quake_play play;
    index_table materials, checked_brushes;
    uint32_t last_model;
    uint32_t smeared_count, first_smeared_line;

    // The entity in hand.
    entity_kind kind;
    clv_material material;
    bool is_passable;
    uint32_t model;
    clv_vec3 pivot;

    // The brush in hand.
    ARRAY(surface) surfaces;
    ARRAY(brush_side) sides;
} builder;

static uint64_t bits_of(const clv_material *material)
{
    return (uint64_t)material->blend << 3 | (uint64_t)material->two_sided << 2 |
           (uint64_t)material->unlit << 1 | (uint64_t)material->sky;
}

// Finds an equal material in the source, or adds this one. `number` is the index of its texture's
// name.
static bool share_material(builder *work, const shader_material *shown, uint32_t number,
                           uint32_t *index)
{
    clv_material material = shown->material;
    clv_source *source = work->in->source;
    index_search search = {
        .hash = hash_double(hash_mix(bits_of(&material) << 32, number), (double)material.opacity)};
    while ((*index = index_table_next(&work->materials, &search)) != NO_INDEX) {
        const clv_material *held = &source->materials.items[*index];
        if (bits_of(held) == bits_of(&material) && held->opacity == material.opacity &&
            held->texture == material.texture && held->ripple == material.ripple &&
            strcmp(held->name, material.name) == 0 &&
            vec3_equal(vec3_from_floats(held->color), vec3_from_floats(material.color))) {
            return true;
        }
    }
    *index = (uint32_t)source->materials.count;
    return (shown->stage_count == 0 ||
            shader_stages_add(shown, SURFACE_SHADED, work->in, &material)) &&
           source_add_material(source, material, work->in->error) &&
           (index_table_add(&work->materials, search.hash, *index) || FAIL_MEMORY(work->in->error));
}

static void place_texture(builder *work, const map_brush_side *given, const map_image *picture,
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
    return g_strconcat("textures/", work->parsed->texture_names.items[number], NULL);
}

static quake_game game_of(const builder *work)
{
    bool has_flags = work->parsed->sides.count > 0 && work->parsed->sides.items->has_flags;
    return work->is_quake_3              ? GAME_QUAKE_3
           : work->has_wals || has_flags ? GAME_QUAKE_2
                                         : GAME_QUAKE;
}

static bool dress_sky(builder *work, const map_image *picture, clv_material *sky)
{
    if (work->purpose != MAP_TO_SHOW || work->is_quake_3) {
        return true;
    }
    clv_material box = clv_plain_material();
    box.name = sky->name;
    box.sky = true;
    if (!air_load_sky_box(work->store, &work->parsed->world, game_of(work), &box)) {
        return false;
    }
    *sky = box.texture != NO_INDEX ? box : *sky;
    return box.texture != NO_INDEX || picture->is_missing ||
           air_load_sky_layers(work->store, (image_request){.name = sky->name}, sky);
}

// Sets `shown` to the material of a texture on the current entity. A texture with no Quake III
// shader gets the defaults for the other members.
static bool find_material(builder *work, uint32_t number, surface kind, shader_material *shown)
{
    clv_material material = material_of_surface(work->material, kind, &work->liquids);
    material.name = work->parsed->texture_names.items[number];
    map_texture *used = &work->textures[number];
    if (used->has_shader) {
        g_autofree char *name = shader_name(work, number);
        const shader_material *found = shader_materials_find(&work->shaders, name);
        if (found) {
            *shown = *found;
            shown->material.name = material.name;

            shown->material.unlit = !found->takes_lightmap && !found->has_vertex_color;
            shown->material.front_only = true;
        }
        return found != NULL;
    }
    miptex_use use = material.sky ? MIPTEX_SKY : kind.is_fence ? MIPTEX_FENCE : MIPTEX_PLAIN;
    map_image *picture = &used->images[use];
    bool is_new = picture->width == 0;
    if (is_new && !image_store_load(work->store, (image_request){.name = material.name, .use = use},
                                    picture)) {
        return false;
    }
    material_with_image(&material, picture, kind.substance);
    if (material.sky && is_new) {
        used->sky = material;
        if (!dress_sky(work, picture, &used->sky)) {
            return false;
        }
    }
    *shown = (shader_material){
        .material = material.sky ? used->sky : material, .picture = *picture, .uv_scale = {1, 1}};
    return true;
}

static bool texture_side(builder *work, const map_brush_side *given, surface kind, brush_side *side)
{
    shader_material shown;
    if (!find_material(work, given->texture, kind, &shown)) {
        return false;
    }
    side->collision = collision_of_surface(work->is_passable, kind);
    place_texture(work, given, &shown.picture, side->uv);
    for (size_t i = 0; i < 2; i++) {
        side->uv[i] = (texture_axis){vec3_scale(side->uv[i].axis, shown.uv_scale[i]),
                                     side->uv[i].offset * shown.uv_scale[i]};
    }
    return shown.is_hidden || share_material(work, &shown, given->texture, &side->material);
}

static bool add_patch(builder *work, const map_brush *given)
{
    surface kind = work->textures[given->texture].named;
    shader_material shown;
    if (kind.is_hidden || work->kind == ENTITY_TRIGGER) {
        return true;
    }
    if (!find_material(work, given->texture, kind, &shown)) {
        return false;
    }
    vertex *controls = work->parsed->controls.items + given->first_control;
    for (size_t i = 0; i < (size_t)given->columns * given->rows; i++) {
        controls[i].uv[0] *= shown.uv_scale[0];
        controls[i].uv[1] *= shown.uv_scale[1];
    }
    patch curved = {controls,
                    given->columns,
                    given->rows,
                    0,
                    given->line,
                    shown.is_inside_out,
                    collision_of_surface(work->is_passable, kind)};
    curved.collision.thin = true;
    return shown.is_hidden || (share_material(work, &shown, given->texture, &curved.material) &&
                               source_add_patch(work->in->source, &curved, work->in->error));
}

// Quake III's editors write numbers too, but they are stale. q3map reads only the bit for detail.
static surface surface_of_side(const builder *work, const map_brush_side *side)
{
    const map_texture *used = &work->textures[side->texture];
    if (work->is_quake_3) {
        surface kind = used->named;
        kind.is_detail |= (side->contents & CONTENTS_DETAIL) != 0;
        return kind;
    }
    return side->has_flags
               ? surface_with_flags(used->named, side->contents, side->flags)
               : surface_with_flags(used->named, used->usual.contents, used->usual.flags);
}

// If the brush that was just added has a fog's shader, that fills its box, and is seen from above.
static bool fill_with_fog(builder *work, const map_brush *given)
{
    clv_source *source = work->in->source;
    for (size_t i = 0; work->purpose == MAP_TO_SHOW && i < given->side_count; i++) {
        uint32_t number = work->parsed->sides.items[given->first_side + i].texture;
        if (!work->textures[number].is_fog) {
            continue;
        }
        g_autofree char *name = shader_name(work, number);
        const shader_material *shown = shader_materials_find(&work->shaders, name);
        if (!shown) {
            return false;
        }
        fog_volume fog = shown->fog;
        fog.bounds = source->brushwork.brushes.items[source->brushwork.brushes.count - 1].bounds;
        fog.surface = (clv_plane){{0, 0, 1}, fog.bounds.max.z};
        return ARRAY_PUSH(source->fogs, fog) || FAIL_MEMORY(work->in->error);
    }
    return true;
}

// `number` is the brush's among its entity's.
static bool add_brush(builder *work, const map_brush *given, size_t number)
{
    size_t count = given->side_count;
    if (!ARRAY_RESIZE(work->surfaces, count) || !ARRAY_RESIZE(work->sides, count)) {
        return FAIL_MEMORY(work->in->error);
    }
    surface *surfaces = work->surfaces.items;
    for (size_t i = 0; i < count; i++) {
        surfaces[i] = surface_of_side(work, &work->parsed->sides.items[given->first_side + i]);
    }
    // An origin brush marks what its entity turns about, and the entity is shown unturned.
    substance made_of = substance_of_brush(surfaces, count);
    if (made_of == SUBSTANCE_ORIGIN) {
        work->pivot = (clv_vec3){0, 0, 0};
        for (size_t i = 0; i < count; i++) {
            clv_plane side = work->parsed->sides.items[given->first_side + i].plane;
            work->pivot = vec3_add_scaled(work->pivot, side.normal, side.offset / 2);
        }
        return true;
    }
    brush solid = brush_with_role(work->kind, surfaces, count);
    solid.model = work->model;
    if (work->purpose == MAP_TO_COMPILE && work->model != WORLD_MODEL &&
        solid.contents != CLV_CONTENTS_EMPTY) {
        solid.contents = CLV_CONTENTS_SOLID;
    }
    solid.line = given->line;
    solid.position =
        count > 0 ? work->parsed->sides.items[given->first_side].point : solid.position;
    for (size_t i = 0; i < count; i++) {
        const map_brush_side *side = &work->parsed->sides.items[given->first_side + i];
        work->sides.items[i] =
            (brush_side){.plane = side->plane,
                         .material = NO_INDEX,
                         .is_hint = solid.role == BRUSH_HINT &&
                                    (surfaces[i].is_splitter || work->kind == ENTITY_AREA_PORTAL)};
        // Every side of a liquid or a mist must let traces through, whatever its own texture says.
        if ((substance_is_liquid(made_of) && !substance_is_liquid(surfaces[i].substance)) ||
            made_of == SUBSTANCE_MIST) {
            surfaces[i].substance = made_of;
        }
        if (brush_role_is_drawn(solid.role) && !surfaces[i].is_hidden &&
            !texture_side(work, side, surfaces[i], &work->sides.items[i])) {
            return false;
        }
    }
    clv_source *source = work->in->source;
    size_t before = source->brushwork.brushes.count;
    bool done = source_add_brush(source, solid, work->sides.items, count, work->in->error);
    if (source->brushwork.brushes.count > before && reader_findings(work->in)) {
        check_last_brush(work->in, &work->checked_brushes, number, surfaces, count);
    }
    return done && (source->brushwork.brushes.count == before || fill_with_fog(work, given));
}

// The origin of an entity with brushes is only a pivot, and may lie anywhere.
static bool add_point_entity(builder *work, const map_entity *thing)
{
    const char *origin = entity_text(thing, "origin");
    if (*origin && !entity_has_vector(thing, "origin")) {
        source_warn(work->in->source, WARNING_BAD_GEOMETRY,
                    "line %u: left out an entity whose origin \"%.60s\" is not three numbers",
                    thing->line, origin);
        return true;
    }
    flood_seed found = {entity_text(thing, "classname"), entity_vector(thing, "origin"),
                        thing->line};
    return entity_is(thing, "worldspawn") || vec3_length(found.position) < UNPLACED_DISTANCE ||
           entity_number(thing, "_nofill") != 0 || entity_number(thing, "_lightgrid_hint") != 0 ||
           source_add_flood_seed(work->in->source, found, work->in->error);
}

static bool add_entity(builder *work, const map_entity *thing)
{
    if (!thing->has_geometry) {
        return add_point_entity(work, thing);
    }
    if (entity_number(thing, "_omitbrushes") != 0) {
        return true;
    }
    work->kind = entity_kind_of(thing);
    work->material = material_of_entity(thing);
    work->is_passable = entity_is_passable(thing);
    work->model = entity_has_model(thing) ? ++work->last_model : WORLD_MODEL;
    if (work->purpose == MAP_TO_COMPILE && work->model != WORLD_MODEL) {
        work->kind = ENTITY_MODEL;
    } else if (work->model != WORLD_MODEL && entity_is_filtered_out(thing, work->play)) {
        work->kind = ENTITY_TRIGGER;
    }
    clv_source *source = work->in->source;
    geometry_range mark = source_mark(source);
    bool done = true;
    for (size_t i = 0; done && i < thing->brush_count; i++) {
        const map_brush *given = &work->parsed->brushes.items[thing->first_brush + i];
        done = given->columns > 0 ? add_patch(work, given) : add_brush(work, given, i);
    }
    named_part part = {entity_text(thing, "classname"), thing->line,
                       (uint32_t)(thing - work->parsed->entities.items),
                       source_range_since(source, mark)};
    return done && source_add_part(source, part, work->in->error);
}

static bool add_member(builder *work, cast_member *member)
{
    const map_entity *thing = member->thing;
    const clv_source *source = work->in->source;
    machine parts = {.kind = MACHINE_MODEL,
                     .index = (uint32_t)source->brushwork.brushes.count,
                     .first_vertex = (uint32_t)source->mesh.vertices.count};
    work->pivot = entity_vector(thing, "origin");
    if (!add_entity(work, thing)) {
        return false;
    }
    parts.brush_count = (uint32_t)source->brushwork.brushes.count - parts.index;
    parts.vertex_count = (uint32_t)source->mesh.vertices.count - parts.first_vertex;
    parts.pivot = work->pivot;
    member->shape = parts;
    member->bounds = machine_parts_bounds(source, &parts);
    return true;
}

// Finds each texture's shader or .wal, which also tell the game.
static void look_up_textures(builder *work, const char *text)
{
    bool has_shaders = false, has_wals = false;
    for (uint32_t i = 0; i < work->parsed->texture_names.count; i++) {
        const char *own_name = work->parsed->texture_names.items[i];
        g_autofree char *name = shader_name(work, i);
        shader script;
        map_texture *used = &work->textures[i];
        used->has_shader = shader_scripts_find(&work->shaders.scripts, name, &script);
        used->named = used->has_shader ? script.kind : surface_of_name(own_name);
        used->is_fog = used->has_shader && script.is_fog;
        has_shaders |= used->has_shader;
        has_wals |= !used->has_shader && !wad_set_find(&work->store->wads, own_name) &&
                    loose_image_flags(&work->store->loose, name, &used->usual);
    }
    work->has_wals = has_wals;
    work->is_quake_3 = map_is_for_quake_3(text, work->parsed, has_wals, has_shaders);
}

bool map_build(image_store *store, const map_text *parsed, const char *text, map_purpose purpose)
{
    reader *in = store->in;
    builder work = {in,
                    parsed,
                    purpose,
                    store,
                    .textures = ALLOCATE(map_texture, parsed->texture_names.count),
                    .liquids = liquid_opacities_of(&parsed->world)};
    if (!work.textures) {
        return FAIL_MEMORY(in->error);
    }
    shader_materials_open(&work.shaders, store);
    look_up_textures(&work, text);
    bool done = quake_play_of(in, parsed, game_of(&work), &work.play);
    level_cast cast = cast_open(in, parsed, work.play);
    for (size_t i = 0; done && i < cast.count; i++) {
        done = add_member(&work, &cast.members[i]);
    }
    done = done && cast_finish(&cast, store) &&
           (purpose != MAP_TO_SHOW || air_add_fog(&parsed->world, game_of(&work), in));
    // The later games' lights follow other rules, and most of their light is from surfaces.
    done =
        done && (work.is_quake_3 || work.has_wals || map_add_lights(in->source, parsed, in->error));
    if (work.smeared_count > 0) {
        source_warn(in->source, WARNING_BAD_GEOMETRY,
                    "reset the texture of %u %s whose axes would smear it (%sline %u)",
                    work.smeared_count, work.smeared_count == 1 ? "side" : "sides",
                    work.smeared_count == 1 ? "" : "the first: ", work.first_smeared_line);
    }
    cast_close(&cast);
    shader_materials_close(&work.shaders);
    if (purpose == MAP_TO_SHOW) {
        warn_of_undrawn_entities(in->source, parsed,
                                 work.is_quake_3 && !in->job->options.shows_entities);
    }
    index_table_free(&work.materials);
    index_table_free(&work.checked_brushes);
    free(work.textures);
    ARRAY_FREE(work.surfaces);
    ARRAY_FREE(work.sides);
    return done;
}

bool read_quake_map(reader *in)
{
    in->source->format = "map";
    map_text parsed = {0};
    g_autoptr(GBytes) text = reader_text(in);
    bool done = text && map_text_parse(in, text, &parsed);
    if (done) {
        map_text_drop_omitted_layers(&parsed);
        in->source->start = entities_start(parsed.entities.items, parsed.entities.count);
        done = entities_keep(&parsed.entities, in->source, in->error) &&
               map_text_place_externals(in, &parsed);
        // Past the game's limit, the remaining lights only stay as they are.
        styles_assign(&parsed, NULL);
        if (done && parsed.brushes.count > 0) {
            image_store store;
            done = image_store_open(&store, in, entity_wads(&parsed.world)) &&
                   map_build(&store, &parsed, g_bytes_get_data(text, NULL), MAP_TO_SHOW);
            image_store_close(&store);
        }
    }
    map_text_free(&parsed);
    return done;
}
