#include "formats/quake/pointfile.h"

#include "formats/common/output_file.h"

// Engines draw a particle at each point and no line between, so the points stand close: this far
// apart, unless the path is so long that there would be too many.
#define SPACING 4.0
#define MOST_POINTS 8000.0

GString *pointfile_text(winding way)
{
    double length = 0;
    for (size_t i = 1; i < way.count; i++) {
        length += vec3_distance(way.points[i - 1], way.points[i]);
    }
    double spacing = greater(SPACING, length / MOST_POINTS);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < way.count; i++) {
        clv_vec3 next = way.points[i + 1 < way.count ? i + 1 : i];
        int steps = 1 + (int)(vec3_distance(way.points[i], next) / spacing);
        for (int step = 0; step < steps; step++) {
            append_point(text, vec3_lerp(way.points[i], next, (double)step / steps));
        }
    }
    return text;
}
