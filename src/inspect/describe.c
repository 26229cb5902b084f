// Formats planes, provenance and cuts as the inspector's text.
#include "inspect/describe.h"

#include "inspect/nodes.h"
#include "inspect/provenance.h"
#include "source/terrain_survey.h"

#include <glib.h>

// Coefficients are printed to three decimals, so a smaller one would print as zero.
#define LEAST_COEFFICIENT 5e-4

#define MOST_KEYS_LISTED 16U

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

// Returns 0 for a value within the tolerance, so that rounding noise is not printed.
static double without_noise(const clv_scene *scene, double value)
{
    return fabs(value) < scene->tolerance ? 0 : value;
}

static void append_plane(GString *text, const clv_scene *scene, clv_plane plane)
{
    bool is_first = true;
    for (int axis = 0; axis < 3; axis++) {
        if (is_first && vec3_along(plane.normal, axis) <= -LEAST_COEFFICIENT) {
            plane = plane_flipped(plane);
        }
        double factor = vec3_along(plane.normal, axis);
        if (fabs(factor) >= LEAST_COEFFICIENT) {
            g_string_append(text, is_first ? "" : factor < 0 ? " - " : " + ");
            if (fabs(factor) < 1 - LEAST_COEFFICIENT) {
                g_string_append_printf(text, "%.3f", fabs(factor));
            }
            g_string_append_c(text, "xyz"[axis]);
            is_first = false;
        }
    }
    g_string_append_printf(text, " = %.5g", without_noise(scene, plane.offset));
}

static const char *linedef_word(const floor_plan *plan)
{
    return plan->sectors_are_outlines ? "plan edge" : "linedef";
}

static void append_provenance(GString *text, provenance origin)
{
    if (origin.line > 0) {
        g_string_append_printf(text, ", line %u", origin.line);
    }
    if (origin.placed) {
        g_string_append_printf(text, ", in %.40s", origin.placed->name);
    }
    if (origin.part) {
        g_string_append_printf(text, ", %.40s", origin.part->name);
    }
    if (origin.linedef != NO_INDEX) {
        g_string_append_printf(text, ", %s %u", linedef_word(origin.plan), origin.linedef);
    }
    if (origin.sector != NO_INDEX) {
        g_string_append_printf(text, ", sector %u", origin.sector);
    }
    if (origin.material[0]) {
        g_string_append_printf(text, ", material %.60s", origin.material);
    }
}

// Doom's things, linedefs and sectors are entities of those classes, with their numbers as their
// first key. NO_INDEX if there is none.
static uint32_t entity_of(const clv_source *source, map_object object)
{
    if (strcmp(object.kind, "entity") == 0) {
        return object.index;
    }
    for (uint32_t i = 0; object.index != NO_INDEX && i < source->entities.count; i++) {
        const entity *at = &source->entities.items[i];
        if (at->key_count > 0 && strcmp(at->class_name, object.kind) == 0 &&
            g_ascii_strtoull(source->keys.items[at->first_key].value, NULL, 10) == object.index) {
            return i;
        }
    }
    return NO_INDEX;
}

static void append_keys(GString *text, const clv_source *source, map_object object)
{
    uint32_t index = entity_of(source, object);
    const entity *owner = index < source->entities.count ? &source->entities.items[index] : NULL;
    if (!owner || strcmp(owner->class_name, "worldspawn") == 0) {
        return;
    }
    g_string_append_printf(text, "\nThe keys of %s %u:", object.kind, object.index);
    for (uint32_t i = 0; i < MIN(owner->key_count, MOST_KEYS_LISTED); i++) {
        const clv_key *key = &source->keys.items[owner->first_key + i];
        if (strcmp(key->name, "index") != 0) {
            g_string_append_printf(text, "\n  %.30s%s: %.60s", key->name,
                                   strcmp(key->name, "id") == 0 ? " (tag)" : "", key->value);
        }
    }
}

// In a level that places several plans, their numbers no longer say which entity is meant.
static void append_owners(GString *text, const clv_source *source, provenance origin)
{
    if (origin.part) {
        append_keys(text, source, (map_object){"entity", .index = origin.part->entity});
    }
    if (source->plans.count == 1) {
        append_keys(text, source, (map_object){"linedef", .index = origin.linedef});
        append_keys(text, source, (map_object){"sector", .index = origin.sector});
    }
}

char *describe_figure(const clv_source *source, const map_figure *thing)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.60s", thing->name);
    if (thing->object.line > 0) {
        g_string_append_printf(text, ", line %u", thing->object.line);
    }
    append_keys(text, source, thing->object);
    return g_string_free(text, FALSE);
}

static void append_polygon(GString *text, const clv_scene *scene, uint32_t index, clv_vec3 point)
{
    provenance origin = provenance_of_polygon(scene, index, point);
    g_string_append_printf(text, "polygon %u", origin.number);
    append_provenance(text, origin);
}

// `face` and `line` may be NO_INDEX.
static void append_splitter(GString *text, const clv_tree *tree, uint32_t face,
                            const floor_plan *plan, uint32_t line)
{
    g_string_append(text, "from ");
    if (face != NO_INDEX) {
        append_polygon(text, tree->scene, face, polygon_centre(tree_polygon_winding(tree, face)));
    } else if (line != NO_INDEX) {
        g_string_append_printf(text, "%s %u", linedef_word(plan), line);
    } else {
        g_string_append(text, "no face: the splitter made this plane up");
    }
}

