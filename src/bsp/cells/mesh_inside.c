// Which cells are inside the scene's loose polygons, by the generalised winding number.
//
// Closed shells wind a whole number of times round any point, so their sum is rounded and is exact.
// Open ones wind by fractions, and a cell is inside if they cover most directions from its centre.
#include "bsp/cells/cells.h"
#include "bsp/shells.h"

// A flat sheet covers up to half of all directions, and must never count as an inside.
#define OPEN_THRESHOLD 0.55

// From this many of its radii away, a cluster of polygons acts as one patch.
#define FAR_RADII 2.0

typedef struct patch {
    clv_vec3 centre, area_vector;
    double area, far_squared;
} patch;

// One patch for each node of the index.
typedef struct surface {
    box_index index;
    patch *patches;
} surface;

typedef struct winder {
    const clv_scene *scene;
    point_array points; // of each corner
    surface closed, open;
} winder;

static winding winding_at(const winder *work, uint32_t index)
{
    const polygon *face = &work->scene->polygons.items[index];
    return (winding){work->points.items + face->first_corner, face->corner_count};
}

static bool sum_patches(const winder *work, surface *sheet)
{
    sheet->patches = box_index_build(&sheet->index) ? ALLOCATE(patch, sheet->index.nodes.count) : NULL;
    for (size_t i = sheet->index.nodes.count; sheet->patches && i-- > 0;) {
        const box_node *at = &sheet->index.nodes.items[i];
        patch *sum = &sheet->patches[i];
        if (at->item != NO_INDEX) {
            winding face = winding_at(work, at->item);
            *sum = (patch){polygon_centre(face), polygon_area_vector(face), polygon_area(face), 0};
        } else {
            const patch *a = sum + 1, *b = &sheet->patches[at[1].end];
            *sum = (patch){vec3_lerp(a->centre, b->centre, b->area / (a->area + b->area)), vec3_add(a->area_vector, b->area_vector), a->area + b->area, 0};
        }
        clv_vec3 reach = vec3_max(vec3_sub(at->box.max, sum->centre), vec3_sub(sum->centre, at->box.min));
        sum->far_squared = FAR_RADII * FAR_RADII * vec3_dot(reach, reach);
    }
    return sheet->patches != NULL;
}

static double winding_number(const winder *work, const surface *sheet, clv_vec3 point)
{
    double near_turns = 0, far_angle = 0;
    for (uint32_t i = 0; i < sheet->index.nodes.count;) {
        const box_node *at = &sheet->index.nodes.items[i];
        clv_vec3 offset = vec3_sub(sheet->patches[i].centre, point);
        double squared = vec3_dot(offset, offset);
        if (squared > sheet->patches[i].far_squared) {
            far_angle += vec3_dot(offset, sheet->patches[i].area_vector) / (squared * sqrt(squared));
            i = at->end;
        } else {
            near_turns += at->item == NO_INDEX ? 0 : polygon_winding_share(winding_at(work, at->item), point);
            i++;
        }
    }
    return near_turns + far_angle / (4 * PI);
}

static bool add_shell(winder *work, const shell_set *set, shell each)
{
    for (uint32_t i = each.first; i < each.first + each.count; i++) {
        uint32_t index = set->polygons[i];
        winding face = winding_at(work, index);
        if (!box_index_add(each.is_closed ? &work->closed.index : &work->open.index, box_of_points(face.points, face.count), index)) {
            return false;
        }
    }
    return true;
}

static bool sort_shells(winder *work)
{
    const clv_scene *scene = work->scene;
    edge_graph graph;
    shell_set found = {0};
    bool done = edge_graph_build(&graph, scene) && shells_find(&found, scene, &graph) && ARRAY_RESIZE(work->points, scene->corners.count);
    edge_graph_free(&graph);
    for (size_t i = 0; done && i < scene->corners.count; i++) {
        work->points.items[i] = scene->vertices.items[scene->corners.items[i]].position;
    }
    for (size_t i = 0; done && i < found.shells.count; i++) {
        done = add_shell(work, &found, found.shells.items[i]);
    }
    shells_free(&found);
    return done && sum_patches(work, &work->closed) && sum_patches(work, &work->open);
}

static void mark(clv_cells *cells, const winder *work, int threads)
{
    bool by_open = false, overlaps = false, inward = false;
#pragma omp parallel for num_threads(threads) schedule(dynamic, 1024) reduction(| : by_open, overlaps, inward) if (cells->cells.count > 1024)
    for (size_t i = 0; i < cells->cells.count; i++) {
        cell *at = &cells->cells.items[i];
        double closed = at->is_margin ? 0 : round(winding_number(work, &work->closed, at->centre));
        bool is_enclosed = !at->is_margin && closed < 1 && closed + winding_number(work, &work->open, at->centre) > OPEN_THRESHOLD;
        at->contents = closed >= 1 || is_enclosed ? CLV_CONTENTS_SOLID : CLV_CONTENTS_EMPTY;
        by_open |= is_enclosed && !at->is_thin;
        overlaps |= closed > 1 && !at->is_thin;
        inward |= closed < 0 && !at->is_thin;
    }
    cells->mesh_doubt = by_open ? "is not closed"
                        : overlaps && !cells->scene->solids_may_overlap ? "is doubled or crosses itself"
                        : inward ? "has a closed part that faces inward, as a room does" : NULL;
}

// Copies the polygons that can bound a solid. The vertices stay the scene's.
static bool select_polygons(const clv_scene *scene, clv_scene *selected)
{
    *selected = (clv_scene){.tolerance = scene->tolerance};
    selected->vertices.items = scene->vertices.items;
    selected->vertices.count = scene->vertices.count;
    for (size_t i = 0; i < scene_loose_count(scene); i++) {
        polygon face = scene->polygons.items[i];
        const uint32_t *corners = scene->corners.items + face.first_corner;
        face.first_corner = (uint32_t)selected->corners.count;
        if (!scene_material_of(scene, i)->thin && (!ARRAY_APPEND(selected->corners, corners, (size_t)face.corner_count) || !ARRAY_PUSH(selected->polygons, face))) {
            return false;
        }
    }
    return true;
}

bool cells_mark_mesh_insides(clv_cells *cells, int threads)
{
    clv_scene selected;
    winder work = {.scene = &selected};
    bool done = select_polygons(cells->scene, &selected) && (selected.polygons.count == 0 || sort_shells(&work));
    if (done) {
        mark(cells, &work, threads);
    }
    ARRAY_FREE(selected.corners);
    ARRAY_FREE(selected.polygons);
    ARRAY_FREE(work.points);
    box_index_free(&work.closed.index);
    box_index_free(&work.open.index);
    free(work.closed.patches);
    free(work.open.patches);
    return done;
}
