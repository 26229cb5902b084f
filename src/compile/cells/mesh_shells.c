// Sorting a mesh into shells, the sets of polygons that are joined by their corners. A shell that
// is closed and simple is taken as it is, and every other goes on to be mended. The shells' sizes
// also decide how finely the cells are snapped.
#include "compile/cells/boundaries.h"
#include "compile/tree/shells.h"

// A shell is snapped at most this many times more coarsely than it would be alone, and by no more
// than this share of its thickness.
#define COARSEST_OF_OWN_TOLERANCE 16
#define COARSEST_OF_THICKNESS 0.01
#define LEAST_THICKNESS_TOLERANCES 5
#define CLEAR_OF_ROUNDING (16 * FLT_EPSILON)

// A shell thinner than this share of its radius is flat, but for the rounding of floats.
#define FLAT_THICKNESS (2 * FLT_EPSILON)

typedef struct shell_measures {
    clv_box box;
    double volume;    // negative if it faces inward
    double thickness; // that of a slab with its volume and area, or 0 if it is flat
    bool is_simple;   // no two of its polygons run along an edge the same way
} shell_measures;

typedef struct shell_sorter {
    boundary_set *set;
    const index_array *polygons;
    enclosing rule;
    clv_scene selected; // has the scene's vertices, and only those polygons
    edge_graph graph;
    shell_set found;
    shell_measures *measures;
    uint32_t first_point; // of the graph's joints, in the set
    uint32_t first_corner;
} shell_sorter;

static bool select_polygons(shell_sorter *work)
{
    const clv_scene *scene = work->set->cells->scene;
    clv_scene *selected = &work->selected;
    *selected = (clv_scene){.heap = scene->heap,
                            .mesh = mesh_empty(scene->heap),
                            .tolerance = work->set->cells->tolerance};
    selected->mesh.vertices.items = scene->mesh.vertices.items;
    selected->mesh.vertices.count = scene->mesh.vertices.count;
    bool done = true;
    for (size_t i = 0; done && i < work->polygons->count; i++) {
        polygon face = scene->mesh.polygons.items[work->polygons->items[i]];
        const uint32_t *corners = scene->mesh.corners.items + face.first_corner;
        face.first_corner = (uint32_t)selected->mesh.corners.count;
        done = ARRAY_APPEND(selected->mesh.corners, corners, (size_t)face.corner_count) &&
               ARRAY_PUSH(selected->mesh.polygons, face);
    }
    return done;
}

