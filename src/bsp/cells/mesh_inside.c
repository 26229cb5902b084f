// Which cells are inside the scene's loose polygons, by the generalised winding number.
//
// Closed shells wind a whole number of times round any point, which one ray counts exactly. Open
// ones wind by fractions, and a cell is inside if they cover most directions from its centre.
#include "bsp/cells/cells.h"
#include "bsp/shells.h"

// A flat sheet covers up to half of all directions, and must never count as an inside.
#define OPEN_THRESHOLD 0.55

// From this many of its radii away, a cluster of polygons acts as one patch.
#define FAR_RADII 1.5

typedef struct patch {
    clv_vec3 centre, area_vector;
    double area, far_squared;
} patch;

typedef struct winder {
    const clv_scene *scene;
    point_array points; // of each corner
    box_index closed, open;
    index_array inward; // a polygon of each closed shell that faces inward
    uint32_t *shell_of; // for each polygon of such a shell, its place in `inward` plus one
    bool *is_room;      // for each of those, and for all other polygons at 0
    patch *patches;     // for each node of `open`
} winder;

static winding winding_at(const winder *work, uint32_t index)
{
    const polygon *face = &work->scene->polygons.items[index];
    return (winding){work->points.items + face->first_corner, face->corner_count};
}

static bool sum_patches(winder *work)
{
    work->patches = HEAP_NEW(work->scene->heap, patch, work->open.nodes.count);
    for (size_t i = work->open.nodes.count; work->patches && i-- > 0;) {
        const box_node *at = &work->open.nodes.items[i];
        patch *sum = &work->patches[i];
        if (at->item != NO_INDEX) {
            winding face = winding_at(work, at->item);
            *sum = (patch){polygon_centre(face), polygon_area_vector(face), polygon_area(face), 0};
        } else {
            const patch *a = sum + 1, *b = &work->patches[at[1].end];
            *sum = (patch){vec3_lerp(a->centre, b->centre, b->area / (a->area + b->area)),
                           vec3_add(a->area_vector, b->area_vector), a->area + b->area, 0};
        }
        clv_vec3 reach =
            vec3_max(vec3_sub(at->box.max, sum->centre), vec3_sub(sum->centre, at->box.min));
        sum->far_squared = FAR_RADII * FAR_RADII * vec3_dot(reach, reach);
    }
    return work->patches != NULL;
}

static double open_winding(const winder *work, clv_vec3 point)
{
    double near_turns = 0, far_angle = 0;
    for (uint32_t i = 0; i < work->open.nodes.count;) {
        const box_node *at = &work->open.nodes.items[i];
        clv_vec3 offset = vec3_sub(work->patches[i].centre, point);
        double squared = vec3_dot(offset, offset);
        if (squared > work->patches[i].far_squared) {
            far_angle += vec3_dot(offset, work->patches[i].area_vector) / (squared * sqrt(squared));
            i = at->end;
        } else {
            near_turns +=
                at->item == NO_INDEX ? 0 : polygon_winding_share(winding_at(work, at->item), point);
            i++;
        }
    }
    return near_turns + far_angle / (4 * PI);
}

// 1 if the ray leaves through the polygon's front, -1 if through its back, and else 0. Neighbours
// work out their shared edge to the same bits, so the ray never slips between or meets both.
static int crossing(winding face, clv_vec3 start, clv_vec3 heading)
{
    int turns = 0;
    for (size_t i = 0; i < face.count; i++) {
        clv_vec3 spanned = vec3_cross(vec3_sub(face.points[i], start),
                                      vec3_sub(face.points[ring_next(i, face.count)], start));
        turns += vec3_dot(spanned, heading) > 0 ? 1 : -1;
    }
    if ((size_t)abs(turns) != face.count) {
        return 0;
    }
    int sign = turns > 0 ? 1 : -1;
    return sign * vec3_dot(polygon_area_vector(face), vec3_sub(face.points[0], start)) > 0 ? sign
                                                                                           : 0;
}

