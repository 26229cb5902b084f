#include "formats/doom/nodes/one_map.h"

#include "compile/segs/sight.h"
#include "formats/doom/nodes/encode.h"

typedef struct map_job {
    rebuilt_map *result;
    const rebuild_options *options;
    map_outline outline;
    seg_tree tree;
    seg_cells cells;
    clv_error *error;
} map_job;

static void warn(map_job *job, const char *format, ...) PRINTF_LIKE(2);
static void warn(map_job *job, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_ptr_array_add(job->result->warnings, g_strdup_vprintf(format, values));
    va_end(values);
}

static bool need_tree(map_job *job)
{
    return job->tree.lines ||
           ((outline_allow_for_tricks(&job->outline) || FAIL_MEMORY(job->error)) &&
            seg_tree_build(&job->tree, &job->outline.for_compiler, job->options->effort,
                           job->error));
}

static bool need_cells(map_job *job)
{
    return job->cells.tree || (need_tree(job) && (seg_cells_build(&job->cells, &job->tree) ||
                                                  FAIL_MEMORY(job->error)));
}

// What a list has too many of for 16 bits, in words, or NULL. Original Doom reads those bits with a
// sign, and later ports without, but the top bit of a subsector's number marks it as one.
static char *overflow_of(const seg_list *list, size_t most)
{
    const struct {
        const char *name;
        size_t count, most;
    } counts[] = {{"segs", list->segs.count, most},
                  {"vertices", list->vertices.count, most},
                  {"linedefs", list->map->lines.count, most},
                  {"subsectors", list->subsectors.count, INT16_MAX}};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i].count > counts[i].most) {
            return g_strdup_printf("%zu %s are over the limit of %zu", counts[i].count,
                                   counts[i].name, counts[i].most);
        }
    }
    return NULL;
}

// The four lumps follow each other from `first`.
static void keep_short_lumps(map_job *job, built_lump first, short_lumps lumps)
{
    GByteArray **made = job->result->made + first;
    made[0] = lumps.vertices;
    made[1] = lumps.segs;
    made[2] = lumps.subsectors;
    made[3] = lumps.nodes;
}

static void describe_nodes(map_job *job, const seg_list *list, const void *format, size_t length)
{
    memcpy(job->result->node_format, format, length);
    job->result->segs = list->segs.count;
    job->result->subsectors = list->subsectors.count;
}

static bool keep_extended(map_job *job, const seg_list *list, built_lump place)
{
    GByteArray *nodes = job->result->made[place] = encode_extended(list, place != LUMP_NODES);
    bool done = !job->options->compresses || compress_extended(nodes, job->error);
    describe_nodes(job, list, nodes->data, 4);
    return done;
}

// `loops` are the GL nodes to go beside them, or NULL. Makes no lump if they do not fit.
static bool try_vanilla(map_job *job, const seg_list *loops)
{
    seg_list list;
    bool done =
        seg_list_of_lines(&list, &job->outline, &job->tree, true) || FAIL_MEMORY(job->error);
    bool must_fit = job->options->nodes == NODES_VANILLA;
    g_autofree char *for_doom = overflow_of(&list, INT16_MAX);
    g_autofree char *for_ports = overflow_of(&list, UINT16_MAX);
    bool loops_fit =
        !loops || (loops->segs.count < UINT16_MAX && job->outline.vertices.count <= INT16_MAX &&
                   loops->vertices.count - job->outline.vertices.count <= INT16_MAX);
    const char *refusal = must_fit ? for_ports : for_doom;
    if (!refusal && !loops_fit) {
        refusal = "the GL_ lumps are over the limit of 65534 segs or 32767 vertices";
    }
    if (done && refusal && must_fit) {
        done = FAIL(job->error, CLV_ERROR_LIMIT, "%s for vanilla nodes", refusal);
    } else if (done && refusal) {
        warn(job, "%s for vanilla nodes, so these are extended and need a source port", refusal);
    } else if (done) {
        if (for_doom) {
            warn(job, "%s in original Doom, so the map needs a source port", for_doom);
        }
        keep_short_lumps(job, LUMP_VERTEXES, encode_vanilla(&list));
        describe_nodes(job, &list, "vanilla", strlen("vanilla"));
        if (loops) {
            keep_short_lumps(job, LUMP_GL_VERT, encode_gl_lumps(loops));
        }
    }
    seg_list_free(&list);
    return done;
}

