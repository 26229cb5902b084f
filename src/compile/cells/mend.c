// Giving an inside to a mesh that is not closed as it stands.
//
// The faces of each patch are turned to agree. A patch that is then closed is a shell by itself,
// and open patches that share a corner form one together. Each opening of a shell gets a cap. The
// shell is a solid if it then faces outward and is not mostly cap. Otherwise its faces are sheets,
// which stop traces and enclose nothing. None of this looks at the axes or at any other shell.
#include "base/union_find.h"
#include "compile/cells/patches.h"

// Where faces disagree, a shell is taken for a room only if this share of its area faces inward.
#define INWARD_SHARE_OF_A_ROOM 0.75

// A shell with warped openings is a solid up to this ratio of their area to its own. A hemisphere
// has 0.5, and a landscape nearly 1.
#define MOST_CAP_OF_AREA 0.75

// A shell is flat if its volume is no more than this many tolerances times its area.
#define FLAT_TOLERANCES SURFACE_TOLERANCES

typedef struct mended_shell {
    clv_vec3 apex; // one of its corners
    double volume, area, cap_area;
    uint32_t first_face;
    bool is_open, has_warped_cap;
} mended_shell;

// An edge that a shell runs more often one way than the other.
typedef struct open_edge {
    uint32_t to, next; // `next` leaves the same joint, or is NO_INDEX
} open_edge;

typedef struct mender {
    boundary_set *set;
    patch_set patches;
    int8_t *signs;        // for each face: 1 as it is, -1 reversed, or 0 if it is in no new shell
    uint32_t *shell_of;   // for each patch, as disjoint sets
    mended_shell *shells; // for each patch that names a set
    uint32_t *owner;      // for each joint, an open patch that has it, plus one
    uint32_t *leaving;    // for each joint, its first open edge, plus one
    ARRAY(open_edge) open;
    size_t joint_count;
} mender;

typedef struct member_range {
    const uint32_t *first, *end;
} member_range;

static member_range members_of(const patch_set *patches, size_t patch)
{
    return (member_range){patches->members.items + patches->firsts.items[patch],
                          patches->members.items + patches->firsts.items[patch + 1]};
}

// Adds the face's edges, times `sign`, to their surpluses. Returns by how much that changes the
// number of edges whose surplus is not 0.
static int count_edges(mender *work, uint32_t index, int sign)
{
    const boundary *face = patch_boundary(&work->patches, index);
    int change = 0;
    for (size_t k = 0; k < face->corner_count; k++) {
        patch_edge *edge =
            &work->patches.edges.items[work->patches.edge_of_corner[face->first_corner + k]];
        change -= edge->surplus != 0;
        edge->surplus += edge->ends[0] == boundary_joint(work->set, face, k) ? sign : -sign;
        change += edge->surplus != 0;
    }
    return change;
}

// Sets the signs of the patch's faces, and whether it is open. A two-sided face has no say in which
// way the patch looks. An open patch with no other faces is a sheet, or the wall between two
// solids.
static void turn_patch(mender *work, size_t patch)
{
    member_range range = members_of(&work->patches, patch);
    mended_shell *own = &work->shells[patch];
    own->apex = boundary_point(work->set, patch_boundary(&work->patches, *range.first), 0);
    double areas[2] = {0, 0}, volume = 0;
    int open_edges = 0;
    for (const uint32_t *at = range.first; at < range.end; at++) {
        patch_face face = work->patches.faces[*at];
        int sign = face.is_turned ? -1 : 1;
        double area = 0;
        volume += sign * boundary_measure(work->set, patch_boundary(&work->patches, *at), own->apex,
                                          &area);
        areas[face.is_turned] += face.is_two_sided ? 0 : area;
        open_edges += count_edges(work, *at, sign);
    }
    own->is_open = open_edges > 0;
    double voters = areas[0] + areas[1];
    bool is_room = voters > 0 && areas[volume > 0] >= INWARD_SHARE_OF_A_ROOM * voters;
    bool reverses = (volume > 0) == is_room;
    // The volume of an open patch depends on its apex, so there a clear majority is followed.
    if (own->is_open && greater(areas[0], areas[1]) >= INWARD_SHARE_OF_A_ROOM * voters) {
        reverses = areas[1] > areas[0];
    }
    for (const uint32_t *at = range.first; at < range.end; at++) {
        bool is_turned = work->patches.faces[*at].is_turned;
        count_edges(work, *at, is_turned ? 1 : -1);
        work->signs[*at] = (int8_t)(own->is_open && voters == 0 ? 0
                                    : is_turned == reverses     ? 1
                                                                : -1);
    }
}

