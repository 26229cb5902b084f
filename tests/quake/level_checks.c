#include "quake/level_checks.h"

#include "base/hash.h"
#include "compile/brushes/csg.h"
#include "compile/compile.h"
#include "formats/quake/compile/project.h"
#include "support/check.h"

// An engine keeps a moving box this far from a plane.
#define ENGINE_MARGIN (1.0 / 32)
#define WELD_MARGIN 0.005

static bool box_holds_box(clv_box outer, clv_box inner)
{
    return vec3_equal(vec3_min(outer.min, inner.min), outer.min) &&
           vec3_equal(vec3_max(outer.max, inner.max), outer.max);
}

static void check_textures(const engine_level *level)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < level->counts[TEXTURES]; i++) {
        const uint8_t *header = (const uint8_t *)texture_name(level, (double)i);
        uint32_t texels = u32_at(header + 16) * u32_at(header + 20);
        require(g_hash_table_add(names, (void *)header) && texels > 0 &&
                    u32_at(header + 24) == 40 &&
                    header + 40 + texels / 64 * 85 <=
                        level->lumps[TEXTURES].start + level->lumps[TEXTURES].size,
                "texture %s is damaged, or is there twice", header);
    }
    for (size_t i = 0; i < level->counts[TEXTURES]; i++) {
        g_autofree char *name = g_strdup(texture_name(level, (double)i));
        if (name[0] == '+' && !strchr("0a", name[1])) {
            require(strchr("123456789bcdefghij", name[1]--) && g_hash_table_contains(names, name),
                    "the frame %s is missing", name);
        }
    }
}

static clv_box check_face(const engine_level *level, const double *face)
{
    size_t count = (size_t)face[FACE_EDGE_COUNT];
    clv_plane plane = engine_plane(level, face[FACE_PLANE]);
    clv_vec3 corners[60];
    require(count >= 3 && count <= COUNT_OF(corners), "a face has %zu corners", count);
    for (size_t i = 0; i < count; i++) {
        corners[i] = face_corner(level, face, i);
        double edge = *record_of(level, FACE_EDGES, face[FACE_FIRST_EDGE] + (double)i);
        const double *end =
            record_of(level, VERTICES, record_of(level, EDGES, fabs(edge))[edge > 0]);
        require(edge != 0 &&
                    vec3_equal((clv_vec3){end[0], end[1], end[2]}, face_corner(level, face, i + 1)),
                "a face's edges do not join");
        assert_near(plane_distance(plane, corners[i]), 0, 0.05);
    }
    double area = vec3_dot(polygon_area_vector((winding){corners, count}), plane.normal);
    clv_box bounds = box_of_points(corners, count);
    require((face[FACE_SIDE] ? area : -area) > -ENGINE_MARGIN * box_radius(bounds),
            "a face is not clockwise");
    const char *name = face_texture(level, face);
    bool is_unlit = name[0] == '*' || g_str_has_prefix(name, "sky");
    int firsts[2], steps[2];
    face_extents(level, face, firsts, steps);
    assert_int_equal(record_of(level, TEXINFO, face[FACE_TEXINFO])[TEXINFO_FLAGS], is_unlit);
    require(is_unlit || MAX(steps[0], steps[1]) <= 16, "a face spans %d x %d steps", steps[0],
            steps[1]);
    return bounds;
}

// No vertex of a model lies within one of its edges.
static void check_junctions(const engine_level *level, const double *model)
{
    box_index index = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < (size_t)model[MODEL_FACE_COUNT]; i++) {
            const double *face = record_of(level, FACES, model[MODEL_FIRST_FACE] + (double)i);
            for (size_t k = 0; k < (size_t)face[FACE_EDGE_COUNT]; k++) {
                clv_vec3 ends[] = {face_corner(level, face, k), face_corner(level, face, k + 1)};
                assert_true(pass == 1 || box_index_add(&index, box_of_points(ends, 1), 0));
                clv_box near = box_grown(box_of_points(ends, 2), WELD_MARGIN);
                clv_vec3 heading = vec3_normalize(vec3_sub(ends[1], ends[0]));
                for (uint32_t cursor = 0;
                     pass == 1 && box_index_next(&index, near, &cursor) != NO_INDEX;) {
                    clv_vec3 point = index.nodes.items[cursor - 1].box.min,
                             offset = vec3_sub(point, ends[0]);
                    require(vec3_length(vec3_cross(offset, heading)) > WELD_MARGIN ||
                                lesser(vec3_length(offset), vec3_distance(point, ends[1])) <
                                    ENGINE_MARGIN,
                            "a T-junction at %g %g %g", point.x, point.y, point.z);
                }
            }
        }
        assert_true(pass == 1 || box_index_build(&index));
    }
    box_index_free(&index);
}

