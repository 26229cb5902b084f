// Joining elevation files into one grid, by where each lies.
#include "base/input_limits.h"
#include "formats/heightmap/georeference.h"

// A node within this share of a cell of another file's node is that node.
#define SAME_NODE 1e-3

// The files together may have this many times the nodes of the largest grid, since they overlap.
#define MOST_OVERLAP 2.0

typedef struct mosaic {
    ARRAY(heightmap) parts;
    double low[2], high[2],
        step[2]; // of the nodes, in the survey's coordinates; all steps positive
    double node_count;
} mosaic;

static double nodes_along(const mosaic *all, int axis)
{
    return round((all->high[axis] - all->low[axis]) / all->step[axis]) + 1;
}

static bool shares_system(reader *in, const heightmap *first, const heightmap *other)
{
    coordinate_mapping mapping;
    if (!coordinate_mapping_open(in, &first->system, &other->system, &mapping)) {
        return false;
    }
    clv_vec3 corner = {first->survey.first[0], first->survey.first[1], 0};
    double moved = vec3_length(vec3_sub(coordinate_mapping_apply(&mapping, corner, false), corner));
    coordinate_mapping_close(&mapping);
    return (moved <= first->survey.step[0] / 2 &&
            first->survey.is_geographic == other->survey.is_geographic &&
            first->is_elevation == other->is_elevation &&
            first->system.upward * other->system.upward *
                    (first->system.upward - other->system.upward) ==
                0) ||
           FAIL(in->error, CLV_ERROR_FORMAT,
                "its coordinate system or its unit is not that of the first file; convert it, as "
                "gdalwarp does");
}

static bool add_part(reader *in, const char *path, mosaic *all)
{
    if (!ARRAY_PUSH(all->parts, (heightmap){0})) {
        return FAIL_MEMORY(in->error);
    }
    heightmap *first = all->parts.items, *part = first + all->parts.count - 1;
    if (!heightmap_read(in, path, part) ||
        !(survey_is_given(&part->survey) ||
          FAIL(in->error, CLV_ERROR_FORMAT,
               "it does not say where it lies, so it joins no other")) ||
        (part != first && !shares_system(in, first, part))) {
        return false;
    }
    heightmap_wrap_near(part, first);
    for (int k = 0; k < 2; k++) {
        double start = part->survey.first[k], end = heightmap_last(part, k);
        all->low[k] = lesser(all->low[k], lesser(start, end));
        all->high[k] = greater(all->high[k], greater(start, end));
        all->step[k] = lesser(all->step[k], fabs(part->survey.step[k]));
    }
    all->node_count += (double)part->columns * part->rows;
    return (nodes_along(all, 0) <= LIMIT_TERRAIN_SIDE &&
            nodes_along(all, 1) <= LIMIT_TERRAIN_SIDE &&
            all->node_count <= MOST_OVERLAP * LIMIT_TERRAIN_SIDE * LIMIT_TERRAIN_SIDE) ||
           FAIL(
               in->error, CLV_ERROR_LIMIT,
               "with it the landscape is %.10g x %.10g heights, from files that hold %.10g; a side "
               "may have %u",
               nodes_along(all, 0), nodes_along(all, 1), all->node_count, LIMIT_TERRAIN_SIDE);
}

// Bilinear. A void makes a void only if it has any weight.
static float height_within(const heightmap *part, const double at[2])
{
    size_t column = (size_t)at[0], row = (size_t)at[1];
    double east = at[0] - (double)column, south = at[1] - (double)row, height = 0;
    for (size_t i = 0; i < 4; i++) {
        double weight = (i % 2 ? east : 1 - east) * (i / 2 ? south : 1 - south);
        height +=
            weight > 0 ? weight * part->heights[(row + i / 2) * part->columns + column + i % 2] : 0;
    }
    return (float)height;
}

// Fills the voids that lie within `margin` cells of the part's nodes.
static void fill_from(heightmap *whole, const heightmap *part, double margin)
{
    const uint32_t sides[] = {whole->columns, whole->rows}, own[] = {part->columns, part->rows};
    double start[2], ratio[2];
    size_t first[2], end[2];
    for (int k = 0; k < 2; k++) {
        start[k] = (part->survey.first[k] - whole->survey.first[k]) / whole->survey.step[k];
        ratio[k] = part->survey.step[k] / whole->survey.step[k];
        first[k] = (size_t)clamp(ceil(start[k] - margin * ratio[k]), 0, sides[k]);
        end[k] = (size_t)clamp(floor(start[k] + (own[k] - 1 + margin) * ratio[k]) + 1, 0, sides[k]);
    }
    for (size_t row = first[1]; row < end[1]; row++) {
        for (size_t column = first[0]; column < end[0]; column++) {
            float *height = &whole->heights[row * whole->columns + column];
            if (!isnan(*height)) {
                continue;
            }
            double at[] = {(double)column, (double)row};
            for (int k = 0; k < 2; k++) {
                at[k] = clamp((at[k] - start[k]) / ratio[k], 0, own[k] - 1);
                at[k] = fabs(at[k] - round(at[k])) < SAME_NODE ? round(at[k]) : at[k];
            }
            *height = height_within(part, at);
        }
    }
}

static bool join(reader *in, const mosaic *all, heightmap *whole)
{
    const heightmap *first = all->parts.items;
    *whole = *first;
    whole->heights = NULL;
    if (!heightmap_allocate(whole, nodes_along(all, 0), nodes_along(all, 1), in->error)) {
        return false;
    }
    whole->survey = (terrain_survey){{all->low[0], all->high[1]},
                                     {all->step[0], -all->step[1]},
                                     first->survey.epsg_code,
                                     first->survey.is_geographic};
    double before[2], after[2];
    georeference_stretch(first, before);
    georeference_stretch(whole, after);
    for (int k = 0; k < 2; k++) {
        whole->spacing[k] *= all->step[k] / fabs(first->survey.step[k]) * after[k] / before[k];
    }
    for (size_t i = 0; i < (size_t)whole->columns * whole->rows; i++) {
        whole->heights[i] = NAN;
    }
    // Files of different cell sizes leave a strip between their nodes, which their cells cover.
    const double margins[] = {SAME_NODE, 0.5 + SAME_NODE};
    for (size_t pass = 0; pass < COUNT_OF(margins); pass++) {
        for (size_t i = 0; i < all->parts.count; i++) {
            fill_from(whole, &all->parts.items[i], margins[pass]);
        }
    }
    return true;
}

bool heightmap_read_mosaic(reader *in, const char *const *paths, size_t count, heightmap *whole)
{
    if (count == 1) {
        return heightmap_read(in, paths[0], whole);
    }
    mosaic all = {
        .low = {HUGE_VAL, HUGE_VAL}, .high = {-HUGE_VAL, -HUGE_VAL}, .step = {HUGE_VAL, HUGE_VAL}};
    *whole = (heightmap){0};
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = add_part(in, paths[i], &all);
        if (!done) {
            g_autofree char *name = g_filename_display_basename(paths[i]);
            error_prefix(in->error, "%s: ", name);
        }
    }
    done = done && all.parts.count > 0 && join(in, &all, whole);
    for (size_t i = 0; i < all.parts.count; i++) {
        free(all.parts.items[i].heights);
    }
    ARRAY_FREE(all.parts);
    return done;
}
