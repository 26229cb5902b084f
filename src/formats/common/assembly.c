#include "formats/common/assembly.h"

#include "base/input_limits.h"

static void free_node(void *item)
{
    assembly_node *node = item;
    g_free(node->name);
    mesh_free(&node->mesh);
    ARRAY_FREE(node->components);
    left_out_free(&node->left_out);
    g_free(node);
}

assembly_node *assembly_node_for(assembly *whole, const char *key)
{
    if (!whole->nodes) {
        whole->nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_node);
    }
    assembly_node *node = g_hash_table_lookup(whole->nodes, key);
    if (!node) {
        node = g_new0(assembly_node, 1);
        node->name = g_strdup(key);
        g_hash_table_insert(whole->nodes, g_strdup(key), node);
    }
    return node;
}

void assembly_free(assembly *whole)
{
    g_clear_pointer(&whole->nodes, g_hash_table_unref);
}

void assembly_leave_out(assembly_node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *description = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    left_out_add(&node->left_out, description, 1);
}

static bool fail_too_deep(clv_error *error)
{
    return FAIL(error, CLV_ERROR_LIMIT, "meshes lie inside one another more than %u deep",
                LIMIT_ASSEMBLY_DEPTH);
}

// A placing counts as a corner, so that the copies of an empty node are limited too.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the limit
static bool measure(assembly_node *node, unsigned level, clv_error *error)
{
    if (node->size > 0) {
        return level + node->depth <= LIMIT_ASSEMBLY_DEPTH || fail_too_deep(error);
    }
    if (node->is_being_measured) {
        return FAIL(error, CLV_ERROR_FORMAT, "\"%.60s\" lies inside itself", node->name);
    }
    node->is_being_measured = true;
    double size = 1 + (double)MAX(node->mesh.corners.count, node->mesh.vertices.count);
    for (size_t i = 0; i < node->components.count; i++) {
        const component *inner = &node->components.items[i];
        if (level == LIMIT_ASSEMBLY_DEPTH ? !fail_too_deep(error)
                                          : !measure(inner->node, level + 1, error)) {
            return false;
        }
        size += inner->node->size * (inner->repeats[0] + 1.0) * (inner->repeats[1] + 1.0);
        node->depth = MAX(node->depth, inner->node->depth + 1);
    }
    node->size = size;
    return size <= LIMIT_SCENE_CORNERS ||
           FAIL(error, CLV_ERROR_LIMIT,
                "the meshes, as often as they are placed, pass the limit of %u corners",
                LIMIT_SCENE_CORNERS);
}

bool assembly_check(assembly_node *node, clv_error *error)
{
    return measure(node, 0, error);
}

typedef struct placer {
    reader *in;
    assembly_finisher finish;
    void *context;
} placer;

static bool copy_mesh(const placer *work, placed_node *copy)
{
    clv_source *source = work->in->source;
    size_t first_vertex = source->mesh.vertices.count;
    geometry_range mark = source_mark(source);
    if (!mesh_append(&source->mesh, &copy->via->node->mesh, 0, 0, work->in->error)) {
        return false;
    }
    for (size_t i = first_vertex; i < source->mesh.vertices.count; i++) {
        source->mesh.vertices.items[i] = vertex_moved(source->mesh.vertices.items[i], &copy->place);
    }
    copy->range = source_range_since(source, mark);
    for (size_t i = 0; transform_mirrors(&copy->place) && i < copy->range.polygon_count; i++) {
        mesh_flip_polygon(&source->mesh, mark.first_polygon + i);
    }
    return work->finish(work->context, copy);
}

// NOLINTNEXTLINE(misc-no-recursion): assembly_check has limited the depth
static bool place(const placer *work, const component *via, const placed_node *outer)
{
    assembly_node *node = via->node;
    size_t columns = via->repeats[0] + 1UL, copies = columns * (via->repeats[1] + 1UL);
    node->times_placed += copies;
    bool done = true;
    for (size_t i = 0; done && i < copies; i++) {
        size_t column = i % columns, row = i / columns;
        placed_node copy = {.via = via, .outer = outer, .place = via->place};
        copy.place.origin = vec3_add_scaled(copy.place.origin, via->steps[0], (double)column);
        copy.place.origin = vec3_add_scaled(copy.place.origin, via->steps[1], (double)row);
        copy.place = outer ? transform_compose(outer->place, copy.place) : copy.place;
        done = node->mesh.polygons.count == 0 || copy_mesh(work, &copy);
        for (size_t k = 0; done && k < node->components.count; k++) {
            done = place(work, &node->components.items[k], &copy);
        }
    }
    return done;
}

bool assembly_place(reader *in, const component *top, assembly_finisher finish, void *context)
{
    return place(&(placer){in, finish, context}, top, NULL);
}

void assembly_warn(const assembly *whole, clv_source *source)
{
    left_out_list totals = {0};
    g_autoptr(GList) nodes = whole->nodes ? g_hash_table_get_values(whole->nodes) : NULL;
    for (const GList *link = nodes; link; link = link->next) {
        const assembly_node *node = link->data;
        left_out_add_all(&totals, &node->left_out, node->times_placed);
    }
    left_out_warn(&totals, source);
    left_out_free(&totals);
}
