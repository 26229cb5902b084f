// A clip hull is the level's solid, clip brushes included, grown by the player's box: the game
// moves a point through it. Cleave moves boxes of any size, so it needs the brushes as they were.
//
// 1. Each open leaf of the hull is grown by the box. Together they are all the space that the
//    player's box can cover.
// 2. That space is subtracted from each open leaf of the world. What remains is clip brushes, and
//    crevices that are too narrow for the player.
// 3. A remainder is kept only if the player's box could touch it somewhere without touching the
//    world's own solid. So crevices stay open to smaller boxes.
#include "formats/quake/bsp/clip_hull.h"

#include "geometry/box_index.h"
#include "geometry/minkowski.h"

// In Quake's units. The file's planes are floats, so the two trees agree only this well.
#define CUT_TOLERANCE (1.0 / 512)
// A thinner remainder comes of that rounding. The game itself keeps this far from every wall.
#define LEAST_THICKNESS (1.0 / 32)
// A clip brush must stop the player this much earlier than the world does. Compilers grow slanted
// edges a little too far, and that is no reason for a brush.
#define LEAST_EFFECT 0.5

// Points and planes looked at, which bounds the time.
#define LIMIT_CLIP_HULL_STEPS 1000000000U

// A convex solid, as a run of the job's planes.
typedef struct grown_solid {
    size_t first_plane, plane_count;
} grown_solid;

typedef struct grown_set {
    ARRAY(grown_solid) solids;
    box_index index;
} grown_set;

typedef struct remainders {
    ARRAY(polyhedron) stack; // a popped slot keeps its memory
    size_t count;
} remainders;

typedef struct clip_job {
    const bsp_tree *world;
    clv_source *source;
    clv_box player; // about its origin
    plane_array planes;
    grown_set covered; // by the player's box
    grown_set blocked; // to the player's origin, by the world's solid
    remainders of_leaf, of_contact;
    polyhedron spare[2];
    ARRAY(brush_side) sides;
    size_t steps; // towards LIMIT_CLIP_HULL_STEPS
} clip_job;

// Labels past the file's count the job's planes, each followed by its opposite.
static uint32_t label_of(const clip_job *job, size_t plane)
{
    return bsp_label_count(job->world->file) + 2 * (uint32_t)plane;
}

static clv_plane plane_of(const clip_job *job, uint32_t label)
{
    if (label < label_of(job, 0)) {
        return bsp_plane_of_label(job->world, label);
    }
    uint32_t own = label - label_of(job, 0);
    return own % 2 ? plane_flipped(job->planes.items[own / 2]) : job->planes.items[own / 2];
}

// Appends the planes of the shape grown by the box. False when out of memory.
static bool grow(clip_job *job, const polyhedron *shape, clv_box by, grown_solid *grown)
{
    grown->first_plane = job->planes.count;
    bool done = true;
    for (size_t i = 0; done && i < shape->faces.count; i++) {
        done = ARRAY_PUSH(job->planes, plane_of(job, shape->faces.items[i].label));
    }
    done = done && minkowski_grow(&job->planes, grown->first_plane, shape, by, CUT_TOLERANCE);
    grown->plane_count = job->planes.count - grown->first_plane;
    job->steps += shape->points.count * shape->points.count;
    return done;
}

static clv_box grown_bounds(const polyhedron *shape, clv_box by)
{
    clv_box own = box_of_points(shape->points.items, shape->points.count);
    return (clv_box){vec3_add(own.min, by.min), vec3_add(own.max, by.max)};
}

static bool is_within_limit(const clip_job *job)
{
    return job->steps <= LIMIT_CLIP_HULL_STEPS;
}

static bool add_grown(clip_job *job, grown_set *set, const polyhedron *shape, clv_box by)
{
    grown_solid grown;
    return shape->faces.count == 0 || !is_within_limit(job) ||
           (grow(job, shape, by, &grown) &&
            box_index_add(&set->index, grown_bounds(shape, by), (uint32_t)set->solids.count) &&
            ARRAY_PUSH(set->solids, grown)) ||
           FAIL_MEMORY(job->world->file->error);
}

// Where the player's origin is, relative to a point that the player's box holds.
static clv_box origins_of(clv_box player)
{
    return (clv_box){vec3_scale(player.max, -1), vec3_scale(player.min, -1)};
}

static bool note_hull_leaf(void *context, bsp_leaf leaf)
{
    clip_job *job = context;
    return leaf.contents == CLV_CONTENTS_SOLID ||
           add_grown(job, &job->covered, leaf.shape, job->player);
}

