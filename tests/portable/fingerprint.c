// Makes a level through the public API, uses each part of the library on it, and prints the results
// to the bit. They must be the same on every system. No input comes from a function that C
// libraries round in different ways.
#include <cleave/cleave.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SHARDS = 600,
    MOST_BYTES = 1 << 25,
};

static clv_error error;

static void must(bool done)
{
    if (!done) {
        printf("failed: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static double random_between(double low, double high)
{
    static uint32_t state = 17;
    state = state * 1664525U + 1013904223U;
    return low + (high - low) * (state >> 8) / (1 << 24);
}

// FNV-1a.
static uint64_t hash_of(const void *bytes, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    }
    return hash;
}

static void add_block(clv_source *source, clv_vec3 min, clv_vec3 max)
{
    const clv_brush_side sides[] = {{.plane = {{-1, 0, 0}, -min.x}}, {.plane = {{1, 0, 0}, max.x}},
                                    {.plane = {{0, -1, 0}, -min.y}}, {.plane = {{0, 1, 0}, max.y}},
                                    {.plane = {{0, 0, -1}, -min.z}}, {.plane = {{0, 0, 1}, max.z}}};
    clv_brush block = {sizeof block, sides, 6, .contents = CLV_CONTENTS_SOLID};
    must(clv_source_add_brush(source, &block, &error));
}

// A floor with a wall on it, under a cloud of glass shards that cross one another.
static clv_source *make_source(void)
{
    clv_source *source = clv_source_create(NULL, &error);
    must(source);
    add_block(source, (clv_vec3){-10, -10, -1}, (clv_vec3){10, 10, 0});
    add_block(source, (clv_vec3){-0.5, -12, 0}, (clv_vec3){0.5, 6, 3});
    clv_material glass = clv_plain_material();
    glass.blend = CLV_BLEND_ALPHA;
    static clv_vec3 corners[3 * SHARDS];
    for (size_t i = 0; i < sizeof corners / sizeof *corners; i++) {
        double reach = i % 3 == 0 ? 7 : 1.5;
        corners[i] = i % 3 == 0 ? (clv_vec3){0, 0, 14} : corners[i - i % 3];
        corners[i].x += random_between(-reach, reach);
        corners[i].y += random_between(-reach, reach);
        corners[i].z += random_between(-reach, reach);
    }
    clv_mesh shards = {sizeof shards,
                       .vertex_count = 3 * SHARDS,
                       .positions = corners,
                       .face_count = SHARDS,
                       .material = clv_source_add_material(source, &glass, &error),
                       .is_thin = true};
    must(clv_source_add_mesh(source, &shards, &error) && clv_source_finish(source, &error));
    return source;
}

typedef struct saved_bytes {
    uint8_t *bytes;
    size_t size;
} saved_bytes;

static bool write_to_memory(void *context, uint64_t offset, const void *bytes, size_t size)
{
    saved_bytes *saved = context;
    if (offset + size > MOST_BYTES) {
        return false;
    }
    memcpy(saved->bytes + offset, bytes, size);
    saved->size = offset + size > saved->size ? (size_t)offset + size : saved->size;
    return true;
}

static void print_way(const char *name, clv_way way)
{
    must(way.found);
    printf("%s: %zu points, %016" PRIx64 "\n", name, way.point_count,
           hash_of(way.points, way.point_count * sizeof *way.points));
}

static void use_level(const clv_level *level)
{
    clv_drawer *drawer = clv_drawer_create(level, NULL, &error);
    clv_frame_options seen = {sizeof seen, {{3, -40, 9}, .target = {0, 0, 9}}, 640, .height = 480};
    const clv_frame *frame = drawer ? clv_drawer_frame(drawer, &seen, &error) : NULL;
    must(frame);
    clv_indices order = frame->transparent.indices;
    printf("frame: %zu indices, %016" PRIx64 "\n", order.count,
           hash_of(order.items, order.count * sizeof *order.items));
    clv_drawer_destroy(drawer);

    clv_hit hit;
    must(clv_level_sweep(level, NULL, (clv_shape){.radius = 0.3, .half_axis = {0.1, 0.2, 0.3}},
                         (clv_vec3){0, 0, 30}, (clv_vec3){1, 2, 0}, &hit, &error));
    printf("capsule: polygon %" PRIu32 ", %016" PRIx64 "\n", hit.polygon,
           hash_of(&hit.point, sizeof hit.point));

    clv_way way = {0};
    clv_path_options flying = {sizeof flying, .half_size = {0.2, 0.2, 0.2}};
    clv_pathfinder *finder = clv_pathfinder_create(level, &flying, &error);
    must(finder &&
         clv_pathfinder_find(finder, (clv_vec3){-5, 0, 1}, (clv_vec3){5, 1, 1}, &way, &error));
    print_way("path", way);
    clv_pathfinder_destroy(finder);
    clv_router *router = clv_router_create(level, NULL, &error);
    must(router &&
         clv_router_find(router, (clv_vec3){-5, 0, 0}, (clv_vec3){5, 1, 0}, &way, &error));
    print_way("route", way);
    clv_router_destroy(router);
}

int main(void)
{
    clv_source *source = make_source();
    saved_bytes saved = {malloc(MOST_BYTES), 0};
    must(saved.bytes);
    for (clv_effort effort = CLV_EFFORT_NORMAL; effort <= CLV_EFFORT_BEST; effort++) {
        clv_compile_options options = {sizeof options, .tree.effort = effort};
        clv_level *level = clv_level_compile(source, &options, &error);
        saved.size = 0;
        must(level && clv_level_save(level, NULL, write_to_memory, &saved, &error));
        printf("effort %d: tree %016" PRIx64 ", %zu cells, file %016" PRIx64 "\n", (int)effort,
               clv_tree_hash(clv_level_tree(level)), clv_cells_count(clv_level_cells(level)),
               hash_of(saved.bytes, saved.size));
        clv_level_destroy(level);
    }
    clv_level *loaded = clv_level_load(saved.bytes, saved.size, NULL, &error);
    must(loaded);
    use_level(loaded);
    clv_level_destroy(loaded);
    clv_source_destroy(source);
    free(saved.bytes);
    return EXIT_SUCCESS;
}