static int closed_winding(const winder *work, clv_vec3 point)
{
    // So near an axis that its box is thin, and so slanted that it runs along no edge of a model.
    const clv_vec3 heading = {1.4142135623e-5, 1.7320508075e-5, 1};
    double reach =
        work->closed.nodes.count > 0 ? work->closed.nodes.items[0].box.max.z - point.z : 0;
    clv_box ray = {point, vec3_add_scaled(point, heading, greater(2 * reach, 0))};
    int turns = 0;
    for (uint32_t cursor = 0, i; (i = box_index_next(&work->closed, ray, &cursor)) != NO_INDEX;) {
        turns +=
            work->is_room[work->shell_of[i]] ? 0 : crossing(winding_at(work, i), point, heading);
    }
    return turns;
}

// A shell that faces inward is a cavity if there is solid round it. Otherwise it is a room, and
// must not cancel the solids that stand in it.
static bool find_rooms(winder *work)
{
    bool *rooms = HEAP_NEW(work->scene->heap, bool, work->inward.count + 1);
    work->is_room = HEAP_NEW(work->scene->heap, bool, work->inward.count + 1);
    bool done = rooms && work->is_room;
    for (size_t i = 0; done && i < work->inward.count; i++) {
        winding face = winding_at(work, work->inward.items[i]);
        rooms[i + 1] =
            closed_winding(work, vec3_add_scaled(polygon_centre(face), polygon_plane(face).normal,
                                                 -work->scene->tolerance)) < 1;
    }
    SWAP(bool *, rooms, work->is_room);
    heap_free(work->scene->heap, rooms);
    return done;
}

static bool note_if_inward(winder *work, const uint32_t *members, size_t count,
                           const uint32_t *originals)
{
    double volume = 0;
    for (size_t k = 0; k < count; k++) {
        winding face = winding_at(work, originals[members[k]]);
        volume +=
            vec3_dot(polygon_area_vector(face),
                     vec3_sub(face.points[0], winding_at(work, originals[members[0]]).points[0]));
    }
    for (size_t k = 0; volume < 0 && k < count; k++) {
        work->shell_of[originals[members[k]]] = (uint32_t)work->inward.count + 1;
    }
    return volume >= 0 || ARRAY_PUSH(work->inward, originals[members[0]]);
}

// Lists the polygons that are thin, or those that are not, as a scene with the same vertices.
static bool select_polygons(const clv_scene *scene, bool thin, clv_scene *selected,
                            index_array *originals)
{
    *selected = (clv_scene){.heap = scene->heap,
                            .corners.heap = scene->heap,
                            .polygons.heap = scene->heap,
                            .tolerance = scene->tolerance};
    selected->vertices.items = scene->vertices.items;
    selected->vertices.count = scene->vertices.count;
    for (uint32_t i = 0; i < scene_loose_count(scene); i++) {
        polygon face = scene->polygons.items[i];
        const uint32_t *corners = scene->corners.items + face.first_corner;
        face.first_corner = (uint32_t)selected->corners.count;
        // Among brushes, sheets divide no cells.
        if (scene_material_of(scene, i)->thin == thin &&
            !(thin && (scene->brushwork.brushes.count > 0 || scene->brushwork.is_compiled)) &&
            (!ARRAY_APPEND(selected->corners, corners, (size_t)face.corner_count) ||
             !ARRAY_PUSH(selected->polygons, face) || !ARRAY_PUSH(*originals, i))) {
            return false;
        }
    }
    return true;
}

// Thin polygons form shells of their own, so that a pane does not open the box that it touches.
static bool add_shells(winder *work, bool thin)
{
    clv_scene selected;
    index_array originals = {.heap = work->scene->heap};
    edge_graph graph = {0};
    shell_set found = {0};
    bool done = select_polygons(work->scene, thin, &selected, &originals) &&
                (originals.count == 0 ||
                 (edge_graph_build(&graph, &selected) && shells_find(&found, &selected, &graph)));
    for (size_t i = 0; done && i < found.shells.count; i++) {
        shell each = found.shells.items[i];
        done = !each.is_closed ||
               note_if_inward(work, found.polygons + each.first, each.count, originals.items);
        for (uint32_t k = 0; done && k < each.count && (each.is_closed || !thin); k++) {
            uint32_t index = originals.items[found.polygons[each.first + k]];
            winding face = winding_at(work, index);
            done = box_index_add(each.is_closed ? &work->closed : &work->open,
                                 box_of_points(face.points, face.count), index);
        }
    }
    shells_free(&found);
    edge_graph_free(&graph);
    ARRAY_FREE(originals);
    ARRAY_FREE(selected.corners);
    ARRAY_FREE(selected.polygons);
    return done;
}

