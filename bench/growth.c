// Whether time and memory keep in step with the input, at ten times a usual size.
#include "bench.h"

#include "base/hash.h"
#include "support/files.h"
#include "support/program.h"

// A tree's depth rises with the logarithm of its size, and a larger one fits the caches less well.
#define MOST_GROWTH 15

static void append_brush(GString *text, clv_box box)
{
    g_string_append(text, "{\n");
    for (unsigned side = 0; side < 6; side++) {
        clv_vec3 corners[4];
        box_side(box, side, corners);
        for (size_t i = 3; i-- > 0;) {
            g_string_append_printf(text, "( %g %g %g ) ", corners[i].x, corners[i].y, corners[i].z);
        }
        g_string_append(text, "wall 0 0 0 1 1\n");
    }
    g_string_append(text, "}\n");
}

// Blocks of all heights that touch, in rows of 50.
static const char *blocks(unsigned count)
{
    g_autoptr(GString) text = g_string_new("{\n\"classname\" \"worldspawn\"\n");
    uint64_t seed = 1;
    for (unsigned i = 0; i < count; i++) {
        clv_vec3 low = {64.0 * (i % 50), 64 * floor(i / 50.0), 0};
        clv_vec3 size = {64, 64, 8.0 * (1 + random_below(&seed, 32))};
        append_brush(text, (clv_box){low, vec3_add(low, size)});
    }
    return scratch_text("blocks.map", g_string_append(text, "}\n")->str);
}

// The same ground, as a floor plan.
static const char *sectors(unsigned count)
{
    g_autoptr(GString) text = g_string_new("{\"cleave\": 1, \"plan\": [");
    uint64_t seed = 1;
    for (unsigned i = 0; i < count; i++) {
        unsigned x = i % 50, y = i / 50;
        g_string_append_printf(text,
                               "%s{\"outline\": [[%u, %u], [%u, %u], [%u, %u], [%u, %u]], "
                               "\"floor\": %g, \"ceiling\": 5}",
                               i > 0 ? ",\n" : "", x, y, x + 1, y, x + 1, y + 1, x, y + 1,
                               random_below(&seed, 32) / 8.0);
    }
    return scratch_text("sectors.level.json", g_string_append(text, "]}")->str);
}

static void compare(const char *what, const char *(*make)(unsigned), unsigned usual)
{
    process_cost costs[2];
    for (unsigned i = 0; i < 2; i++) {
        costs[i] =
            best_process_cost(2, COMMAND(program_path(), "info", make(i == 0 ? usual : 10 * usual),
                                         "--threads", "1"));
    }
    const char *peer = named("%u", usual);
    row_ratio_at_most(named("%u %s: CPU time", 10 * usual, what), costs[1].cpu_seconds, "s", peer,
                      costs[0].cpu_seconds, MOST_GROWTH);
    row_ratio_at_most(named("%u %s: peak memory", 10 * usual, what), costs[1].peak_megabytes, "MB",
                      peer, costs[0].peak_megabytes, 10);
}

void bench_growth(void)
{
    compare("triangles", saved_knot, 100000);
    compare("brushes", blocks, 2500);
    compare("sectors", sectors, 2500);
}
