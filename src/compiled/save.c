#include "compiled/save.h"

#include <xxhash.h>

// Holds at least one record of any kind.
enum {
    BLOCK_BYTES = 16 * 1024
};

typedef struct saver {
    FILE *stream;
    uint64_t size;
    XXH3_state_t *checksum;
    GArray *entries;
    section_entry entry; // the one being written

    // Of the group being written.
    GString *text;
    const occupant *occupants;
} saver;

static void put(saver *out, const void *bytes, size_t size)
{
    // After a failure, the rest is not worth writing.
    if (!ferror(out->stream)) {
        fwrite(bytes, 1, size, out->stream);
        XXH3_64bits_update(out->checksum, bytes, size);
    }
    out->size += size;
}

static uint32_t index_of_pointer(saver *out, section_kind target, const void *pointer)
{
    if (!pointer) {
        return NO_INDEX;
    }
    if (target == SECTION_OCCUPANTS) {
        return (uint32_t)((const occupant *)pointer - out->occupants);
    }
    size_t at = out->text->len;
    g_string_append_len(out->text, pointer, (gssize)strlen(pointer) + 1);
    return (uint32_t)at;
}

static bool is_storable(const uint8_t *position)
{
    clv_vec3 point;
    memcpy(&point, position, sizeof point);
    return vec3_length(point) <= LARGEST_REAL;
}

// Only the fields are copied into the zeroed record, so padding never reaches the file.
static void encode(saver *out, const section_layout *layout, const uint8_t *item, uint8_t *record)
{
    for (const record_field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        const uint8_t *member = item + field->member_at;
        if (field->rule == VALUE_POINTER) {
            const void *pointer;
            memcpy(&pointer, member, sizeof pointer);
            uint32_t index = index_of_pointer(out, field->target, pointer);
            memcpy(record + field->at, &index, sizeof index);
        } else if (field->rule != VALUE_POSITION || is_storable(member)) {
            memcpy(record + field->at, member, field->size);
        }
    }
}

static void begin_section(saver *out, section_kind kind)
{
    out->entry.kind = (uint16_t)kind;
    out->entry.flags = SECTION_IS_ESSENTIAL;
    out->entry.record_size = (uint32_t)section_layouts[kind].size;
    out->entry.at = out->size;
    out->entry.count = 0;
    XXH3_64bits_reset(out->checksum);
}

static void put_records(saver *out, const void *items, size_t count)
{
    const section_layout *layout = &section_layouts[out->entry.kind];
    const record_field *first = layout->fields;
    out->entry.count += count;
    if (count > 0 && first->size == layout->size && layout_is_mapped(layout)) {
        put(out, items, count * layout->size);
        return;
    }
    for (size_t done = 0; done < count;) {
        uint8_t block[BLOCK_BYTES];
        size_t step = MIN(count - done, sizeof block / layout->size);
        memset(block, 0, step * layout->size);
        for (size_t i = 0; i < step; i++, done++) {
            encode(out, layout, (const uint8_t *)items + done * layout->memory_size,
                   block + i * layout->size);
        }
        put(out, block, step * layout->size);
    }
}

static void end_section(saver *out)
{
    if (out->entry.count > 0) {
        put(out, (uint8_t[SECTION_ALIGNMENT]){0},
            out->entry.at + section_bytes(&out->entry) - out->size);
        out->entry.checksum = XXH3_64bits_digest(out->checksum);
        g_array_append_val(out->entries, out->entry);
    }
}

static void put_section(saver *out, section_kind kind, const void *items, size_t count)
{
    begin_section(out, kind);
    put_records(out, items, count);
    end_section(out);
}

static void put_arrays(saver *out, section_holder kind, const void *holder)
{
    for (section_kind i = 0; i < SECTION_COUNT; i++) {
        const section_layout *layout = &section_layouts[i];
        if (layout->holder == kind) {
            const void *items;
            size_t count;
            memcpy(&items, (const uint8_t *)holder + layout->items_at, sizeof items);
            memcpy(&count, (const uint8_t *)holder + layout->count_at, sizeof count);
            put_section(out, i, items, count);
        }
    }
}

// The text comes last, when all that points into it has been written.
static void end_group(saver *out)
{
    put_section(out, SECTION_TEXT, out->text->str, out->text->len);
    g_string_truncate(out->text, 0);
    out->entry.mover++;
}

