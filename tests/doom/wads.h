// What the Doom tests share.
#ifndef TESTS_DOOM_WADS_H
#define TESTS_DOOM_WADS_H

#include "base/hash.h"
#include "document/document.h"
#include "formats/common/files.h"
#include "formats/doom/lumps.h"
#include "support/check.h"
#include "support/files.h"

#include <cleave/trace.h>

// Compiled, with its cells, and validated.
static inline document open_sound(const char *path, read_options options)
{
    document opened;
    clv_error error = {0};
    require(document_open(&opened, path, &options, &error) &&
                document_need_surfaces(&opened, NULL, &error) &&
                document_need_tree(&opened, NULL, &error) &&
                document_need_cells(&opened, NULL, &error) &&
                clv_tree_validate(opened.level.tree, &error) &&
                clv_cells_validate(opened.level.cells, &error),
            "%s %s: %s", path, options.map ? options.map : "", error.message);
    return opened;
}

// From the middles of open cells to anywhere.
static inline void assert_sweeps_stay_in_the_open(const document *opened)
{
    uint64_t seed = 1;
    clv_box box = clv_cells_bounds(opened->level.cells);
    for (int made = 0; made < 300;) {
        clv_cell from =
            clv_cells_cell(opened->level.cells,
                           random_below(&seed, (uint32_t)clv_cells_count(opened->level.cells)));
        if (from.contents != CLV_CONTENTS_EMPTY) {
            continue;
        }
        clv_vec3 to = {random_between(&seed, box.min.x, box.max.x),
                       random_between(&seed, box.min.y, box.max.y), from.centre.z};
        to.z += made++ % 2 ? random_between(&seed, box.min.z, box.max.z) : 0;
        clv_hit hit = clv_tree_sweep(opened->level.tree, opened->level.cells,
                                     (clv_vec3){0.1, 0.1, 0.1}, from.centre, to);
        clv_vec3 end = hit.hit ? vec3_lerp(from.centre, to, hit.fraction) : to;
        require(hit.stuck ||
                    clv_cells_locate(opened->level.cells, end).contents == CLV_CONTENTS_EMPTY,
                "%s: a sweep ends at %g %g %g", opened->path, end.x, end.y, end.z);
    }
}

#endif
