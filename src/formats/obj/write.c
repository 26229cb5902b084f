// OBJ, with an MTL file and PNG images beside it.
#include "formats/common/output_file.h"
#include "formats/export/model.h"
#include "geometry/point_table.h"

// In letters.
enum {
    LONGEST_MATERIAL_NAME = 48,
    LONGEST_OBJECT_NAME = 200,
};

typedef struct obj_writer {
    const model *exported;
    output_set files;
    GString *text;
    GPtrArray *material_names; // NULL without materials
    // The `v` lines of the object in hand, which end at `positions_before`.
    ARRAY(const vertex *) positions;
    index_table known;
    size_t positions_before, uvs_before, normals_before;
} obj_writer;

// A name that is taken gets a '+', which no word has, and the material's number.
static GPtrArray *name_materials(const model *exported)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < exported->materials.count; i++) {
        const char *given = exported->materials.items[i].name;
        g_autofree char *word = safe_word(*given ? given : "material", LONGEST_MATERIAL_NAME);
        char *name = g_hash_table_contains(taken, word) ? g_strdup_printf("%s+%zu", word, i)
                                                        : g_steal_pointer(&word);
        g_hash_table_add(taken, name);
        g_ptr_array_add(names, name);
    }
    return names;
}

// Ends the line.
static void append_floats(GString *text, const char *keyword, const float *values, size_t count)
{
    g_string_append(text, keyword);
    for (size_t i = 0; i < count; i++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_c(text, ' ');
        g_string_append(text, g_ascii_formatd(number, sizeof number, "%.7g", values[i] + 0.0));
    }
    g_string_append_c(text, '\n');
}

static char *image_name(const char *stem, size_t index)
{
    return g_strdup_printf("%s_texture_%zu.png", stem, index);
}

static bool write_beside(obj_writer *out, const char *path, const char *name, const void *bytes,
                         size_t size, clv_error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *full = g_build_filename(folder, name, NULL);
    return output_set_add(&out->files, full, bytes, size, error);
}

static void append_material(GString *text, const clv_material *material, const char *name,
                            const char *stem)
{
    g_string_append_printf(text, "newmtl %s\nillum %d\n", name, !material->unlit);
    append_floats(text, "Kd", material->color, 3);
    append_floats(text, "d", &material->opacity, 1);
    if (material->texture != NO_INDEX) {
        g_autofree char *file = image_name(stem, material->texture);
        const char *option =
            material->wrap[0] == CLV_WRAP_CLAMP && material->wrap[1] == CLV_WRAP_CLAMP
                ? "-clamp on "
                : "";
        g_string_append_printf(text, "map_Kd %s%s\n", option, file);
        if (material->blend == CLV_BLEND_ALPHA || material->cutoff > 0) {
            g_string_append_printf(text, "map_d %s%s\n", option, file);
        }
    }
    g_string_append_c(text, '\n');
}

static bool write_materials(obj_writer *out, const char *path, clv_error *error)
{
    const model *exported = out->exported;
    g_autofree char *stem = companion_stem(path);
    bool done = true;
    for (size_t i = 0; done && i < exported->images.count; i++) {
        g_autofree char *name = image_name(stem, i);
        size_t size;
        const void *file = g_bytes_get_data(exported->images.items[i], &size);
        done = write_beside(out, path, name, file, size, error);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < exported->materials.count; i++) {
        append_material(text, &exported->materials.items[i], out->material_names->pdata[i], stem);
    }
    g_autofree char *name = g_strconcat(stem, ".mtl", NULL);
    g_string_append_printf(out->text, "mtllib %s\n", name);
    return done && write_beside(out, path, name, text->str, text->len, error);
}

static void append_position(GString *text, const vertex *at, bool with_color)
{
    g_string_append(text, "v ");
    append_point(text, at->position);
    if (with_color) {
        float color[3];
        vec3_to_floats(rgba_of_bytes(at->color).rgb, color);
        append_floats(g_string_truncate(text, text->len - 1), "", color, 3);
    }
}

