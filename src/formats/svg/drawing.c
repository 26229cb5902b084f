#include "formats/svg/drawing.h"

#include "formats/common/problems.h"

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