// What the winding numbers say against the mesh.
enum {
    DOUBT_OPEN = 1,
    DOUBT_OVERLAP = 2,
};

// Between two reports of progress.
#define CELLS_IN_A_BATCH 65536U

static unsigned mark_batch(cell *batch, size_t count, const winder *work, int threads)
{
    unsigned doubts = 0;
#pragma omp parallel for num_threads(threads) schedule(dynamic, 1024)                              \
    reduction(|                                                                                    \
              : doubts) if (count > 1024)
    for (size_t i = 0; i < count; i++) {
        cell *at = &batch[i];
        int closed = at->is_margin ? 0 : closed_winding(work, at->centre);
        bool is_enclosed = !at->is_margin && closed < 1 &&
                           closed + open_winding(work, at->centre) > OPEN_THRESHOLD;
        at->contents = closed >= 1 || is_enclosed ? CLV_CONTENTS_SOLID : CLV_CONTENTS_EMPTY;
        doubts |= is_enclosed && !at->is_thin ? DOUBT_OPEN : 0U;
        doubts |= closed > 1 && !at->is_thin ? DOUBT_OVERLAP : 0U;
    }
    return doubts;
}

static bool mark(clv_cells *cells, const winder *work, int threads, progress *meter)
{
    unsigned doubts = 0;
    for (size_t first = 0, count = cells->cells.count; first < count; first += CELLS_IN_A_BATCH) {
        if (!progress_tell(meter, (double)first / (double)count)) {
            return false;
        }
        size_t size = count - first < CELLS_IN_A_BATCH ? count - first : CELLS_IN_A_BATCH;
        doubts |= mark_batch(cells->cells.items + first, size, work, threads);
    }
    bool inward = false;
    for (size_t i = 1; i <= work->inward.count; i++) {
        inward |= work->is_room[i];
    }
    cells->mesh_doubt = doubts & DOUBT_OPEN ? "is not closed"
                        : doubts & DOUBT_OVERLAP && !cells->scene->solids_may_overlap
                            ? "is doubled or crosses itself"
                        : inward && !cells->scene->solids_may_overlap
                            ? "has a closed part that faces inward, as a room does"
                            : NULL;
    return true;
}

bool cells_mark_mesh_insides(clv_cells *cells, int threads, progress *meter)
{
    const clv_scene *scene = cells->scene;
    winder work = {.scene = scene,
                   .points.heap = scene->heap,
                   .closed.nodes.heap = scene->heap,
                   .open.nodes.heap = scene->heap,
                   .inward.heap = scene->heap,
                   .shell_of = HEAP_NEW(scene->heap, uint32_t, scene->polygons.count)};
    bool done = work.shell_of && ARRAY_RESIZE(work.points, scene->corners.count);
    for (size_t i = 0; done && i < scene->corners.count; i++) {
        work.points.items[i] = scene->vertices.items[scene->corners.items[i]].position;
    }
    done = done && add_shells(&work, false) && add_shells(&work, true) &&
           box_index_build(&work.closed) && box_index_build(&work.open) && find_rooms(&work) &&
           sum_patches(&work) && mark(cells, &work, threads, meter);
    ARRAY_FREE(work.points);
    box_index_free(&work.closed);
    box_index_free(&work.open);
    ARRAY_FREE(work.inward);
    heap_free(scene->heap, work.shell_of);
    heap_free(scene->heap, work.is_room);
    heap_free(scene->heap, work.patches);
    return done;
}