// Joins the patch to the other open ones that share a corner with it, and counts its edges.
static void join_open_patch(mender *work, uint32_t patch)
{
    member_range range = members_of(&work->patches, patch);
    for (const uint32_t *at = range.first; at < range.end && work->signs[*at] != 0; at++) {
        const boundary *face = patch_boundary(&work->patches, *at);
        count_edges(work, *at, work->signs[*at]);
        for (size_t k = 0; k < face->corner_count; k++) {
            uint32_t *owner = &work->owner[boundary_joint(work->set, face, k)];
            *owner = *owner ? *owner : patch + 1;
            sets_join(work->shell_of, patch, *owner - 1);
        }
    }
}

static bool list_open_edges(mender *work)
{
    bool done = true;
    for (size_t i = 0; done && i < work->patches.edges.count; i++) {
        const patch_edge *edge = &work->patches.edges.items[i];
        uint32_t from = edge->ends[edge->surplus < 0], to = edge->ends[edge->surplus > 0];
        for (int k = 0; done && k < abs(edge->surplus); k++) {
            done = ARRAY_PUSH(work->open, (open_edge){to, work->leaving[from] - 1});
            work->leaving[from] = (uint32_t)work->open.count;
        }
    }
    return done;
}

static bool cap_loop(mender *work, const uint32_t *loop, size_t count)
{
    uint32_t name = sets_find(work->shell_of, work->owner[loop[0]] - 1);
    boundary cap = {.shell = work->set->shell_count + name, .polygon = NO_INDEX};
    bool is_flat;
    double area = boundaries_add_cap(work->set, cap, loop, count, &is_flat);
    work->shells[name].cap_area += area;
    work->shells[name].has_warped_cap |= !is_flat;
    return area >= 0;
}

// As many open edges leave each joint as reach it, so a walk along them can only end where it
// began. Whenever it comes back to a joint on its path, the loop since then is one opening.
static bool cap_openings(mender *work)
{
    const clv_allocator *heap = work->open.heap;
    uint32_t *place = HEAP_NEW(heap, uint32_t, work->joint_count); // in the path, plus one
    index_array path = {.heap = heap};
    bool done = place && list_open_edges(work);
    for (uint32_t start = 0; done && start < work->joint_count; start++) {
        for (uint32_t at = start; done && work->leaving[at] > 0;) {
            open_edge edge = work->open.items[work->leaving[at] - 1];
            work->leaving[at] = edge.next + 1;
            done = ARRAY_PUSH(path, at);
            place[at] = (uint32_t)path.count;
            at = edge.to;
            if (done && place[at] > 0) {
                size_t first = place[at] - 1;
                done = cap_loop(work, path.items + first, path.count - first);
                while (path.count > first) {
                    place[ARRAY_POP(path)] = 0;
                }
            }
        }
    }
    heap_free(heap, place);
    ARRAY_FREE(path);
    return done;
}

// Gives every face and cap of the new shells its shell and its sign as a weight, and measures them.
static void measure_shells(mender *work)
{
    boundary_set *set = work->set;
    for (size_t i = set->faces.count - work->patches.first_face; i-- > 0;) {
        boundary *face = patch_boundary(&work->patches, i);
        bool is_cap = i >= work->patches.face_count;
        if (!is_cap && work->signs[i] == 0) {
            continue;
        }
        if (!is_cap) {
            face->shell =
                set->shell_count + sets_find(work->shell_of, work->patches.faces[i].patch);
        }
        face->weight = (int8_t)(is_cap ? 1 : work->signs[i]);
        mended_shell *own = &work->shells[face->shell - set->shell_count];
        double area = 0;
        own->volume += face->weight * boundary_measure(set, face, own->apex, &area);
        own->area += is_cap ? 0 : area;
        own->first_face = (uint32_t)(work->patches.first_face + i);
    }
}