static void append_cuts(GString *text, const clv_tree *tree, const cut_array *cuts)
{
    if (cuts->count == 0) {
        g_string_append(text, "\nIt is whole: no plane cut it.");
        return;
    }
    g_string_append_printf(text, "\nIt was cut by %zu plane%s", cuts->count, plural(cuts->count));
    g_string_append(text, cuts->count > MOST_CUTS_LISTED ? ", the last of them:" : ":");
    for (size_t i = cuts->count - MIN(cuts->count, MOST_CUTS_LISTED); i < cuts->count; i++) {
        const cut *made = &cuts->items[i];
        g_string_append_printf(text, "\n%zu. ", i + 1);
        append_plane(text, tree->scene, made->plane);
        if (made->node != NO_INDEX) {
            g_string_append_printf(text, ", at node %u", made->node);
        }
        g_string_append(text, "\n   ");
        append_splitter(text, tree, made->face, made->plan, made->linedef);
    }
}

char *describe_pick(const clv_tree *tree, const pick *picked, const cut_array *cuts)
{
    const clv_scene *scene = tree->scene;
    GString *text = g_string_new(NULL);
    if (picked->kind == PICKED_FRAGMENT) {
        uint32_t home = node_of_fragment(tree, picked->index);
        append_polygon(text, scene, picked->polygon, picked->point);
        g_string_append_printf(text, "\nfragment %u, in node %u at depth %u", picked->index, home,
                               node_depth(tree, home));
    } else if (picked->kind == PICKED_MOVER && picked->index >= scene->source->movers.count) {
        g_string_append(text,
                        picked->driver ? "a door or a lift" : "the shaft of a door or a lift");
        append_provenance(
            text, provenance_of_mover(scene, picked->driver, picked->thing, picked->polygon));
    } else if (picked->kind == PICKED_MOVER) {
        g_string_append_printf(text, "mover %u", picked->index);
        append_provenance(text, provenance_of_mover(scene, NULL, picked->thing, picked->polygon));
    } else {
        uint32_t tile = picked->index / 2,
                 columns = scene->source->terrains.items[picked->terrain].columns;
        g_string_append_printf(
            text, "polygon %u, terrain, row %u, column %u",
            scene_number_of_input(scene,
                                  scene_terrain_start(scene, picked->terrain) + picked->index),
            tile / columns, tile % columns);
    }
    g_string_append_printf(text, "\nat %.5g, %.5g, %.5g", without_noise(scene, picked->point.x),
                           without_noise(scene, picked->point.y),
                           without_noise(scene, picked->point.z));
    clv_vec3 surveyed;
    if (source_to_survey(scene->source, picked->point, &surveyed)) {
        g_string_append_printf(text, "\nsurvey %.9g, %.9g, %.6g", surveyed.x, surveyed.y,
                               surveyed.z);
    }
    if (picked->kind == PICKED_FRAGMENT) {
        append_cuts(text, tree, cuts);
        append_owners(text, scene->source,
                      provenance_of_polygon(scene, picked->polygon, picked->point));
    } else {
        g_string_append(text, "\nIt is not in the tree, and is placed in its order each frame.");
    }
    return g_string_free(text, FALSE);
}

static void append_plane_node(GString *text, const clv_tree *tree, uint32_t index,
                              const clv_view *view)
{
    const node *at = &tree->nodes.items[index];
    clv_plane plane = tree->planes.items[at->plane];
    append_plane(text, tree->scene, plane);
    g_string_append_c(text, '\n');
    // Only a plan that is the whole level gives the tree planes of its own.
    const floor_plan *plan =
        source_is_one_plan(tree->scene->source) ? tree->scene->source->plans.items : NULL;
    append_splitter(text, tree, node_face(tree, index), plan,
                    plan ? linedef_in(plan, plane, box_centre(tree->boxes.items[index]))
                         : NO_INDEX);
    g_string_append_printf(text, "\nholds %u fragment%s, and cuts %u whole polygon%s\n",
                           at->fragment_count, plural(at->fragment_count), at->cut_count,
                           plural(at->cut_count));
    g_string_append(text, view_faces(view, plane) ? "eye in front: draw back, node, front"
                                                  : "eye behind: draw front, node, back");
}

char *describe_node(const clv_tree *tree, uint32_t index, const clv_view *view)
{
    const node *at = &tree->nodes.items[index];
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "node %u of %zu, at depth %u of %zu\n", index, tree->nodes.count,
                           node_depth(tree, index), tree->depth);
    if (at->kind == CLV_NODE_PLANE) {
        append_plane_node(text, tree, index, view);
    } else {
        g_string_append_printf(text, "a convex %s of %u fragment%s\nit needs no plane: draw %s",
                               at->kind == CLV_NODE_CONVEX ? "body" : "hollow", at->fragment_count,
                               plural(at->fragment_count),
                               at->kind == CLV_NODE_HOLLOW   ? "fronts, then backs"
                               : at->child[BACK] == NO_INDEX ? "backs, then fronts"
                                                             : "backs, inside, fronts");
    }
    return g_string_free(text, FALSE);
}
