// Compiled levels: the steps that all their formats share.
#include "formats/quake/bsp/level.h"

#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/quake/air.h"
#include "formats/quake/bsp/contents.h"
#include "formats/quake/materials.h"
#include "formats/quake/roles.h"

static gint64 material_key(const placed_model *owner, uint32_t number, unsigned variant)
{
    return (gint64)((uint64_t)owner->material_id << 40 | (uint64_t)variant << 32 | number);
}

uint32_t level_material(const bsp_level *level, const placed_model *owner, uint32_t number,
                        unsigned variant)
{
    gint64 key = material_key(owner, number, variant);
    const uint32_t *index = g_hash_table_lookup(level->materials, &key);
    return index ? *index : NO_INDEX;
}

bool level_add_material(bsp_level *level, const placed_model *owner, uint32_t number,
                        unsigned variant, clv_material material, uint32_t *index)
{
    gint64 key = material_key(owner, number, variant);
    *index = (uint32_t)level->in->source->materials.count;
    g_hash_table_insert(level->materials, g_memdup2(&key, sizeof key),
                        g_memdup2(index, sizeof *index));
    material.front_only = true;
    return source_add_material(level->in->source, material, level->in->error);
}

bool level_may_go_on(const bsp_level *level)
{
    const clv_source *source = level->in->source;
    return !level->file.is_damaged &&
           (MAX(source->mesh.vertices.count, source->mesh.corners.count) +
                    4 * source->billboards.count <=
                LIMIT_QUAKE_CORNERS ||
            FAIL(level->in->error, CLV_ERROR_LIMIT, "the faces have more than %u million corners",
                 LIMIT_QUAKE_CORNERS / 1000000));
}

char *level_name(const bsp_level *level)
{
    char *name = g_path_get_basename(level->in->member ? level->in->member : level->in->path);
    *strrchr(name, '.') = '\0';
    return name;
}

