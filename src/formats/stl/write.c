// Binary STL: triangles alone, in floats.
#include "formats/common/output_file.h"
#include "formats/export/model.h"

#include <float.h>

enum {
    HEADER_BYTES = 80
};

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

// Returns its greatest coordinate.
static double append_triangle(GString *bytes, const clv_vec3 corners[3])
{
    float numbers[12];
    vec3_to_floats(vec3_normalize(polygon_area_vector((winding){corners, 3})), numbers);
    for (size_t i = 0; i < 3; i++) {
        vec3_to_floats(corners[i], numbers + 3 * (i + 1));
    }
    g_string_append_len(bytes, (const char *)numbers, sizeof numbers);
    g_string_append_len(bytes, "\0", 2);
    return box_reach(box_of_points(corners, 3));
}

bool write_stl(const char *path, const model *made, clv_error *error)
{
    // A header that began with "solid" would be taken for text.
    const char header[HEADER_BYTES + sizeof(uint32_t)] = "Exported by Cleave";
    g_autoptr(GString) bytes = g_string_new_len(header, sizeof header);
    uint32_t count = 0;
    double reach = 0;
    for (size_t p = 0; p < made->parts.count; p++) {
        const model_part *part = &made->parts.items[p];
        const vertex *vertices = part->vertices.items;
        const uint32_t *face = part->corners.items;
        for (size_t i = 0; i < model_part_face_count(part);
             face += model_part_face_size(part, i++)) {
            for (size_t k = 2; k < model_part_face_size(part, i); k++, count++) {
                const clv_vec3 corners[] = {vertices[face[0]].position,
                                            vertices[face[k - 1]].position,
                                            vertices[face[k]].position};
                reach = greater(reach, append_triangle(bytes, corners));
            }
        }
    }
    memcpy(bytes->str + HEADER_BYTES, &count, sizeof count);
    return (reach <= FLT_MAX ||
            FAIL(error, CLV_ERROR_LIMIT,
                 "%s: the coordinates are too large for STL's floats; use a smaller --scale",
                 path)) &&
           write_file(path, bytes->str, bytes->len, error);
}