static bool note_world_leaf(void *context, bsp_leaf leaf)
{
    clip_job *job = context;
    return leaf.contents < CLV_CONTENTS_SKY ||
           add_grown(job, &job->blocked, leaf.shape, origins_of(job->player));
}

// How far the point is outside the solid's planes; negative inside.
static double clearance(const clip_job *job, grown_solid solid, clv_vec3 point)
{
    double most = -HUGE_VAL;
    for (size_t i = 0; i < solid.plane_count; i++) {
        most = greater(most, plane_distance(job->planes.items[solid.first_plane + i], point));
    }
    return most;
}

static bool is_apart(const clip_job *job, grown_solid solid, const polyhedron *shape)
{
    for (size_t i = 0; i < solid.plane_count; i++) {
        plane_side side =
            side_of_polyhedron(job->planes.items[solid.first_plane + i], shape, CUT_TOLERANCE);
        if (side == SIDE_FRONT || side == SIDE_ON) {
            return true;
        }
    }
    return false;
}

// Of the solids that may overlap the shape, the one that its centre is deepest in. That one tends
// to take the most, and so to leave the fewest parts.
static const grown_solid *best_to_subtract(clip_job *job, const grown_set *set,
                                           const polyhedron *shape, clv_vec3 centre)
{
    clv_box bounds =
        box_grown(box_of_points(shape->points.items, shape->points.count), -CUT_TOLERANCE);
    const grown_solid *best = NULL;
    double least = HUGE_VAL;
    for (uint32_t cursor = 0, i; (i = box_index_next(&set->index, bounds, &cursor)) != NO_INDEX;) {
        const grown_solid *solid = &set->solids.items[i];
        double distance = clearance(job, *solid, centre);
        job->steps += solid->plane_count;
        if (distance < least && !is_apart(job, *solid, shape)) {
            best = solid;
            least = distance;
        }
    }
    return best;
}

static polyhedron *push_slot(remainders *parts)
{
    return parts->count < parts->stack.count || ARRAY_PUSH(parts->stack, polyhedron_empty(NULL))
               ? &parts->stack.items[parts->count++]
               : NULL;
}

// Replaces the top part by what lies in front of each of the solid's planes in turn. Each new part
// is then apart from that solid, so subtraction ends.
static bool subtract_from_top(clip_job *job, remainders *parts, grown_solid solid)
{
    polyhedron *rest = &job->spare[0];
    SWAP(polyhedron, *rest, parts->stack.items[parts->count - 1]);
    parts->count--;
    for (size_t i = solid.first_plane; i < solid.first_plane + solid.plane_count; i++) {
        clv_plane plane = job->planes.items[i];
        if (side_of_polyhedron(plane, rest, CUT_TOLERANCE) == SIDE_BACK) {
            continue;
        }
        job->steps += rest->points.count;
        uint32_t label = label_of(job, i);
        polyhedron *outer = push_slot(parts);
        if (!outer ||
            !polyhedron_clip(rest, plane_flipped(plane), label + 1, CUT_TOLERANCE, outer) ||
            !polyhedron_trim(rest, plane, label, CUT_TOLERANCE, &job->spare[1])) {
            return false;
        }
        if (rest->faces.count == 0) {
            break;
        }
    }
    return true;
}

// Subtracts until the top part overlaps none of the set, or no part is left. False when out of
// memory.
static bool uncover_top(clip_job *job, remainders *parts, const grown_set *set)
{
    while (parts->count > 0 && is_within_limit(job)) {
        const polyhedron *top = &parts->stack.items[parts->count - 1];
        polyhedron_measures size =
            top->faces.count > 0 ? polyhedron_measure(top) : (polyhedron_measures){.volume = 0};
        if (!(2 * size.volume > LEAST_THICKNESS * size.area)) {
            parts->count--;
            continue;
        }
        const grown_solid *solid = best_to_subtract(job, set, top, size.centre);
        if (!solid) {
            return true;
        }
        if (!subtract_from_top(job, parts, *solid)) {
            return false;
        }
    }
    parts->count = 0;
    return true;
}