static bool has_opening(const mender *work, const mended_shell *own)
{
    return own->cap_area > work->set->cells->tolerance * sqrt(own->area);
}

// A closed shell that faces inward may be a cavity, and keeps its weight for now.
static bool encloses(const mender *work, const mended_shell *own)
{
    double least = FLAT_TOLERANCES * work->set->cells->tolerance * own->area;
    return has_opening(work, own)
               ? own->volume > least &&
                     (!own->has_warped_cap || own->cap_area <= MOST_CAP_OF_AREA * own->area)
               : fabs(own->volume) > least;
}

// Takes the weight from the shells that enclose nothing, and notes what was mended in the rest.
static bool judge_shells(mender *work)
{
    boundary_set *set = work->set;
    bool done = true;
    for (size_t i = 0; done && work->patches.first_face + i < set->faces.count; i++) {
        boundary *face = patch_boundary(&work->patches, i);
        if (face->weight == 0 || face->shell < set->shell_count) {
            continue;
        }
        const mended_shell *own = &work->shells[face->shell - set->shell_count];
        if (!encloses(work, own)) {
            face->weight = 0;
        } else if (i < work->patches.face_count) {
            work->patches.faces[i].is_capped = true;
            if (work->patches.faces[i].is_two_sided) {
                finding_note(&set->doubled, face->polygon);
            } else if (face->weight < 0) {
                finding_note(&set->flipped, face->polygon);
            }
        }
        if (face->weight != 0 && own->first_face == work->patches.first_face + i) {
            if (has_opening(work, own)) {
                finding_note(&set->openings, face->polygon);
            }
            done = own->volume > 0 || ARRAY_PUSH(set->inward, own->first_face);
        }
    }
    return done;
}

static bool make_shells(mender *work)
{
    boundary_set *set = work->set;
    const clv_allocator *heap = work->open.heap;
    uint32_t count = (uint32_t)work->patches.firsts.count - 1;
    work->joint_count = set->points.count;
    work->shell_of = sets_create(heap, count);
    work->shells = HEAP_NEW(heap, mended_shell, count);
    work->owner = HEAP_NEW(heap, uint32_t, work->joint_count);
    work->leaving = HEAP_NEW(heap, uint32_t, work->joint_count);
    if (!work->shell_of || !work->shells || !work->owner || !work->leaving) {
        return false;
    }
    for (size_t i = 0; i < work->patches.edges.count; i++) {
        work->patches.edges.items[i].surplus = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (patch_boundary(&work->patches, *members_of(&work->patches, i).first)->weight == 0) {
            turn_patch(work, i);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (work->shells[i].is_open) {
            join_open_patch(work, i);
        }
    }
    if (!cap_openings(work)) {
        return false;
    }
    measure_shells(work);
    bool done = judge_shells(work);
    set->shell_count += count;
    return done;
}

bool boundaries_mend(boundary_set *set, size_t first_face, enclosing rule)
{
    const clv_allocator *heap = set->cells->heap;
    mender work = {.set = set,
                   .signs = HEAP_NEW(heap, int8_t, set->faces.count - first_face),
                   .open.heap = heap};
    bool done = patches_find(&work.patches, set, first_face, rule) && work.signs &&
                (rule != ENCLOSES_ONCE_MENDED || make_shells(&work)) &&
                patches_add_fins(&work.patches);
    for (size_t i = 0; done && i < work.patches.face_count; i++) {
        const boundary *face = patch_boundary(&work.patches, i);
        if (work.patches.faces[i].is_doubled && face->weight != 0) {
            finding_note(&set->doubled, face->polygon);
        }
    }
    patches_free(&work.patches);
    heap_free(heap, work.signs);
    heap_free(heap, work.shell_of);
    heap_free(heap, work.shells);
    heap_free(heap, work.owner);
    heap_free(heap, work.leaving);
    ARRAY_FREE(work.open);
    return done;
}