// The world can be shown without its entities, so a syntax error loses only those after it.
static bool read_entities(bsp_level *level)
{
    byte_span lump = level->file.lumps[LUMP_ENTITIES];
    char *text = g_strndup((const char *)lump.start, lump.size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    clv_error cause = {0};
    reader quiet = *level->in;
    quiet.error = &cause;
    if (!map_text_parse(&quiet, bytes, &level->parsed)) {
        source_warn(quiet.source, WARNING_BAD_GEOMETRY, "left out the entities from %s",
                    cause.message);
    }
    level->world = level->parsed.world;
    quiet.source->start =
        entities_start(level->parsed.entities.items, level->parsed.entities.count);
    return (cause.code != CLV_ERROR_MEMORY || FAIL_MEMORY(level->in->error)) &&
           entities_keep(&level->parsed.entities, quiet.source, level->in->error);
}

static bool place_model(bsp_level *level, uint32_t index, const map_entity *thing, clv_vec3 origin,
                        clv_material material)
{
    placed_model placed = {bsp_model_at(&level->file, index),
                           origin,
                           material,
                           0,
                           thing ? entity_text(thing, "classname") : "worldspawn",
                           .thing = thing,
                           .is_passable = thing && entity_is_passable(thing)};
    const placed_model *earlier = level->models.items;
    while (placed.material_id < level->models.count &&
           (earlier[placed.material_id].material.opacity != material.opacity ||
            earlier[placed.material_id].material.blend != material.blend)) {
        placed.material_id++;
    }
    if (level->models.count == LIMIT_BSP_MODELS) {
        return FAIL(level->in->error, CLV_ERROR_LIMIT, "more than %u entities have brushes",
                    LIMIT_BSP_MODELS);
    }
    return bsp_holds(&level->file, LUMP_FACES, placed.model.first_face, placed.model.face_count) &&
           (ARRAY_PUSH(level->models, placed) || FAIL_MEMORY(level->in->error));
}

uint32_t level_model_number(const bsp_level *level, const map_entity *thing)
{
    const char *name = entity_text(thing, "model");
    guint64 index = 0;
    return name[0] == '*' &&
                   g_ascii_string_to_unsigned(name + 1, 10, 1, UINT32_MAX, &index, NULL) &&
                   index < bsp_count(&level->file, LUMP_MODELS)
               ? (uint32_t)index
               : NO_INDEX;
}

bool level_add_models(bsp_level *level, face_adder add, void *context)
{
    clv_source *source = level->in->source;
    const map_entity_array *entities = &level->parsed.entities;
    // The game takes the first entity as the world.
    uint32_t world = entities->count > 0 && entity_is(entities->items, "worldspawn") ? 0 : NO_INDEX;
    bool done = true;
    for (size_t m = 0; done && m < level->models.count; m++) {
        placed_model *owner = &level->models.items[m];
        geometry_range mark = source_mark(source);
        owner->first_vertex = (uint32_t)source->mesh.vertices.count;
        for (uint32_t i = 0; done && i < owner->model.face_count; i++) {
            done = add(context, owner, owner->model.first_face + i) && level_may_go_on(level);
        }
        owner->vertex_count = (uint32_t)source->mesh.vertices.count - owner->first_vertex;
        named_part part = {owner->class_name, 0,
                           owner->thing ? (uint32_t)(owner->thing - entities->items) : world,
                           source_range_since(source, mark)};
        done = done && source_add_part(source, part, level->in->error);
    }
    return done;
}

static bool place_models(bsp_level *level)
{
    bool done = place_model(level, 0, NULL, (clv_vec3){0, 0, 0}, clv_plain_material());
    for (size_t i = 0; done && i < level->parsed.entities.count; i++) {
        const map_entity *thing = &level->parsed.entities.items[i];
        const char *name = entity_text(thing, "model");
        entity_kind kind = entity_kind_of(thing);
        clv_material material = material_of_entity(thing);
        if (name[0] != '*' || kind == ENTITY_TRIGGER || kind == ENTITY_AREA_PORTAL ||
            material.opacity == 0 || entity_is_filtered_out(thing, level->play)) {
            continue;
        }
        uint32_t index = level_model_number(level, thing);
        if (index != NO_INDEX) {
            done = place_model(level, index, thing, entity_vector(thing, "origin"), material);
        } else {
            source_warn(level->in->source, WARNING_BAD_GEOMETRY,
                        "left out an entity whose model \"%.60s\" is not in the file", name);
        }
    }
    return done && !level->file.is_damaged;
}

static bool build(bsp_level *level)
{
    reader *in = level->in;
    in->source->format = level->file.format;
    in->source->brushwork.is_compiled = true;
    // Quake's compiler copies the textures in, so its WADs matter only where it was told not to.
    const char *wads = level->file.game < GAME_QUAKE_2 ? entity_wads(&level->world) : "";
    bool done =
        image_store_open(&level->store, in, wads) &&
        quake_play_of(in, &level->parsed, level->file.game, &level->play) && place_models(level) &&
        (level->file.game == GAME_QUAKE_3 ? level_add_surfaces(level) : level_add_faces(level)) &&
        level_add_cast(level) && lightmaps_pack(&level->lightmaps, in->source, in->error) &&
        bsp_add_contents(&level->file, in->source) &&
        air_add_fog(&level->world, level->file.game, in);
    image_store_close(&level->store);
    return done;
}

bool read_quake_bsp(reader *in)
{
    g_autoptr(GBytes) bytes = reader_bytes(in);
    g_autoptr(GHashTable) materials =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    bsp_level level = {.in = in, .materials = materials};
    bool done = bytes && bsp_open(&level.file, span_of(bytes), in->error) &&
                read_entities(&level) && build(&level);
    map_text_free(&level.parsed);
    lightmaps_free(&level.lightmaps);
    ARRAY_FREE(level.models);
    return done;
}