// Leaves a part in `of_contact` if the player can touch the shape and not the world's solid.
static bool find_free_contact(clip_job *job, const polyhedron *shape)
{
    clv_box by = box_grown(origins_of(job->player), -LEAST_EFFECT);
    grown_solid grown;
    job->of_contact.count = 0;
    polyhedron *touching = push_slot(&job->of_contact);
    if (!touching || !grow(job, shape, by, &grown)) {
        return false;
    }
    bool done = polyhedron_from_box(touching, grown_bounds(shape, by), 0);
    for (size_t i = grown.first_plane; done && i < job->planes.count; i++) {
        done = polyhedron_trim(touching, job->planes.items[i], 0, CUT_TOLERANCE, &job->spare[0]);
    }
    job->planes.count = grown.first_plane;
    return done && uncover_top(job, &job->of_contact, &job->blocked);
}

static bool add_brush(clip_job *job, const polyhedron *shape)
{
    clv_error *error = job->world->file->error;
    if (!ARRAY_RESIZE(job->sides, shape->faces.count)) {
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < shape->faces.count; i++) {
        job->sides.items[i] =
            (brush_side){.plane = plane_of(job, shape->faces.items[i].label), .material = NO_INDEX};
    }
    return source_add_brush(job->source, (brush){.role = BRUSH_CLIP}, job->sides.items,
                            job->sides.count, error);
}

static bool clip_world_leaf(void *context, bsp_leaf leaf)
{
    clip_job *job = context;
    clv_error *error = job->world->file->error;
    if (leaf.contents >= CLV_CONTENTS_SKY || leaf.shape->faces.count == 0) {
        return true;
    }
    remainders *parts = &job->of_leaf;
    polyhedron *whole = push_slot(parts);
    if (whole) {
        whole->faces.count = whole->points.count = 0;
    }
    if (!whole || !ARRAY_APPEND(whole->faces, leaf.shape->faces.items, leaf.shape->faces.count) ||
        !ARRAY_APPEND(whole->points, leaf.shape->points.items, leaf.shape->points.count)) {
        return FAIL_MEMORY(error);
    }
    while (uncover_top(job, parts, &job->covered)) {
        if (parts->count == 0) {
            return true;
        }
        const polyhedron *uncovered = &parts->stack.items[--parts->count];
        if (!find_free_contact(job, uncovered)) {
            break;
        }
        if (job->of_contact.count > 0 && !add_brush(job, uncovered)) {
            return false;
        }
    }
    return FAIL_MEMORY(error);
}

static void free_job(clip_job *job)
{
    grown_set *sets[] = {&job->covered, &job->blocked};
    remainders *parts[] = {&job->of_leaf, &job->of_contact};
    for (size_t i = 0; i < 2; i++) {
        ARRAY_FREE(sets[i]->solids);
        box_index_free(&sets[i]->index);
        for (size_t k = 0; k < parts[i]->stack.count; k++) {
            polyhedron_free(&parts[i]->stack.items[k]);
        }
        ARRAY_FREE(parts[i]->stack);
        polyhedron_free(&job->spare[i]);
    }
    ARRAY_FREE(job->planes);
    ARRAY_FREE(job->sides);
}

bool bsp_add_clip_brushes(const bsp_tree *world, clv_source *source)
{
    bsp_file *file = world->file;
    if (bsp_count(file, LUMP_CLIP_NODES) == 0) {
        return true;
    }
    // The smallest hull leaves the most open. Half-Life's is that of a player who crouches. The
    // hulls are stored in order, so a later one whose root is 0 was not built.
    bsp_model model = bsp_model_at(file, 0);
    bool crouches = file->game == GAME_HALF_LIFE && model.hull_roots[2] > 0;
    clip_job job = {.world = world,
                    .source = source,
                    .player = file->game == GAME_QUAKE ? (clv_box){{-16, -16, -24}, {16, 16, 32}}
                              : crouches               ? (clv_box){{-16, -16, -18}, {16, 16, 18}}
                                                       : (clv_box){{-16, -16, -36}, {16, 16, 36}}};
    bsp_tree hull = {file, LUMP_CLIP_NODES, model.hull_roots[crouches ? 2 : 0], world->room};
    bool done = bsp_visit_leaves(&hull, note_hull_leaf, &job) &&
                bsp_visit_leaves(world, note_world_leaf, &job) &&
                ((box_index_build(&job.covered.index) && box_index_build(&job.blocked.index)) ||
                 FAIL_MEMORY(file->error));
    // A hull with no room in it is that of an item's box, or of a level that no player fits in.
    done =
        done && (job.covered.solids.count == 0 || bsp_visit_leaves(world, clip_world_leaf, &job));
    if (!is_within_limit(&job)) {
        source_warn(source, WARNING_TOO_MANY,
                    "left out some clip brushes: the clip hull is too complex to recover them all");
    }
    free_job(&job);
    return done;
}
