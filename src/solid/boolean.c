// The driver of a boolean: its stages in order, and its warnings.
#include "solid/boolean.h"

#include "base/arguments.h"
#include "base/input_limits.h"
#include "solid/arrangement.h"
#include "source/instance.h"

#include <stdio.h>

// A nudge may tilt a neighbouring face, which then needs one of its own.
enum {
    NUDGING_ROUNDS = 3
};

// Room on the grid for the nudges.
#define MARGIN_TOLERANCES 256

const char *const operation_names[] = {"union", "difference", "intersection", NULL};

clv_operation operation_named(const char *name)
{
    unsigned found = 0;
    while (operation_names[found] && strcmp(operation_names[found], name) != 0) {
        found++;
    }
    return (clv_operation)found;
}

static void warn_of_operand(clv_source *target, const boolean_job *job, size_t index,
                            const enclosure *found)
{
    char number[32];
    (void)snprintf(number, sizeof number, "operand %zu", index + 1);
    const char *name = job->names ? job->names[index] : number;
    const clv_source *own = job->operands[index];
    for (size_t i = 0; i < found->settings.warnings.all.count; i++) {
        source_warn(target, WARNING_NOT_CLOSED, "%s: %s", name,
                    found->settings.warnings.all.items[i].message);
    }
    if (found->surface.faces.count == 0) {
        source_warn(target, WARNING_NOT_CLOSED, "%s: it encloses nothing", name);
    } else if (found->sheets.count > 0) {
        source_warn(target, WARNING_NOT_CLOSED, "%s: left out %zu %s nothing", name,
                    found->sheets.count,
                    found->sheets.count == 1 ? "face that encloses" : "faces that enclose");
    }
    bool has_other_brushes = false;
    for (size_t i = 0; i < own->brushwork.brushes.count; i++) {
        const brush *solid = &own->brushwork.brushes.items[i];
        has_other_brushes |= solid->role >= BRUSH_ILLUSION || solid->contents != CLV_CONTENTS_SOLID;
    }
    if (has_other_brushes || own->plans.count + own->terrains.count + own->movers.count +
                                     own->billboards.count + own->entities.count >
                                 0) {
        source_warn(target, WARNING_ASSUMED,
                    "%s: left out all but its still meshes and its solid brushes", name);
    }
}

static bool take_positions(arrangement *work)
{
    bool done = true;
    for (size_t i = 0; done && i < work->operand_count; i++) {
        const enclosure *operand = &work->operands[i];
        done = ARRAY_APPEND(work->positions, operand->surface.points.items,
                            operand->surface.points.count);
        if (operand->surface.faces.count > 0) {
            work->tolerance = lesser(work->tolerance, operand->settings.tolerance);
        }
    }
    work->tolerance = work->tolerance < HUGE_VAL ? work->tolerance : 0;
    clv_box bounds = box_of_points(work->positions.items, work->positions.count);
    work->grid = exact_grid_for(box_is_empty(bounds)
                                    ? (clv_box){.max = {1, 1, 1}}
                                    : box_grown(bounds, MARGIN_TOLERANCES * work->tolerance));
    return done && ARRAY_APPEND(work->originals, work->positions.items, work->positions.count);
}

static bool arrange(arrangement *work, clv_error *error)
{
    bool done = take_positions(work), has_moved = true;
    for (int round = 0; done && has_moved; round++) {
        has_moved = false;
        done = arrangement_lay_tiles(work) && arrangement_find_stars(work) &&
               arrangement_find_contacts(work) &&
               (round == NUDGING_ROUNDS || arrangement_nudge(work, &has_moved));
    }
    if (done && arrangement_cut_pieces(work) && arrangement_judge_pieces(work)) {
        return true;
    }
    return arrangement_spend(work, 0)
               ? FAIL_MEMORY(error)
               : FAIL(error, CLV_ERROR_LIMIT,
                      "the faces cross too often: a boolean takes at most %u steps and makes at "
                      "most %u new corners",
                      LIMIT_BOOLEAN_STEPS, LIMIT_BOOLEAN_POINTS);
}

