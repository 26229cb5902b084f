// Compiled levels: the steps that all their formats share.
#include "read/quake/bsp/level.h"

#include "base/input_limits.h"
#include "read/files.h"
#include "read/quake/bsp/contents.h"
#include "read/quake/looks.h"
#include "read/quake/roles.h"

static gint64 material_key(const placed_model *owner, uint32_t number, unsigned variant)
{
    return (gint64)((uint64_t)owner->look_id << 40 | (uint64_t)variant << 32 | number);
}

uint32_t level_material(const bsp_level *level, const placed_model *owner, uint32_t number,
                        unsigned variant)
{
    gint64 key = material_key(owner, number, variant);
    const uint32_t *index = g_hash_table_lookup(level->materials, &key);
    return index ? *index : NO_INDEX;
}

bool level_add_material(bsp_level *level, const placed_model *owner, uint32_t number,
                        unsigned variant, material look, uint32_t *index)
{
    gint64 key = material_key(owner, number, variant);
    *index = (uint32_t)level->in->scene->materials.count;
    g_hash_table_insert(level->materials, g_memdup2(&key, sizeof key),
                        g_memdup2(index, sizeof *index));
    look.thin = look.front_only = true;
    return scene_add_material(level->in->scene, look, level->in->error);
}

bool level_may_go_on(const bsp_level *level)
{
    const clv_scene *scene = level->in->scene;
    return !level->file.is_damaged &&
           (MAX(scene->vertices.count, scene->corners.count) + 4 * scene->sprites.count <=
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

// The world stands without its entities, so a fault among them costs only those after it.
static bool read_entities(bsp_level *level)
{
    byte_span lump = level->file.lumps[LUMP_ENTITIES];
    char *text = g_strndup((const char *)lump.start, lump.size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    clv_error cause = {0};
    reader quiet = *level->in;
    quiet.error = &cause;
    if (!map_source_parse(&quiet, bytes, &level->source)) {
        scene_warn(quiet.scene, WARNING_BAD_GEOMETRY, "left out the entities from %s",
                   cause.message);
    }
    level->world = map_source_world(&level->source);
    quiet.scene->start = entities_start(level->source.entities.items, level->source.entities.count);
    return cause.code != CLV_ERROR_MEMORY || FAIL_MEMORY(level->in->error);
}

static bool look_alike(const material *a, const material *b)
{
    return a->opacity == b->opacity && a->blend == b->blend && a->passable == b->passable;
}

static bool place_model(bsp_level *level, uint32_t index, const entity *thing, clv_vec3 origin,
                        material look)
{
    placed_model placed = {bsp_model_at(&level->file, index),
                           origin,
                           look,
                           0,
                           thing ? entity_text(thing, "classname") : "worldspawn",
                           thing};
    while (placed.look_id < level->models.count &&
           !look_alike(&level->models.items[placed.look_id].look, &look)) {
        placed.look_id++;
    }
    if (level->models.count == LIMIT_BSP_MODELS) {
        return FAIL(level->in->error, CLV_ERROR_LIMIT, "more than %u entities have brushes",
                    LIMIT_BSP_MODELS);
    }
    return bsp_holds(&level->file, LUMP_FACES, placed.model.first_face, placed.model.face_count) &&
           (ARRAY_PUSH(level->models, placed) || FAIL_MEMORY(level->in->error));
}

uint32_t level_model_number(const bsp_level *level, const entity *thing)
{
    const char *name = entity_text(thing, "model");
    guint64 index = 0;
    return name[0] == '*' &&
                   g_ascii_string_to_unsigned(name + 1, 10, 1, UINT32_MAX, &index, NULL) &&
                   index < bsp_count(&level->file, LUMP_MODELS)
               ? (uint32_t)index
               : NO_INDEX;
}

static bool place_models(bsp_level *level)
{
    bool done = place_model(level, 0, NULL, (clv_vec3){0, 0, 0}, material_plain());
    for (size_t i = 0; done && i < level->source.entities.count; i++) {
        const entity *thing = &level->source.entities.items[i];
        const char *name = entity_text(thing, "model");
        entity_kind kind = entity_kind_of(thing);
        material look = look_of_entity(thing);
        if (name[0] != '*' || kind == ENTITY_TRIGGER || kind == ENTITY_AREA_PORTAL ||
            look.opacity == 0) {
            continue;
        }
        uint32_t index = level_model_number(level, thing);
        if (index != NO_INDEX) {
            done = place_model(level, index, thing, entity_vector(thing, "origin"), look);
        } else {
            scene_warn(level->in->scene, WARNING_BAD_GEOMETRY,
                       "left out an entity whose model \"%.60s\" is not in the file", name);
        }
    }
    return done && !level->file.is_damaged;
}

static bool build(bsp_level *level)
{
    reader *in = level->in;
    in->scene->format = level->file.format;
    in->scene->brushwork.is_compiled = true;
    // Quake's compiler copies the textures in, so its WADs matter only where it was told not to.
    const char *wads = level->file.game < GAME_QUAKE_2 ? entity_wads(&level->world) : "";
    bool done =
        image_store_open(&level->store, in, wads) && place_models(level) &&
        (level->file.game == GAME_QUAKE_3 ? level_add_surfaces(level) : level_add_faces(level)) &&
        level_add_machinery(level) && lightmaps_pack(&level->lightmaps, in->scene, in->error) &&
        bsp_add_contents(&level->file, in->scene);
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
    map_source_free(&level.source);
    lightmaps_free(&level.lightmaps);
    ARRAY_FREE(level.models);
    return done;
}
