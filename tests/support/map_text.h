// Writing the text of a Quake map.
#ifndef SUPPORT_MAP_TEXT_H
#define SUPPORT_MAP_TEXT_H

#include "base/array.h"
#include "geometry/box.h"

#include <glib.h>

// In eight lines, with the sides in the order of box_side.
static inline void append_map_box(GString *text, const char *texture, clv_box box)
{
    g_string_append(text, "{\n");
    for (int i = 0; i < 6; i++) {
        clv_vec3 corner = i % 2 ? box.max : box.min;
        clv_vec3 points[] = {corner, vec3_add(corner, vec3_axis((i / 2 + 1 + i % 2) % 3)),
                             vec3_add(corner, vec3_axis((i / 2 + 2 - i % 2) % 3))};
        for (size_t k = 0; k < COUNT_OF(points); k++) {
            g_string_append_printf(text, "( %g %g %g ) ", points[k].x, points[k].y, points[k].z);
        }
        g_string_append_printf(text, "%s 0 0 0 1 1\n", texture);
    }
    g_string_append(text, "}\n");
}

#endif
