#include "formats/common/indexed_mesh.h"

// The values that stand for full brightness and for opaque. The second is 0 if alpha is unused.
typedef struct color_scale {
    float rgb, alpha;
} color_scale;

static bool is_given(written_color color)
{
    return color.rgba[0] >= 0 || color.rgba[1] >= 0 || color.rgba[2] >= 0 || color.rgba[3] >= 0;
}

static bool set_color(color_list *list, size_t index, written_color color, clv_error *error)
{
    while (is_given(color) && list->all.count <= index) {
        if (!ARRAY_PUSH(list->all, list->all.count == index ? color : NO_COLOR)) {
            return FAIL_MEMORY(error);
        }
    }
    return true;
}

bool indexed_mesh_add_vertex(indexed_mesh *mesh, const vertex *added, written_color color)
{
    polygon_mesh *all = &mesh->in->source->mesh;
    return set_color(&mesh->vertex_colors, all->vertices.count, color, mesh->in->error) &&
           mesh_add_vertices(all, added, 1, mesh->in->error);
}

bool indexed_mesh_add_face(indexed_mesh *mesh, polygon face, const uint32_t *corners,
                           written_color color, const float *uvs)
{
    if (face.corner_count < 3) {
        mesh->lines_and_points++;
        return true;
    }
    polygon_mesh *all = &mesh->in->source->mesh;
    bool has_room = true;
    while (uvs && has_room && mesh->corner_uvs.count < 2 * all->corners.count) {
        has_room = ARRAY_PUSH(mesh->corner_uvs, NAN);
    }
    return (!uvs || (has_room && ARRAY_APPEND(mesh->corner_uvs, uvs, 2UL * face.corner_count)) ||
            FAIL_MEMORY(mesh->in->error)) &&
           set_color(&mesh->face_colors, all->polygons.count, color, mesh->in->error) &&
           mesh_add_indexed_face(all, face, corners, mesh->in->error);
}

// Writers use 0..1, 0..255 and 0..65535, whatever type they declare.
static float full_value(float largest, bool has_integer_type)
{
    return largest < 2 && !has_integer_type ? 1 : largest <= 255 ? 255 : 65535;
}

// Scanners write an alpha of 0 throughout, and mean none.
static color_scale scale_of(const color_list *list)
{
    float rgb = 0, alpha = 0;
    for (size_t i = 0; i < list->all.count; i++) {
        const float *rgba = list->all.items[i].rgba;
        rgb = fmaxf(fmaxf(rgb, rgba[0]), fmaxf(rgba[1], rgba[2]));
        alpha = fmaxf(alpha, rgba[3]);
    }
    return (color_scale){full_value(rgb, list->has_integer_type),
                         alpha > 0 ? full_value(alpha, list->has_integer_type) : 0};
}

static void paint(vertex *corner, written_color color, color_scale scale)
{
    // One OFF file may have colours in whole numbers beside colours in fractions.
    bool has_fraction = false, passes_one = false;
    for (size_t i = 0; i < 4; i++) {
        has_fraction |= i < 3 && color.rgba[i] > 0 && color.rgba[i] < 1;
        passes_one |= color.rgba[i] > 1;
    }
    if (has_fraction && !passes_one) {
        scale = (color_scale){1, scale.alpha > 0 ? 1 : 0};
    }
    bool has_rgb = color.rgba[0] >= 0 || color.rgba[1] >= 0 || color.rgba[2] >= 0;
    for (size_t i = 0; i < 3; i++) {
        corner->color[i] = has_rgb ? color_byte(color.rgba[i] / scale.rgb) : 255;
    }
    corner->color[3] =
        scale.alpha > 0 && color.rgba[3] >= 0 ? color_byte(color.rgba[3] / scale.alpha) : 255;
}

