#include "write/pieces.h"

#include "bsp/cells/cells.h"
#include "geometry/point_table.h"
#include "write/file.h"

typedef struct piece_writer {
    GString *text;
    size_t written_vertices; // by earlier pieces
    polyhedron shape[2];
    index_array numbers; // for each of the shape's points, its vertex within the piece
} piece_writer;

// The faces of a polyhedron agree on their corners to the bit.
static bool write_vertices(piece_writer *out, uint32_t *count)
{
    const point_array *points = &out->shape[0].points;
    index_table known = {0};
    bool done = ARRAY_RESIZE(out->numbers, points->count);
    for (uint32_t i = 0; done && i < points->count; i++) {
        uint32_t earlier;
        done = points_find_or_add(&known, points->items, i, &earlier);
        out->numbers.items[i] = earlier < i ? out->numbers.items[earlier] : (*count)++;
        if (earlier == i) {
            g_string_append(out->text, "v ");
            append_point(out->text, points->items[i]);
        }
    }
    index_table_free(&known);
    return done;
}

static bool write_piece(piece_writer *out, const clv_cells *cells, size_t index)
{
    uint32_t count = 0;
    g_string_append_printf(out->text, "o %s_%zu\n",
                           clv_contents_name(cells->cells.items[index].contents), index);
    if (!write_vertices(out, &count)) {
        return false;
    }
    for (size_t i = 0; i < out->shape[0].faces.count; i++) {
        polyhedron_face face = out->shape[0].faces.items[i];
        g_string_append_c(out->text, 'f');
        for (size_t k = 0; k < face.point_count; k++) {
            g_string_append_printf(out->text, " %zu",
                                   out->written_vertices + 1 +
                                       out->numbers.items[face.first_point + k]);
        }
        g_string_append_c(out->text, '\n');
    }
    out->written_vertices += count;
    return true;
}

bool write_pieces(const char *path, const clv_cells *cells, bool solid, bool open, size_t *count,
                  clv_error *error)
{
    piece_writer out = {
        .text = g_string_new("# Convex cells, each named by its contents and its number.\n")};
    bool done = true;
    *count = 0;
    for (size_t i = 0; done && i < cells->cells.count; i++) {
        unsigned contents = cells->cells.items[i].contents;
        if ((solid && contents == CLV_CONTENTS_SOLID) || (open && contents_are_open(contents))) {
            done = cells_shape(cells, i, out.shape) &&
                   (out.shape[0].faces.count == 0 || write_piece(&out, cells, i));
            *count += out.shape[0].faces.count > 0;
        }
    }
    done = (done || FAIL_MEMORY(error)) && write_file(path, out.text->str, out.text->len, error);
    g_string_free(out.text, TRUE);
    polyhedron_free(&out.shape[0]);
    polyhedron_free(&out.shape[1]);
    ARRAY_FREE(out.numbers);
    return done;
}
