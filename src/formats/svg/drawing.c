#include "formats/svg/drawing.h"

#include "formats/common/output_file.h"
#include "formats/common/problems.h"
#include "formats/svg/markup.h"

void drawing_add(flat_drawing *sheet, winding points, drawn_shape style)
{
    style.first_point = (uint32_t)sheet->points.count;
    style.point_count = (uint32_t)points.count;
    style.text = g_strdup(style.text);
    must(ARRAY_PUSH(sheet->shapes, style) &&
         ARRAY_APPEND(sheet->points, points.points, points.count));
}

void drawing_free(flat_drawing *sheet)
{
    for (size_t i = 0; i < sheet->shapes.count; i++) {
        g_free(sheet->shapes.items[i].text);
    }
    ARRAY_FREE(sheet->shapes);
    ARRAY_FREE(sheet->points);
}

bool drawing_write_svg(const flat_drawing *sheet, const char *path, const char *title,
                       clv_error *error)
{
    markup out;
    markup_start(&out, title,
                 &(frame_settings){.width = sheet->width,
                                   .height = sheet->height,
                                   .background = {255, 255, 255}});
    for (size_t i = 0; i < sheet->shapes.count; i++) {
        markup_shape(&out, shape_points(sheet, &sheet->shapes.items[i]), &sheet->shapes.items[i]);
    }
    g_autoptr(GString) text = markup_finish(&out);
    return write_file(path, text->str, text->len, error);
}