static void put_scene(saver *out, const clv_scene *scene)
{
    out->occupants = scene->brushwork.occupants.items;
    put_section(out, SECTION_SCENE, scene, 1);
    put_arrays(out, HELD_BY_SCENE, scene);
    begin_section(out, SECTION_PIXELS);
    for (size_t i = 0; i < scene->images.count; i++) {
        const image *picture = &scene->images.items[i];
        put_records(out, picture->pixels, (size_t)picture->width * (size_t)picture->height);
    }
    end_section(out);
    if (scene->plan) {
        put_section(out, SECTION_PLAN, scene->plan, 1);
        put_arrays(out, HELD_BY_PLAN, scene->plan);
    }
    const terrain *ground = scene->ground;
    if (ground) {
        size_t rows = ground->rows, columns = ground->columns;
        put_section(out, SECTION_TERRAIN, ground, 1);
        put_section(out, SECTION_HEIGHTS, ground->heights, (rows + 2) * (columns + 1));
        put_section(out, SECTION_TILES, ground->tiles, ground->tiles ? rows * columns : 0);
    }
}

static void put_chunk(saver *out, const clv_tree *tree, const clv_cells *cells)
{
    const clv_scene *scene = tree->scene;
    out->entry = (section_entry){.chunk = out->entry.chunk + 1};
    put_scene(out, scene);
    put_arrays(out, HELD_BY_TREE, tree);
    put_section(out, SECTION_SPACE, cells, 1);
    put_arrays(out, HELD_BY_CELLS, cells);
    end_group(out);
    for (size_t i = 0; i < scene->movers.count; i++) {
        const mover *thing = &scene->movers.items[i];
        put_arrays(out, HELD_BY_MOVER, thing);
        if (thing->body) {
            put_scene(out, thing->body);
        } else {
            put_section(out, SECTION_BLOB, thing->blob, 1);
            put_section(out, SECTION_METABALLS, thing->blob->balls, thing->blob->count);
        }
        end_group(out);
    }
}

// The header is zero until all else is written.
static bool begin_file(saver *out, FILE *stream, clv_error *error)
{
    *out = (saver){.stream = stream, .checksum = XXH3_createState()};
    if (!out->checksum) {
        return FAIL_MEMORY(error);
    }
    out->entries = g_array_new(FALSE, FALSE, sizeof(section_entry));
    out->text = g_string_new(NULL);
    XXH3_64bits_reset(out->checksum);
    put(out, &(file_header){0}, sizeof(file_header));
    return true;
}

static void end_file(saver *out)
{
    size_t directory_size = out->entries->len * sizeof(section_entry);
    file_header header = {.version = COMPILED_VERSION,
                          .entry_size = sizeof(section_entry),
                          .file_size = out->size + directory_size,
                          .directory_at = out->size,
                          .directory_checksum = XXH3_64bits(out->entries->data, directory_size)};
    memcpy(header.magic, COMPILED_MAGIC, sizeof header.magic);
    header.checksum = XXH3_64bits(&header, offsetof(file_header, checksum));
    put(out, out->entries->data, directory_size);
    // A seek fails only by failing to flush, which the stream remembers.
    if (fseek(out->stream, 0, SEEK_SET) == 0) {
        put(out, &header, sizeof header);
    }
    g_string_free(out->text, TRUE);
    g_array_unref(out->entries);
    XXH3_freeState(out->checksum);
}

bool compiled_save_level(FILE *stream, const clv_tree *tree, const clv_cells *cells,
                         clv_error *error)
{
    saver out;
    if (!begin_file(&out, stream, error)) {
        return false;
    }
    chunk_summary summary = summarise_level(tree->scene, cells);
    put_section(&out, SECTION_CHUNKS, &summary, 1);
    put_chunk(&out, tree, cells);
    end_file(&out);
    return true;
}

bool compiled_save_world(FILE *stream, world *whole, const clv_scene *outline, clv_error *error)
{
    saver out;
    if (!begin_file(&out, stream, error)) {
        return false;
    }
    begin_section(&out, SECTION_CHUNKS);
    for (uint32_t i = 0; i < whole->chunks->len; i++) {
        put_records(&out, &world_chunk(whole, i)->summary, 1);
    }
    end_section(&out);
    begin_section(&out, SECTION_PLACEMENTS);
    for (uint32_t i = 0; i < whole->pieces->len; i++) {
        put_records(&out, &world_piece(whole, i)->placed, 1);
    }
    end_section(&out);
    put_scene(&out, outline);
    end_group(&out);
    bool done = true;
    for (uint32_t i = 0; done && i < whole->chunks->len && !ferror(stream); i++) {
        const chunk *part = world_load(whole, i, NEED_STORED, error);
        done = part != NULL;
        if (done) {
            put_chunk(&out, part->tree, part->cells);
        }
    }
    end_file(&out);
    return done;
}
