// Convex cells as objects of a model.
#include "level/cells.h"
#include "formats/export/model.h"

typedef struct cell_writer {
    model *made;
    const clv_cells *cells;
    bool solid, open;
    uint32_t materials[CLV_CONTENTS_OUTSIDE + 1]; // the model's for each contents, plus one
    polyhedron shape[2];
    index_array corners;
} cell_writer;

static bool is_wanted(const cell_writer *out, uint32_t index)
{
    const cell *at = &out->cells->cells.items[index];
    return (out->solid && cell_is_of_solids(at)) || (out->open && contents_are_open(at->contents));
}

static model_part *part_for(cell_writer *out, clv_contents contents)
{
    static const clv_vec3 colors[CLV_CONTENTS_OUTSIDE + 1] = {
        [CLV_CONTENTS_EMPTY] = {0.9, 0.9, 0.8}, [CLV_CONTENTS_WATER] = {0.2, 0.4, 0.9},
        [CLV_CONTENTS_SLIME] = {0.3, 0.8, 0.2}, [CLV_CONTENTS_LAVA] = {1, 0.4, 0.1},
        [CLV_CONTENTS_SKY] = {0.5, 0.8, 1},     [CLV_CONTENTS_SOLID] = {0.7, 0.7, 0.7}};
    if (out->materials[contents] == 0) {
        clv_material material = clv_plain_material();
        material.name = clv_contents_name(contents);
        vec3_to_floats(colors[contents], material.color);
        if (contents != CLV_CONTENTS_SOLID) {
            material.blend = CLV_BLEND_ALPHA;
            material.opacity = 0.3F;
        }
        if (!ARRAY_PUSH(out->made->materials, material)) {
            return NULL;
        }
        out->materials[contents] = (uint32_t)out->made->materials.count;
    }
    return model_part_for(out->made, out->materials[contents] - 1);
}

// The faces of a polyhedron agree on their corners to the bit, so they come to share them.
static bool add_faces(cell_writer *out, model_part *part)
{
    bool done = part != NULL;
    for (size_t i = 0; done && i < out->shape[0].faces.count; i++) {
        winding face = polyhedron_winding(&out->shape[0], i);
        done = ARRAY_RESIZE(out->corners, face.count);
        for (size_t k = 0; done && k < face.count; k++) {
            done = model_add_vertex(out->made, part, vertex_at(face.points[k]),
                                    &out->corners.items[k]);
        }
        done =
            done && (face.count < 3 || model_part_add_face(part, out->corners.items, face.count));
    }
    return done;
}

static int by_cell(const void *a, const void *b)
{
    const model_neighbour *first = a, *second = b;
    return (first->cell > second->cell) - (first->cell < second->cell);
}

static bool list_neighbours(const cell_writer *out, model_object *object)
{
    clv_cell own = clv_cells_cell(out->cells, object->cell);
    for (size_t i = 0; i < own.portal_count; i++) {
        const cell_portal *portal = &out->cells->portals.items[own.portals[i]];
        model_neighbour next = {portal_other_cell(portal, object->cell),
                                cells_portal_area(out->cells, portal) * pow(out->made->scale, 2)};
        if (is_wanted(out, next.cell) && !ARRAY_PUSH(object->neighbours, next)) {
            return false;
        }
    }
    if (object->neighbours.count > 0) {
        qsort(object->neighbours.items, object->neighbours.count, sizeof(model_neighbour), by_cell);
    }
    return true;
}

static bool add_cell(cell_writer *out, uint32_t index)
{
    clv_contents contents = out->cells->cells.items[index].contents;
    const char *name = clv_contents_name(contents);
    if (!model_open_object(out->made, g_strdup_printf("%s_%u", name, index))) {
        return false;
    }
    model_object *object = &out->made->objects.items[out->made->objects.count - 1];
    object->contents = name;
    object->cell = index;
    bool done = list_neighbours(out, object) && add_faces(out, part_for(out, contents));
    model_close_object(out->made);
    return done;
}

bool model_add_cells(model *made, const clv_cells *cells, bool solid, bool open, clv_error *error)
{
    cell_writer out = {.made = made, .cells = cells, .solid = solid, .open = open};
    bool done = true;
    for (uint32_t i = 0; done && i < cells->cells.count; i++) {
        done = !is_wanted(&out, i) || (cells_shape(cells, i, out.shape) &&
                                       (out.shape[0].faces.count == 0 || add_cell(&out, i)));
    }
    polyhedron_free(&out.shape[0]);
    polyhedron_free(&out.shape[1]);
    ARRAY_FREE(out.corners);
    return done || FAIL_MEMORY(error);
}