static bool combine(clv_source *target, const boolean_job *job, const enclosure *operands,
                    clv_error *error)
{
    const clv_allocator *heap = target->heap;
    arrangement work = {heap,
                        job->operation,
                        operands,
                        job->count,
                        HUGE_VAL,
                        .originals.heap = heap,
                        .positions.heap = heap,
                        .sites = sites_empty(heap),
                        .joint_sites.heap = heap,
                        .tiles.heap = heap,
                        .corners.heap = heap,
                        .keys.heap = heap,
                        .boxes.nodes.heap = heap,
                        .contacts.heap = heap,
                        .nudges.heap = heap,
                        .pieces.heap = heap,
                        .piece_sites.heap = heap,
                        .patches.heap = heap};
    bool done = arrange(&work, error);
    if (done && work.tolerance > 0 && sliver_width(&work) > work.tolerance) {
        source_warn(
            target, WARNING_ASSUMED,
            "the operands differ so much in size or place that detail finer than %.2g is lost",
            sliver_width(&work));
    }
    box_index_free(&work.boxes);
    done = done && arrangement_to_mesh(&work, job->first_materials, &target->mesh, error);
    ARRAY_FREE(work.originals);
    ARRAY_FREE(work.positions);
    sites_free(&work.sites);
    ARRAY_FREE(work.joint_sites);
    ARRAY_FREE(work.tiles);
    ARRAY_FREE(work.corners);
    ARRAY_FREE(work.keys);
    ARRAY_FREE(work.contacts);
    ARRAY_FREE(work.nudges);
    ARRAY_FREE(work.pieces);
    ARRAY_FREE(work.piece_sites);
    ARRAY_FREE(work.patches);
    heap_free(heap, work.verdicts);
    return done;
}

bool source_add_boolean(clv_source *target, const boolean_job *job, clv_error *error)
{
    enclosure *operands = HEAP_NEW(target->heap, enclosure, job->count);
    bool done = operands != NULL;
    for (size_t i = 0; done && i < job->count; i++) {
        const clv_scene *scene = scene_of_source(job->operands[i]);
        done = scene && enclosure_find(&operands[i], scene, true);
        if (done) {
            warn_of_operand(target, job, i, &operands[i]);
        }
    }
    size_t before = target->mesh.polygons.count;
    done = (done || FAIL_MEMORY(error)) && combine(target, job, operands, error);
    if (done && target->mesh.polygons.count == before) {
        source_warn(target, WARNING_BAD_GEOMETRY, "the %s is empty",
                    operation_names[job->operation]);
    }
    for (size_t i = 0; operands && i < job->count; i++) {
        enclosure_free(&operands[i]);
        clv_scene_destroy((clv_scene *)operands[i].scene);
    }
    heap_free(target->heap, operands);
    return done;
}

static bool take_materials(clv_source *made, const clv_source *operand, uint32_t *first,
                           clv_error *error)
{
    bool done = true;
    *first = (uint32_t)made->materials.count - 1;
    for (uint32_t i = 1; done && i < operand->materials.count; i++) {
        done = source_copy_material(made, operand, i, error);
    }
    return done;
}

clv_source *source_of_boolean(boolean_job job, clv_error *error)
{
    const clv_source *first = job.operands[0];
    clv_source *made = source_create(first->heap);
    uint32_t *first_materials = HEAP_NEW(first->heap, uint32_t, job.count);
    bool done = (made && first_materials) || FAIL_MEMORY(error);
    for (size_t i = 0; done && i < job.count; i++) {
        done = take_materials(made, job.operands[i], &first_materials[i], error);
    }
    job.first_materials = first_materials;
    if (done) {
        made->up_axis = first->up_axis;
        made->asked_tolerance = first->asked_tolerance;
        made->stage = SOURCE_FINISHED;
        done = source_add_boolean(made, &job, error) && source_finish(made, error);
    }
    heap_free(first->heap, first_materials);
    if (!done) {
        source_destroy(made);
        return NULL;
    }
    return made;
}

clv_source *clv_source_boolean(clv_operation operation, const clv_source *const *operands,
                               size_t count, clv_error *error)
{
    bool valid =
        REQUIRE((unsigned)operation <= CLV_INTERSECTION, error, "there is no such operation") &&
        GIVEN(operands, error) && REQUIRE(count > 0, error, "there are no operands");
    for (size_t i = 0; valid && i < count; i++) {
        valid = source_check_stage(operands[i], SOURCE_FINISHED, error);
    }
    return valid ? source_of_boolean((boolean_job){operation, operands, count, NULL, NULL}, error)
                 : NULL;
}
