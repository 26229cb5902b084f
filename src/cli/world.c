#include "cli/world.h"

#include "formats/clv/world.h"
#include "geometry/point_table.h"
#include "source/lightmaps.h"

#include <inttypes.h>

static double number_of(const json_t *facts, const char *key)
{
    return json_number_value(json_object_get(facts, key));
}

static void add_count(json_t *result, const char *key, double added)
{
    json_object_set_new(result, key, json_integer((json_int_t)(number_of(result, key) + added)));
}

static void add_placement(json_t *result, const json_t *facts, double scale)
{
    static const struct {
        const char *key;
        int dimensions; // 0 for a count
    } sums[] = {{"polygons", 0},      {"fragments", 0}, {"nodes", 0},    {"area", 2},
                {"fragment_area", 2}, {"cells", 0},     {"portals", 0},  {"solid_volume", 3},
                {"entities", 0},      {"parts", 0},     {"instances", 0}};
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        const char *key = sums[i].key;
        double added = number_of(facts, key) * pow(scale, sums[i].dimensions);
        if (sums[i].dimensions == 0) {
            add_count(result, key, added);
        } else {
            json_object_set_new(result, key, json_real(number_of(result, key) + added));
        }
    }
    add_count(result, "depth", greater(number_of(facts, "depth") - number_of(result, "depth"), 0));
}

static uint64_t hash_placement(uint64_t hash, const json_t *facts, const transform *place)
{
    const char *own = json_string_value(json_object_get(facts, "tree_hash"));
    hash = hash_mix(hash, g_ascii_strtoull(own ? own : "", NULL, 16));
    return hash_point(hash_point(hash_point(hash_point(hash, place->x), place->y), place->z),
                      place->origin);
}

static void add_missing(json_t *names, const clv_scene *scene)
{
    for (size_t i = 0; i < scene->source->missing_textures.count; i++) {
        json_t *name = json_text(scene->source->missing_textures.items[i]);
        bool is_new = true;
        for (size_t k = 0; k < json_array_size(names); k++) {
            is_new &= !json_equal(name, json_array_get(names, k));
        }
        if (is_new) {
            json_array_append(names, name);
        }
        json_decref(name);
    }
}

bool describe_world(json_t *result, world *whole,
                    void (*describe)(json_t *, const clv_tree *, const clv_cells *),
                    clv_error *error)
{
    json_t *chunks = json_array();
    bool done = true;
    for (uint32_t i = 0; done && i < whole->chunks->len; i++) {
        world_begin_round(whole);
        const chunk *part = world_load(whole, i, NEED_STORED, error);
        done = part != NULL;
        if (done) {
            json_array_append_new(chunks, json_object());
            describe(json_array_get(chunks, i), part->level.tree, part->level.cells);
            add_count(result, "textures", (double)source_texture_count(part->level.scene->source));
            add_missing(json_object_get(result, "missing_textures"), part->level.scene);
        }
    }
    uint64_t hash = 0;
    for (uint32_t i = 0; done && i < whole->placements->len; i++) {
        const placed_chunk *at = world_placement(whole, i);
        const json_t *facts = json_array_get(chunks, at->placed.chunk);
        add_placement(result, facts, at->scale);
        hash = hash_placement(hash, facts, &at->placed.place);
    }
    json_decref(chunks);
    json_object_set_new(result, "tree_hash", json_sprintf("%016" PRIx64, hash));
    add_count(result, "chunks", whole->chunks->len);
    add_count(result, "pieces", whole->placements->len);
    return done;
}