static void check_nodes(const engine_level *level)
{
    g_autofree uint8_t *parents = g_new0(uint8_t, level->counts[LEAVES]);
    size_t faces = 0;
    for (size_t i = 0; i < level->counts[NODES]; i++) {
        const double *split = record_of(level, NODES, (double)i);
        clv_box bounds = box_in_record(split + NODE_BOUNDS);
        for (size_t k = 0; k < (size_t)split[NODE_FACE_COUNT]; k++, faces++) {
            const double *face = record_of(level, FACES, split[NODE_FIRST_FACE] + (double)k);
            require(face[FACE_PLANE] == split[NODE_PLANE] &&
                        box_holds_box(bounds, check_face(level, face)),
                    "a face is not in its node");
        }
        for (const double *child = split + NODE_CHILDREN; child < split + NODE_BOUNDS; child++) {
            clv_box inner =
                box_in_record(*child < 0 ? record_of(level, LEAVES, -1 - *child) + LEAF_BOUNDS
                                         : record_of(level, NODES, *child) + NODE_BOUNDS);
            require(*child == -1 || box_radius(inner) == 0 || box_holds_box(bounds, inner),
                    "node %zu does not hold its child", i);
            require(*child >= -1 || split[1] == split[2] || parents[(size_t)(-1 - *child)]++ == 0,
                    "a leaf has two parents");
        }
    }
    assert_int_equal(faces, level->counts[FACES]);
}

void check_lumps(const engine_level *level)
{
    byte_span text = level->lumps[ENTITIES];
    require(text.size > 0 && strlen((const char *)text.start) == text.size - 1,
            "the entities have no end");
    assert_int_equal(*record_of(level, LEAVES, 0), IN_SOLID);
    for (size_t i = 0; i < level->counts[PLANES]; i++) {
        const double *plane = record_of(level, PLANES, (double)i);
        assert_near_point(engine_plane(level, (double)i).normal, plane[0], plane[1], plane[2], 0);
    }
    check_textures(level);
    check_nodes(level);
    g_autofree uint8_t *uses = g_new0(uint8_t, 2 * level->counts[EDGES]);
    for (size_t i = 0; i < level->counts[FACE_EDGES]; i++) {
        double edge = *record_of(level, FACE_EDGES, (double)i);
        require(uses[2 * (size_t)fabs(edge) + (edge < 0)]++ == 0, "an edge is run one way twice");
    }
    for (size_t i = 0; i < level->counts[MODELS]; i++) {
        check_junctions(level, record_of(level, MODELS, (double)i));
    }
    g_autofree bool *is_marked = g_new0(bool, level->counts[FACES]);
    size_t world_faces = (size_t)record_of(level, MODELS, 0)[MODEL_FACE_COUNT];
    for (size_t i = 0; i < level->counts[MARKS]; i++) {
        size_t face = (size_t)*record_of(level, MARKS, (double)i);
        require(face < world_faces, "a leaf lists a face that is not the world's");
        is_marked[face] = true;
    }
    require(world_faces == 0 || !memchr(is_marked, 0, world_faces), "a face is in no leaf");
}

typedef struct brute_force {
    const engine_level *level;
    const brush_set *set;
    const clv_cells *cells; // only for where the outside is
    uint64_t random;
} brute_force;

static double gap_along(const brush_set *set, const brush *solid, clv_box box, clv_vec3 axis)
{
    axis = vec3_normalize(axis);
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (uint32_t i = 0; i < solid->side_count; i++) {
        winding side = brush_side_winding(set, &set->sides.items[solid->first_side + i]);
        for (size_t k = 0; k < side.count; k++) {
            double along = vec3_dot(axis, vec3_sub(side.points[k], box_centre(box)));
            least = lesser(least, along);
            most = greater(most, along);
        }
    }
    return greater(least, -most) - vec3_dot(vec3_abs(axis), box_half_size(box));
}