// ZDoom's formats take one lump: NODES or, for GL nodes, SSECTORS. The others are left empty.
static bool build_extended(map_job *job, const seg_list *loops, bool wants_plain)
{
    seg_list list = {0};
    bool done =
        (!loops || keep_extended(job, loops, LUMP_SSECTORS)) &&
        (!wants_plain ||
         ((seg_list_of_lines(&list, &job->outline, &job->tree, false) || FAIL_MEMORY(job->error)) &&
          keep_extended(job, &list, LUMP_NODES)));
    GByteArray **made = job->result->made;
    if (done) {
        made[LUMP_VERTEXES] = encode_vertices(loops ? loops : &list, job->outline.vertices.count);
    }
    for (built_lump i = LUMP_SEGS; i <= LUMP_NODES; i++) {
        made[i] = made[i] ? made[i] : g_byte_array_new();
    }
    seg_list_free(&list);
    return done;
}

static bool build_nodes(map_job *job)
{
    const rebuild_options *options = job->options;
    node_format format = job->outline.is_udmf ? NODES_GL : options->nodes;
    if (format == NODES_AUTO && options->compresses) {
        format = NODES_EXTENDED;
    }
    if (format != NODES_GL && format != NODES_VANILLA && job->outline.lines.count > UINT16_MAX) {
        warn(job, "%zu linedefs are over the limit of %d for extended nodes, so these are GL nodes",
             job->outline.lines.count, UINT16_MAX);
        format = NODES_GL;
    }
    seg_list closed = {0};
    const seg_list *loops = format == NODES_GL || options->adds_gl_nodes ? &closed : NULL;
    bool done =
        need_tree(job) &&
        (!loops || (need_cells(job) && (seg_list_of_cells(&closed, &job->outline, &job->cells) ||
                                        FAIL_MEMORY(job->error))));
    if (done && job->outline.is_udmf) {
        done = keep_extended(job, &closed, LUMP_ZNODES);
    } else if (done) {
        done = (format > NODES_VANILLA || try_vanilla(job, loops)) &&
               (job->result->made[LUMP_NODES] || build_extended(job, loops, format != NODES_GL));
    }
    seg_list_free(&closed);
    return done;
}

static void build_blockmap(map_job *job)
{
    size_t last_offset = 0;
    GByteArray *made = NULL;
    if (job->options->blockmap != BLOCKMAP_EMPTY) {
        made = encode_blockmap(&job->outline, &last_offset);
        if (!made) {
            warn(job,
                 "BLOCKMAP is over the limit of %d words, so it is left empty for a source "
                 "port to build",
                 UINT16_MAX);
        } else if (last_offset > INT16_MAX) {
            warn(job,
                 "BLOCKMAP is over the limit of %d words in original Doom, so the map needs a "
                 "source port",
                 INT16_MAX);
        }
    }
    job->result->made[LUMP_BLOCKMAP] = made ? made : g_byte_array_new();
}

// Where the segs of a subsector name several sectors, another builder's nodes may give any of them.
// Each then sees what any of them does.
static void allow_for_other_nodes(const map_job *job, sight_table *sight)
{
    for (const seg_leaf *leaf = job->tree.leaves.items;
         leaf < job->tree.leaves.items + job->tree.leaves.count; leaf++) {
        uint32_t last = leaf->region;
        for (size_t i = leaf->first; i < leaf->first + leaf->count; i++) {
            uint32_t named = outline_sector_of(&job->outline, job->tree.segs.items[i].side);
            if (named != leaf->region && named != last) {
                sight_table_share(sight, leaf->region, named);
                last = named;
            }
        }
    }
}