// Returns whether the vertices differ in colour.
static bool paint_vertices(const indexed_mesh *mesh)
{
    vertex *vertices = mesh->in->source->mesh.vertices.items;
    color_scale scale = scale_of(&mesh->vertex_colors);
    bool differ = false;
    for (size_t i = 0; i < mesh->vertex_colors.all.count; i++) {
        paint(&vertices[i], mesh->vertex_colors.all.items[i], scale);
        differ |= memcmp(vertices[i].color, vertices[0].color, sizeof vertices->color) != 0;
    }
    return differ;
}

static bool check_indices(const indexed_mesh *mesh, size_t number, size_t vertex_count)
{
    const polygon_mesh *all = &mesh->in->source->mesh;
    const polygon *face = &all->polygons.items[number];
    for (size_t i = 0; i < face->corner_count; i++) {
        uint32_t index = all->corners.items[face->first_corner + i];
        if (index >= vertex_count) {
            return FAIL(mesh->in->error, CLV_ERROR_FORMAT,
                        "%s %zu: the file is damaged: a face uses vertex %d, but there are %zu, "
                        "counted from 0",
                        face->line ? "line" : "face", face->line ? face->line : number + 1,
                        (int32_t)index, vertex_count);
        }
    }
    return true;
}

// A face with a colour or texture coordinates of its own needs vertices of its own.
static bool give_own_vertices(const indexed_mesh *mesh, const polygon *face, written_color color,
                              color_scale scale)
{
    polygon_mesh *all = &mesh->in->source->mesh;
    size_t first_uv = 2UL * face->first_corner;
    bool has_uvs = first_uv < mesh->corner_uvs.count && !isnan(mesh->corner_uvs.items[first_uv]);
    for (size_t i = 0; (has_uvs || is_given(color)) && i < face->corner_count; i++) {
        vertex own = *mesh_corner(all, face, i);
        if (is_given(color)) {
            paint(&own, color, scale);
        }
        if (has_uvs) {
            own.uv[0] = mesh->corner_uvs.items[first_uv + 2 * i];
            own.uv[1] = 1 - mesh->corner_uvs.items[first_uv + 2 * i + 1];
        }
        all->corners.items[face->first_corner + i] = (uint32_t)all->vertices.count;
        if (!mesh_add_vertices(all, &own, 1, mesh->in->error)) {
            return false;
        }
    }
    return true;
}

bool indexed_mesh_finish(indexed_mesh *mesh)
{
    polygon_mesh *all = &mesh->in->source->mesh;
    size_t vertex_count = all->vertices.count, colored_faces = mesh->face_colors.all.count;
    // Editors write both kinds of colour, and fill the one that is not in use with one colour.
    if (paint_vertices(mesh) && colored_faces > 0) {
        source_warn(mesh->in->source, WARNING_ASSUMED,
                    "left out the faces' colours, as the vertices have colours too");
        colored_faces = 0;
    }
    color_scale scale = scale_of(&mesh->face_colors);
    for (size_t i = 0; i < all->polygons.count; i++) {
        polygon *face = &all->polygons.items[i];
        written_color color = i < colored_faces ? mesh->face_colors.all.items[i] : NO_COLOR;
        face_material *surface =
            &mesh->materials.items[face->material < mesh->materials.count ? face->material : 0];
        if (!check_indices(mesh, i, vertex_count) || !give_own_vertices(mesh, face, color, scale) ||
            !face_material_apply(mesh->in, surface,
                                 is_given(color) || mesh->vertex_colors.all.count > 0, face)) {
            return false;
        }
    }
    warn_of_lines_and_points(mesh->in, all->polygons.count > 0 || mesh->lines_and_points > 0
                                           ? mesh->lines_and_points
                                           : vertex_count);
    return true;
}

void indexed_mesh_free(indexed_mesh *mesh)
{
    ARRAY_FREE(mesh->vertex_colors.all);
    ARRAY_FREE(mesh->face_colors.all);
    ARRAY_FREE(mesh->corner_uvs);
    ARRAY_FREE(mesh->materials);
}