// By separating axes: positive if they are apart, and minus the depth if they overlap.
static double gap_between(const brush_set *set, const brush *solid, clv_box box)
{
    double gap = -HUGE_VAL;
    for (int axis = 0; axis < 3; axis++) {
        gap = greater(gap, gap_along(set, solid, box, vec3_axis(axis)));
    }
    for (uint32_t i = 0; gap <= ENGINE_MARGIN && i < solid->side_count; i++) {
        const brush_side *side = &set->sides.items[solid->first_side + i];
        gap = greater(gap, gap_along(set, solid, box, side->plane.normal));
        winding shape = brush_side_winding(set, side);
        for (size_t k = 0;
             box_radius(box) > 0 &&
             fabs(vec3_along(side->plane.normal, vec3_main_axis(side->plane.normal))) < 1 &&
             k < 3 * shape.count;
             k++) {
            clv_vec3 edge =
                vec3_sub(shape.points[ring_next(k / 3, shape.count)], shape.points[k / 3]);
            clv_vec3 across = vec3_cross(edge, vec3_axis((int)(k % 3)));
            gap =
                vec3_length(across) > 1e-6 ? greater(gap, gap_along(set, solid, box, across)) : gap;
        }
    }
    return gap;
}

// 0 if the box is too near a surface to tell.
static int expected_contents(const brute_force *work, uint32_t model, size_t hull, clv_box box)
{
    static const int numbers[] = {IN_EMPTY, IN_WATER, IN_SLIME, IN_LAVA, IN_SKY, IN_SOLID};
    const brush *densest = NULL;
    bool is_near = false;
    clv_box near = box_grown(box, ENGINE_MARGIN);
    for (uint32_t cursor = 0, i;
         (i = box_index_next(&work->cells->brushes, near, &cursor)) != NO_INDEX;) {
        const brush *solid = &work->set->brushes.items[i];
        if (solid->model == model &&
            (hull > 0 ? brush_stops_sweeps(solid) : brush_rank(solid) > 0)) {
            double gap = gap_between(work->set, solid, box);
            if (hull > 0 && gap < -ENGINE_MARGIN) {
                return IN_SOLID;
            }
            is_near |= fabs(gap) <= ENGINE_MARGIN;
            densest =
                gap < 0 && (!densest || brush_rank(solid) > brush_rank(densest)) ? solid : densest;
        }
    }
    bool is_outside =
        model == WORLD_MODEL &&
        clv_cells_locate(work->cells, box_centre(box)).contents == CLV_CONTENTS_OUTSIDE;
    return is_near ? 0 : is_outside ? IN_SOLID : densest ? numbers[densest->contents] : IN_EMPTY;
}

static clv_vec3 point_in(brute_force *work, clv_box box)
{
    double x = random_between(&work->random, box.min.x, box.max.x);
    double y = random_between(&work->random, box.min.y, box.max.y);
    return (clv_vec3){x, y, random_between(&work->random, box.min.z, box.max.z)};
}

// Half of the boxes are anywhere round a brush. The others nearly touch one of its edges, which is
// where a bevel would be missed.
static void check_hull(brute_force *work, size_t hull, bool is_at_edge)
{
    static const clv_box bodies[] = {
        {{0, 0, 0}, {0, 0, 0}}, {{-16, -16, -24}, {16, 16, 32}}, {{-32, -32, -24}, {32, 32, 64}}};
    const brush_set *set = work->set;
    const brush *solid =
        &set->brushes.items[random_below(&work->random, (uint32_t)set->brushes.count)];
    clv_vec3 point = point_in(work, box_grown(solid->bounds, 80));
    if (is_at_edge) {
        winding side = brush_side_winding(
            set,
            &set->sides.items[solid->first_side + random_below(&work->random, solid->side_count)]);
        point = vec3_lerp(side.points[0], side.points[1], random_between(&work->random, 0, 1));
        clv_vec3 corner = point_in(work, box_grown(bodies[hull], 200));
        corner = vec3_min(vec3_max(corner, bodies[hull].min), bodies[hull].max);
        point = vec3_add(vec3_sub(point, corner), point_in(work, box_grown(bodies[0], 1)));
    }
    int expected = expected_contents(
        work, solid->model, hull,
        (clv_box){vec3_add(point, bodies[hull].min), vec3_add(point, bodies[hull].max)});
    int found = engine_contents(work->level, solid->model, hull, point);
    require(expected == 0 || found == expected,
            "hull %zu of model %u has %d at %.3f %.3f %.3f, not %d", hull, solid->model, found,
            point.x, point.y, point.z, expected);
}