static bool find_sight(map_job *job, sight_table *sight)
{
    const map_outline *map = &job->outline;
    g_autofree plan_point *places = g_new(plan_point, map->things.count + 1);
    for (size_t i = 0; i < map->things.count; i++) {
        places[i] = map->things.items[i].place;
    }
    bool is_best = job->options->effort == CLV_EFFORT_BEST;
    sight_options options = {map->sector_count,
                             {places, map->things.count},
                             job->options->effort,
                             .threads = job->options->threads};
    if (!need_cells(job) ||
        !(sight_table_build(sight, &job->cells, &options) || FAIL_MEMORY(job->error))) {
        return false;
    }
    if (sight->is_coarse) {
        warn(job,
             "the map is too open to work out REJECT in %zu steps, so it only rejects sectors "
             "that are not connected%s",
             sight->most_steps, is_best ? "" : "; --effort best allows more");
    }
    if (job->options->nodes == NODES_KEEP) {
        allow_for_other_nodes(job, sight);
    }
    return true;
}

// Bit s1 * count + s2, from the low bit of the first byte, is set if s1 cannot see s2.
static size_t pack_reject(const sight_table *sight, uint8_t *bytes)
{
    size_t count = sight->region_count, rejected = 0;
    for (size_t from = 0; from < count; from++) {
        for (size_t to = 0; to < count; to += 32) {
            uint64_t seen = sight->bits[from * sight->row_words + to / 64] >> to % 64;
            uint64_t hidden = ~seen & (((uint64_t)1 << MIN(32, count - to)) - 1);
            size_t bit = from * count + to;
            rejected += (size_t)__builtin_popcountll(hidden);
            uint8_t *at = bytes + bit / 8;
            for (hidden <<= bit % 8; hidden; hidden >>= 8) {
                *at++ |= (uint8_t)hidden;
            }
        }
    }
    return rejected;
}

static bool build_reject(map_job *job, const lump *old)
{
    size_t count = job->outline.sector_count, size = (count * count + 7) / 8;
    if (job->options->reject == REJECT_KEEP && old) {
        if (old->bytes.size > 0 && old->bytes.size < size) {
            warn(job, "the REJECT that is kept has %zu bytes, but %zu sectors need %zu",
                 old->bytes.size, count, size);
        }
        return true;
    }
    if (count > LIMIT_SIGHT_REGIONS) {
        warn(job, "%zu sectors are over the limit of %u for REJECT, so it is left empty", count,
             LIMIT_SIGHT_REGIONS);
        job->result->made[LUMP_REJECT] = g_byte_array_new();
        return true;
    }
    GByteArray *made = job->result->made[LUMP_REJECT] = bytes_of_size(size);
    memset(made->data, 0, size);
    sight_table sight = {0};
    bool done = job->options->reject != REJECT_FULL || find_sight(job, &sight);
    job->result->rejected_pairs = done ? pack_reject(&sight, made->data) : 0;
    sight_table_free(&sight);
    return done;
}

// A UDMF map needs neither a BLOCKMAP nor a REJECT, and gets them only if it has the lumps.
static bool build_lumps(map_job *job)
{
    rebuilt_map *map = job->result;
    const lump *blockmap = lump_among(map->lumps, map->lump_count, "BLOCKMAP");
    const lump *reject = lump_among(map->lumps, map->lump_count, "REJECT");
    if (!outline_read(&job->outline, map->lumps, map->lump_count, job->error)) {
        return false;
    }
    if (job->outline.lines.count == 0) {
        return FAIL(job->error, CLV_ERROR_FORMAT, "the map has no linedefs");
    }
    if (job->options->nodes != NODES_KEEP && !build_nodes(job)) {
        return false;
    }
    if (blockmap ? job->options->blockmap != BLOCKMAP_KEEP : !job->outline.is_udmf) {
        build_blockmap(job);
    }
    return (job->outline.is_udmf && !reject) || build_reject(job, reject);
}

void rebuild_map(rebuilt_map *map, const rebuild_options *options)
{
    map_job job = {.result = map, .options = options, .error = &map->error};
    map->warnings = g_ptr_array_new_with_free_func(g_free);
    map->is_built = build_lumps(&job);
    seg_cells_free(&job.cells);
    seg_tree_free(&job.tree);
    outline_free(&job.outline);
}

void rebuilt_map_free(rebuilt_map *map)
{
    g_clear_pointer(&map->warnings, g_ptr_array_unref);
    for (size_t k = 0; k < BUILT_LUMP_COUNT; k++) {
        g_clear_pointer(&map->made[k], g_byte_array_unref);
    }
}