static bool copy_joints(shell_sorter *work)
{
    boundary_set *set = work->set;
    size_t count = work->selected.mesh.corners.count;
    work->first_point = (uint32_t)set->points.count;
    work->first_corner = (uint32_t)set->corners.count;
    if (!ARRAY_APPEND(set->points, work->graph.joints.items, work->graph.joints.count) ||
        !ARRAY_RESIZE(set->corners, work->first_corner + count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        set->corners.items[work->first_corner + i] =
            work->first_point + work->graph.joint_of_corner[i];
    }
    return true;
}

static boundary face_of(const shell_sorter *work, shell each, uint32_t member)
{
    uint32_t index = work->found.polygons[each.first + member];
    const polygon *face = &work->selected.mesh.polygons.items[index];
    return (boundary){.first_corner = work->first_corner + face->first_corner,
                      .corner_count = face->corner_count,
                      .polygon = work->polygons->items[index],
                      .stops = !face->collision.passable};
}

// Marks each joint from which two edges lead to the same joint.
static void mark_repeated_edges(const edge_graph *graph, uint32_t *seen_from, bool *is_repeated)
{
    for (uint32_t joint = 0; joint < graph->joints.count; joint++) {
        for (uint32_t i = graph->first_edge[joint]; i < graph->first_edge[joint + 1]; i++) {
            is_repeated[joint] |= seen_from[graph->edge_ends[i]] == joint + 1;
            seen_from[graph->edge_ends[i]] = joint + 1;
        }
    }
}

static shell_measures measure_shell(const shell_sorter *work, shell each, const bool *is_repeated)
{
    const boundary_set *set = work->set;
    shell_measures size = {.box = box_empty(), .is_simple = true};
    clv_vec3 apex = {0, 0, 0};
    double area = 0;
    for (uint32_t i = 0; i < each.count; i++) {
        boundary face = face_of(work, each, i);
        apex = i == 0 ? boundary_point(set, &face, 0) : apex;
        size.volume += boundary_measure(set, &face, apex, &area);
        for (uint32_t k = 0; k < face.corner_count; k++) {
            uint32_t joint = set->corners.items[face.first_corner + k];
            size.box = box_with_point(size.box, set->points.items[joint]);
            size.is_simple &= !is_repeated[joint - work->first_point];
        }
    }
    double thickness = 2 * fabs(size.volume) / area;
    size.thickness = thickness > FLAT_THICKNESS * box_radius(size.box) ? thickness : 0;
    return size;
}

static bool measure_shells(shell_sorter *work)
{
    const clv_allocator *heap = work->selected.heap;
    uint32_t *seen_from = HEAP_NEW(heap, uint32_t, work->graph.joints.count);
    bool *is_repeated = HEAP_NEW(heap, bool, work->graph.joints.count);
    work->measures = HEAP_NEW(heap, shell_measures, work->found.shells.count);
    bool done = seen_from && is_repeated && work->measures;
    if (done) {
        mark_repeated_edges(&work->graph, seen_from, is_repeated);
    }
    for (size_t i = 0; done && i < work->found.shells.count; i++) {
        work->measures[i] = measure_shell(work, work->found.shells.items[i], is_repeated);
    }
    heap_free(heap, seen_from);
    heap_free(heap, is_repeated);
    return done;
}

// A snap as fine as the rounding of floats would catch only some of the faces that were meant to be
// in one plane, so it is avoided for as long as the solid stays several tolerances thick.
static double tolerance_for_thickness(shell_measures size)
{
    return clamp(CLEAR_OF_ROUNDING * box_reach(size.box), COARSEST_OF_THICKNESS * size.thickness,
                 size.thickness / LEAST_THICKNESS_TOLERANCES);
}

// The level's tolerance suits its whole size. Unless the user chose it, the cells take a finer one
// where that would blur a small or thin solid.
static void refine_tolerance(const shell_sorter *work)
{
    boundary_set *set = work->set;
    clv_cells *cells = set->cells;
    double wanted = cells->tolerance;
    for (size_t i = 0; i < work->found.shells.count; i++) {
        shell each = work->found.shells.items[i];
        shell_measures size = work->measures[i];
        if (size.thickness > 0) {
            wanted = lesser(wanted, COARSEST_OF_OWN_TOLERANCE * tolerance_for_bounds(size.box));
        }
        if (size.thickness > 0 && each.is_closed) {
            wanted = lesser(wanted, tolerance_for_thickness(size));
            if (size.thickness < cells->scene->tolerance) {
                finding_note(&set->too_thin, face_of(work, each, 0).polygon);
                set->thinnest = lesser(set->thinnest, size.thickness);
            }
        }
    }
    if (cells->scene->source->asked_tolerance == 0) {
        cells->tolerance =
            clamp(wanted, least_tolerance_for_bounds(cells->filled), cells->tolerance);
    }
}

// Appends the faces of those shells that need no mending, or of the rest. A face that a trace
// passes through matters only as part of a closed shell.
static bool add_shells(const shell_sorter *work, bool needs_mending)
{
    boundary_set *set = work->set;
    bool done = true;
    for (size_t i = 0; done && i < work->found.shells.count; i++) {
        shell each = work->found.shells.items[i];
        shell_measures size = work->measures[i];
        bool encloses = each.is_closed && size.thickness > 0 && work->rule != ENCLOSES_NOTHING;
        if (each.count == 0 || (encloses && size.is_simple) == needs_mending) {
            continue;
        }
        size_t first = set->faces.count;
        for (uint32_t k = 0; done && k < each.count; k++) {
            boundary face = face_of(work, each, k);
            face.weight = (int8_t)encloses;
            face.shell = set->shell_count;
            done = !(encloses || face.stops) || ARRAY_PUSH(set->faces, face);
        }
        set->shell_count++;
        done = done && (set->faces.count == first || ARRAY_PUSH(set->bodies, size.box)) &&
               (!encloses || size.volume > 0 || ARRAY_PUSH(set->inward, (uint32_t)first));
    }
    return done;
}

bool boundaries_add_polygons(boundary_set *set, const index_array *polygons, enclosing rule)
{
    if (polygons->count == 0) {
        return true;
    }
    shell_sorter work = {.set = set, .polygons = polygons, .rule = rule};
    bool done = select_polygons(&work) && edge_graph_build(&work.graph, &work.selected) &&
                shells_find(&work.found, &work.selected, &work.graph) && copy_joints(&work) &&
                measure_shells(&work);
    if (done && rule != ENCLOSES_NOTHING) {
        refine_tolerance(&work);
    }
    done = done && add_shells(&work, false);
    size_t first_to_mend = set->faces.count;
    done = done && add_shells(&work, true);
    heap_free(work.selected.heap, work.measures);
    shells_free(&work.found);
    edge_graph_free(&work.graph);
    ARRAY_FREE(work.selected.mesh.corners);
    ARRAY_FREE(work.selected.mesh.polygons);
    return done && (first_to_mend == set->faces.count || boundaries_mend(set, first_to_mend, rule));
}
