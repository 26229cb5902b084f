// Real maps: every one validates, and its things are in the sectors that its stored nodes give.
#include "doom/wads.h"

static const uint8_t *record_of(const lump *map, const char *name, size_t offset)
{
    while (strcmp(map->name, name) != 0) {
        map++;
    }
    return map->bytes.start + offset;
}

// As the game finds it: down the nodes to a subsector, whose first seg's side has the sector.
static uint32_t stored_sector(const lump *map, clv_vec3 point)
{
    assert_string_equal(map[7].name, "NODES");
    size_t at = map[7].bytes.size / 28 - 1;
    while (!(at & 0x8000)) {
        const uint8_t *split = record_of(map, "NODES", 28 * at);
        double right = (point.x - i16_at(split)) * i16_at(split + 6) -
                       (point.y - i16_at(split + 2)) * i16_at(split + 4);
        at = u16_at(split + (right > 0 ? 24 : 26));
    }
    size_t first = u16_at(record_of(map, "SSECTORS", 4 * (at & 0x7FFF) + 2));
    const uint8_t *seg = record_of(map, "SEGS", 12 * first);
    size_t side =
        u16_at(record_of(map, "LINEDEFS", 14U * u16_at(seg + 6) + 10 + 2U * u16_at(seg + 8)));
    return u16_at(record_of(map, "SIDEDEFS", 30 * side + 28));
}

static double distance_to_sector(const floor_plan *plan, uint32_t sector, clv_vec3 point)
{
    double least = HUGE_VAL;
    for (uint32_t side = 0; side < 2 * plan->lines.count; side++) {
        if (plan_sidedef(plan, side)->sector == sector) {
            const plan_point *ends = plan->lines.items[side / 2].ends;
            clv_vec3 start = plan_at(ends[0], 0), run = vec3_sub(plan_at(ends[1], 0), start);
            double along = clamp(vec3_dot(vec3_sub(point, start), run) / vec3_dot(run, run), 0, 1);
            least = lesser(least, vec3_distance(point, vec3_add_scaled(start, run, along)));
        }
    }
    return least;
}

// By the crossings of a ray with the sector's own sides, which needs no tree.
static bool is_inside(const floor_plan *plan, uint32_t sector, clv_vec3 point)
{
    bool inside = false;
    for (uint32_t side = 0; side < 2 * plan->lines.count; side++) {
        plan_point a = plan->lines.items[side / 2].ends[0], b = plan->lines.items[side / 2].ends[1];
        inside ^= plan_sidedef(plan, side)->sector == sector &&
                  (a.y > point.y) != (b.y > point.y) &&
                  a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) > point.x;
    }
    return inside;
}

typedef struct tally {
    size_t maps, same, on_line, in_void, stored_wrong, unexplained;
} tally;

static void compare_things(const document *opened, const lump *map, tally *count)
{
    const floor_plan *plan = opened->level.scene->source->plans.items;
    for (size_t at = 0; at < map[1].bytes.size; at += 10) {
        clv_vec3 point = {i16_at(map[1].bytes.start + at), i16_at(map[1].bytes.start + at + 2), 0};
        uint32_t own = clv_cells_locate(opened->level.cells, point).sector;
        uint32_t stored = stored_sector(map, point);
        if (own == stored) {
            count->same++;
        } else if (distance_to_sector(plan, stored, point) < 1e-6) {
            count->on_line++;
        } else if (!is_inside(plan, stored, point) && own == NO_INDEX) {
            count->in_void++;
        } else if (!is_inside(plan, stored, point) && is_inside(plan, own, point)) {
            count->stored_wrong++;
        } else {
            print_message("# %s: the thing at %g %g is in sector %u, not %u\n", map->name, point.x,
                          point.y, own, stored);
            count->unexplained++;
        }
    }
}

TEST(every_freedoom_map_is_sound_and_agrees_with_its_nodes)
{
    tally count = {0};
    for (int phase = 1; phase <= 2; phase++) {
        const char *path = freedoom_path(phase);
        g_autoptr(GBytes) wad = NULL;
        require_ok(wad = file_map(path, &error));
        lump_array lumps = {0};
        require_ok(wad_read_directory(span_of(wad), &lumps, &error));
        for (size_t i = 0; i + 1 < lumps.count; i++) {
            if (strcmp(lumps.items[i + 1].name, "THINGS") == 0) {
                document opened = open_sound(path, (read_options){.map = lumps.items[i].name});
                assert_int_equal(opened.level.scene->source->missing_textures.count, 0);
                for (size_t k = 0; k < opened.level.warnings.all.count; k++) {
                    warning said = opened.level.warnings.all.items[k];
                    require(said.code == WARNING_BAD_GEOMETRY, "%s: %s", lumps.items[i].name,
                            said.message);
                }
                compare_things(&opened, &lumps.items[i], &count);
                document_close(&opened);
                count.maps++;
            }
        }
        ARRAY_FREE(lumps);
    }
    print_message(
        "# %zu things agree, %zu are on a line, %zu in the void, %zu misplaced by the nodes\n",
        count.same, count.on_line, count.in_void, count.stored_wrong);
    assert_int_equal(count.maps, 68);
    assert_int_equal(count.unexplained, 0);
    assert_true(count.same > 50 * (count.on_line + count.in_void + count.stored_wrong));
}

TEST(community_maps_are_sound_and_stop_sweeps)
{
    static const char *const names[] = {"doom/freedoom-attic/phase1-entry002.wad",
                                        "doom/freedoom-attic/phase2-entry010.wad",
                                        "doom/freedoom-attic/phase2-entry014.wad",
                                        "doom/freedoom-attic/phase2-entry043.wad",
                                        "doom/helion/boomactions.wad",
                                        "doom/helion/los.wad",
                                        "doom/helion/physics.wad",
                                        "doom/helion/sectorflood.wad"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        document opened = open_sound(corpus_path(names[i]), (read_options){0});
        assert_sweeps_stay_in_the_open(&opened);
        document_close(&opened);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_freedoom_map_is_sound_and_agrees_with_its_nodes),
        cmocka_unit_test(community_maps_are_sound_and_stop_sweeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