// The share of a segment before the first opaque brush of the world.
static double share_that_is_clear(const brute_force *work, clv_vec3 from, clv_vec3 to)
{
    double share = 1;
    moving_box ray = box_moving((clv_vec3){0, 0, 0}, from, to);
    for (uint32_t cursor = 0, i;
         (i = box_index_next_along(&work->cells->brushes, &ray, 1, share, &cursor)) != NO_INDEX;) {
        const brush *solid = &work->set->brushes.items[i];
        double enters = 0, leaves = solid->model == WORLD_MODEL && brush_is_opaque(solid) ? 1 : -1;
        for (uint32_t k = 0; enters <= leaves && k < solid->side_count; k++) {
            clv_plane plane = work->set->sides.items[solid->first_side + k].plane;
            double start = plane_distance(plane, from), end = plane_distance(plane, to);
            enters = start > 0 ? greater(enters, end > 0 ? 2 : start / (start - end)) : enters;
            leaves = start <= 0 && end > 0 ? lesser(leaves, start / (start - end)) : leaves;
        }
        share = enters <= leaves ? lesser(share, enters) : share;
    }
    return share;
}

static bool is_open_leaf(const engine_level *level, size_t leaf)
{
    double contents = *record_of(level, LEAVES, (double)leaf);
    return contents != IN_SOLID && contents != IN_SKY;
}

// The face that a line ends on must be drawn from its start. Such a face is listed by a leaf beside
// it, so it is enough to see the last leaf on the line.
static void check_sight(brute_force *work, size_t lines)
{
    const engine_level *level = work->level;
    size_t leaves = (size_t)record_of(level, MODELS, 0)[MODEL_LEAF_COUNT];
    double reach = 2 * box_radius(box_in_record(record_of(level, MODELS, 0)));
    for (size_t done = 0, tries = 0; done < lines; tries++) {
        require(tries < 100 * lines, "there is no open space");
        const double *chosen =
            record_of(level, LEAVES, 1 + random_below(&work->random, (uint32_t)leaves));
        clv_vec3 from = point_in(work, box_in_record(chosen + LEAF_BOUNDS));
        size_t own = engine_leaf_at(level, 0, from);
        g_autofree bool *seen = is_open_leaf(level, own) ? engine_sight(level, own) : NULL;
        for (int i = 0; seen && i < 20; i++, done++) {
            clv_vec3 heading =
                vec3_normalize(point_in(work, (clv_box){{-1, -1, -0.3}, {1, 1, 0.3}}));
            double length =
                reach * share_that_is_clear(work, from, vec3_add_scaled(from, heading, reach));
            clv_vec3 to = vec3_add_scaled(from, heading, greater(0, length - 0.1));
            size_t other = engine_leaf_at(level, 0, to);
            require(seen[other] || !is_open_leaf(level, other),
                    "%.3f %.3f %.3f cannot see %.3f %.3f %.3f", from.x, from.y, from.z, to.x, to.y,
                    to.z);
        }
    }
}

void check_against_brushes(const engine_level *level, const char *map_path, size_t points)
{
    map_project project;
    require_ok(project_read(&project, map_path, &(read_options){0}, false, &error));
    clv_level compiled = {.scene = scene_of_source(project.source)};
    require_ok(compile_cells(&compiled, NULL, &error));
    brute_force work = {level, &project.source->brushwork, compiled.cells, 1};
    for (size_t i = 0; i < 3 * points; i++) {
        check_hull(&work, i % 3, i % 2);
    }
    if (level->lumps[VISIBILITY].size > 0) {
        check_sight(&work, points);
    }
    level_free(&compiled);
    project_free(&project);
}
