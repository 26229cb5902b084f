// Whole processes, from an OBJ file to a PNG of it at half opacity.
#include "bench.h"

#include "support/display.h"
#include "support/files.h"
#include "support/program.h"
#include "support/scenes.h"

enum {
    RUNS = 5
};

// Returns Cleave's peak memory, and consumes the scene.
static double measure(const char *name, clv_scene *scene, bool with_f3d, bool has_targets)
{
    const char *model = saved_as_obj(scene, "model.obj");
    process_cost ours = best_process_cost(
        RUNS, COMMAND(program_path(), "render", model, "-o", scratch_path("cleave.png"), "--size",
                      "800x600", "--samples", "1", "--opacity", "0.5"));
    if (!with_f3d) {
        row(named("%s: time", name), ours.wall_seconds, "s");
        row_skipped(named("%s: f3d", name), "install f3d and xvfb");
        return ours.peak_megabytes;
    }
    // Without --geometry-only, f3d ignores the opacity; --dry-run leaves out its settings file.
    process_cost peer =
        best_process_cost(RUNS, COMMAND("f3d", model, "--dry-run", "--geometry-only",
                                        "--opacity=0.5", "--depth-peeling", "--resolution=800,600",
                                        named("--output=%s", scratch_path("f3d.png"))));
    row_ratio_at_most(named("%s: time", name), ours.wall_seconds, "s", "f3d", peer.wall_seconds,
                      has_targets ? 0.33 : NO_TARGET);
    row_beside(named("%s: CPU time", name), ours.cpu_seconds, "s", "f3d", peer.cpu_seconds);
    row_ratio_at_most(named("%s: peak memory", name), ours.peak_megabytes, "MB", "f3d",
                      peer.peak_megabytes, has_targets ? 1 : NO_TARGET);
    return ours.peak_megabytes;
}

void bench_pictures(void)
{
    // f3d needs a display, whose start is not charged to it.
    bool with_f3d = is_installed("f3d") && start_private_display();
    measure("Knot of 2,000 triangles", glass_knot(100, 10), with_f3d, false);
    double peak = measure("Knot of 200,000 triangles", large_knot(), with_f3d, true);
    row_at_most("Knot of 200,000 triangles: peak memory", peak, "MB", 300);
}