// Vertices that differ only in normal, uv or material share a `v`, so that the faces stay joined.
static bool append_positions(obj_writer *out, const model_part *part, size_t *numbers)
{
    size_t first = out->positions_before - out->positions.count + 1;
    bool done = true;
    for (size_t i = 0; done && i < part->vertices.count; i++) {
        const vertex *const *written = out->positions.items, *at = &part->vertices.items[i];
        index_search search = {.hash = hash_point(0, at->position)};
        uint32_t twin;
        do {
            twin = index_table_next(&out->known, &search);
        } while (twin != NO_INDEX && !(vec3_equal(written[twin]->position, at->position) &&
                                       memcmp(written[twin]->color, at->color, 3) == 0));
        numbers[i] = twin == NO_INDEX ? ++out->positions_before : first + twin;
        if (twin == NO_INDEX) {
            append_position(out->text, at, part->has_colors);
            done = index_table_add(&out->known, search.hash, (uint32_t)out->positions.count) &&
                   ARRAY_PUSH(out->positions, at); // NOLINT(bugprone-sizeof-expression)
        }
    }
    return done;
}

static bool append_part(obj_writer *out, const model_part *part)
{
    GString *text = out->text;
    bool has_uvs = out->exported->materials.items[part->material].texture != NO_INDEX;
    g_autofree size_t *numbers = g_new0(size_t, part->vertices.count);
    if (!append_positions(out, part, numbers)) {
        return false;
    }
    for (size_t i = 0; has_uvs && i < part->vertices.count; i++) {
        const float *uv = part->vertices.items[i].uv;
        append_floats(text, "vt", (float[]){uv[0], 1 - uv[1]}, 2);
    }
    for (size_t i = 0; part->has_normals && i < part->vertices.count; i++) {
        append_floats(text, "vn", part->vertices.items[i].normal, 3);
    }
    if (out->material_names) {
        g_string_append_printf(text, "usemtl %s\n",
                               (char *)out->material_names->pdata[part->material]);
    }
    const uint32_t *corner = part->corners.items;
    for (size_t i = 0; i < model_part_face_count(part); i++) {
        g_string_append_c(text, 'f');
        for (size_t k = 0; k < model_part_face_size(part, i); k++, corner++) {
            g_string_append_printf(text, " %zu", numbers[*corner]);
            if (has_uvs) {
                g_string_append_printf(text, "/%zu", out->uvs_before + *corner + 1);
            }
            if (part->has_normals) {
                g_string_append_printf(text, has_uvs ? "/%zu" : "//%zu",
                                       out->normals_before + *corner + 1);
            }
        }
        g_string_append_c(text, '\n');
    }
    out->uvs_before += has_uvs ? part->vertices.count : 0;
    out->normals_before += part->has_normals ? part->vertices.count : 0;
    return true;
}

static bool append_object(obj_writer *out, const model_object *object)
{
    g_autofree char *name = safe_word(object->name, LONGEST_OBJECT_NAME);
    g_string_append_printf(out->text, "o %s\n", name);
    out->positions.count = 0;
    index_table_free(&out->known);
    if (object->contents) {
        g_string_append(out->text, "# neighbours");
        for (size_t i = 0; i < object->neighbours.count; i++) {
            g_string_append_printf(out->text, " %u", object->neighbours.items[i].cell);
        }
        g_string_append_c(out->text, '\n');
    }
    bool done = true;
    for (size_t i = 0; done && i < object->part_count; i++) {
        done = append_part(out, &out->exported->parts.items[object->first_part + i]);
    }
    return done;
}

bool write_obj(const char *path, const model *made, bool with_materials, clv_error *error)
{
    g_autoptr(GString) text = g_string_new("# Exported by Cleave\n");
    g_autoptr(GPtrArray) names = with_materials ? name_materials(made) : NULL;
    obj_writer out = {.exported = made, .text = text, .material_names = names};
    bool done = !with_materials || write_materials(&out, path, error);
    for (size_t i = 0; done && i < made->objects.count; i++) {
        done = append_object(&out, &made->objects.items[i]) || FAIL_MEMORY(error);
    }
    ARRAY_FREE(out.positions);
    index_table_free(&out.known);
    done = done && output_set_add(&out.files, path, text->str, text->len, error);
    return output_set_close(&out.files, done, error);
}
