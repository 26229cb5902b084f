#include "store/save.h"

#include "store/checksum.h"
#include "store/file.h"

// Holds at least one record of any kind.
enum {
    BLOCK_BYTES = 16 * 1024
};

typedef struct saver {
    XXH3_state_t checksum;
    clv_writer write;
    void *context;
    clv_status failure; // after one, the rest is not worth writing
    uint64_t size;
    ARRAY(section_entry) entries;
    section_entry entry; // the one being written

    // Of the group being written.
    ARRAY(char) text;
    const flood_seed *seeds;
} saver;

static void put(saver *out, const void *bytes, size_t size)
{
    if (out->failure == CLV_OK && size > 0) {
        out->failure = out->write(out->context, out->size, bytes, size) ? CLV_OK : CLV_ERROR_FILE;
        XXH3_64bits_update(&out->checksum, bytes, size);
    }
    out->size += size;
}

static void note_memory(saver *out, bool was_given)
{
    out->failure = was_given ? out->failure : CLV_ERROR_MEMORY;
}

static uint32_t index_of_pointer(saver *out, section_kind target, const void *pointer)
{
    if (!pointer) {
        return NO_INDEX;
    }
    if (target == SECTION_SEEDS) {
        return (uint32_t)((const flood_seed *)pointer - out->seeds);
    }
    size_t at = out->text.count, size = strlen(pointer) + 1;
    note_memory(out, ARRAY_APPEND(out->text, pointer, size));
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
    XXH3_64bits_reset(&out->checksum);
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
        size_t room = sizeof block / layout->size, step = count - done < room ? count - done : room;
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
            (size_t)(out->entry.at + section_bytes(&out->entry) - out->size));
        out->entry.checksum = XXH3_64bits_digest(&out->checksum);
        note_memory(out, ARRAY_PUSH(out->entries, out->entry));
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
    put_section(out, SECTION_TEXT, out->text.items, out->text.count);
    out->text.count = 0;
    out->entry.group++;
}

static void put_source(saver *out, const stored_source *stored)
{
    const clv_source *source = &stored->source;
    out->seeds = source->brushwork.seeds.items;
    put_section(out, SECTION_SCENE, stored, 1);
    put_arrays(out, HELD_BY_SOURCE, stored);
    begin_section(out, SECTION_PIXELS);
    for (size_t i = 0; i < source->images.count; i++) {
        const image *picture = &source->images.items[i];
        put_records(out, picture->pixels, (size_t)picture->width * (size_t)picture->height);
    }
    end_section(out);
}

static void put_scene(saver *out, const clv_level *compiled)
{
    const clv_scene *scene = compiled->scene;
    stored_source stored = {*scene->source, scene->is_mended};
    stored.source.mesh = scene->mesh;
    stored.source.billboards = scene->billboards;
    stored.source.start = scene->start;
    stored.source.bounds = scene->bounds;
    stored.source.area = scene->area;
    stored.source.warnings = compiled->warnings;
    put_source(out, &stored);
    put_arrays(out, HELD_BY_SCENE, scene);
}

static void put_mover(saver *out, const mover *thing)
{
    put_arrays(out, HELD_BY_MOVER, thing);
    if (thing->body) {
        put_source(out, &(stored_source){.source = *thing->body});
    } else {
        put_section(out, SECTION_BLOB, thing->blob, 1);
        put_section(out, SECTION_METABALLS, thing->blob->balls, thing->blob->count);
    }
    end_group(out);
}

static void put_plan(saver *out, const plan_layout *layout)
{
    stored_plan stored = {*layout->plan, *layout};
    put_section(out, SECTION_PLAN, &stored, 1);
    put_arrays(out, HELD_BY_PLAN, &stored);
    end_group(out);
}

static void put_terrain(saver *out, const terrain *ground)
{
    size_t rows = ground->rows, columns = ground->columns;
    put_section(out, SECTION_TERRAIN, ground, 1);
    put_section(out, SECTION_HEIGHTS, ground->heights, (rows + 2) * (columns + 1));
    put_section(out, SECTION_TILES, ground->tiles, ground->tiles ? rows * columns : 0);
    put_section(out, SECTION_TERRAIN_DRESS, &ground->dress, dress_is_given(&ground->dress));
    put_section(out, SECTION_TERRAIN_SURVEY, &ground->survey, survey_is_given(&ground->survey));
    end_group(out);
}

static void put_chunk(saver *out, const clv_level *compiled)
{
    const clv_scene *scene = compiled->scene;
    out->entry = (section_entry){.chunk = out->entry.chunk + 1};
    put_scene(out, compiled);
    put_arrays(out, HELD_BY_TREE, compiled->tree);
    put_section(out, SECTION_SPACE, compiled->cells, 1);
    put_arrays(out, HELD_BY_CELLS, compiled->cells);
    end_group(out);
    for (size_t i = 0; i < scene->source->movers.count; i++) {
        put_mover(out, &scene->source->movers.items[i]);
    }
    for (size_t i = 0; i < scene->layouts.count; i++) {
        put_plan(out, &scene->layouts.items[i]);
    }
    for (size_t i = 0; i < scene->source->terrains.count; i++) {
        put_terrain(out, &scene->source->terrains.items[i]);
    }
}

static void put_directory_and_header(saver *out)
{
    size_t directory_size = out->entries.count * sizeof(section_entry);
    file_header header = {.version = COMPILED_VERSION,
                          .entry_size = sizeof(section_entry),
                          .file_size = out->size + directory_size,
                          .directory_at = out->size,
                          .directory_checksum = XXH3_64bits(out->entries.items, directory_size)};
    memcpy(header.magic, COMPILED_MAGIC, sizeof header.magic);
    header.checksum = XXH3_64bits(&header, offsetof(file_header, checksum));
    put(out, out->entries.items, directory_size);
    out->size = 0;
    put(out, &header, sizeof header);
}

bool compiled_save(const saved_file *saved, const clv_allocator *heap, clv_writer write,
                   void *context, clv_error *error)
{
    saver out = {.write = write, .context = context, .entries.heap = heap, .text.heap = heap};
    XXH3_64bits_reset(&out.checksum);
    // The header is zero until all else is written.
    put(&out, &(file_header){0}, sizeof(file_header));
    put_section(&out, SECTION_CHUNKS, saved->summaries, saved->chunk_count);
    if (saved->outline) {
        put_section(&out, SECTION_PLACEMENTS, saved->placements, saved->placement_count);
        put_scene(&out, saved->outline);
        end_group(&out);
    }
    bool done = true;
    for (size_t i = 0; done && i < saved->chunk_count && out.failure == CLV_OK; i++) {
        const clv_level *part = saved->chunk_at(saved->context, i, error);
        done = part != NULL;
        if (done) {
            put_chunk(&out, part);
        }
    }
    if (done && out.failure == CLV_OK) {
        put_directory_and_header(&out);
    }
    ARRAY_FREE(out.entries);
    ARRAY_FREE(out.text);
    return done && (out.failure != CLV_ERROR_MEMORY || FAIL_MEMORY(error)) &&
           (out.failure == CLV_OK || FAIL(error, CLV_ERROR_FILE, "the file could not be written"));
}
