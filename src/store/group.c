#include "store/group.h"

#include "store/checksum.h"

// Records are checked a block at a time, so that the cache holds them for all their fields.
enum {
    BLOCK_BYTES = 64 * 1024
};

// One field of some records.
typedef struct column {
    const record_field *field;
    const uint8_t *first;
    size_t stride, count;
} column;

static bool reals_are_within(column values, double least, double most)
{
    bool valid = true;
    for (size_t offset = 0; offset < values.field->size; offset += sizeof(double)) {
        for (size_t i = 0; i < values.count; i++) {
            double value;
            memcpy(&value, values.first + i * values.stride + offset, sizeof value);
            valid &= (value >= least) & (value <= most);
        }
    }
    return valid;
}

static bool boxes_are_valid(column values)
{
    for (size_t i = 0; i < values.count; i++) {
        column one = {values.field, values.first + i * values.stride, 0, 1};
        clv_box box, none = box_empty();
        memcpy(&box, one.first, sizeof box);
        if (!reals_are_within(one, -LARGEST_REAL, LARGEST_REAL) &&
            !(vec3_equal(box.min, none.min) && vec3_equal(box.max, none.max))) {
            return false;
        }
    }
    return true;
}

// Whether each 32-bit word, masked with `mask`, is below `end` or equal to `also`.
static bool words_are_below(column values, uint64_t end, uint64_t also, uint32_t mask)
{
    bool valid = true;
    for (size_t offset = 0; offset < values.field->size; offset += sizeof(uint32_t)) {
        for (size_t i = 0; i < values.count; i++) {
            uint32_t value = stored_word(values.first + i * values.stride + offset) & mask;
            valid &= (value < end) | (value == also);
        }
    }
    return valid;
}

static bool numbers_are_between(column values)
{
    bool valid = true;
    for (size_t i = 0; i < values.count; i++) {
        const uint8_t *at = values.first + i * values.stride;
        uint32_t value = values.field->size == 1 ? *at : stored_word(at);
        valid &= (value >= values.field->least) & (value <= values.field->most);
    }
    return valid;
}

static bool ranges_are_within(column values, uint64_t end)
{
    bool valid = true;
    for (size_t i = 0; i < values.count; i++) {
        const uint8_t *at = values.first + i * values.stride;
        uint64_t first = stored_word(at), count = stored_word(at + sizeof(uint32_t));
        valid &= (first + count <= end) & (count >= values.field->least);
    }
    return valid;
}

static bool column_is_valid(const section_group *group, column values)
{
    const uint32_t float_exponent = 0x7f800000;
    const record_field *field = values.field;
    uint64_t count = group->counts[field->target];
    switch (field->rule) {
    case VALUE_REALS:
    case VALUE_POSITION:
        return reals_are_within(values, -LARGEST_REAL, LARGEST_REAL);
    case VALUE_MEASURE:
        return reals_are_within(values, 0, pow(LARGEST_REAL, 3));
    case VALUE_FLOATS:
        return words_are_below(values, float_exponent, UINT64_MAX, float_exponent);
    case VALUE_BOX:
        return boxes_are_valid(values);
    case VALUE_BETWEEN:
        return numbers_are_between(values);
    case VALUE_INDEX:
        return words_are_below(values, field->most * count, UINT64_MAX, UINT32_MAX);
    case VALUE_OPTIONAL:
        return words_are_below(values, field->most * count, NO_INDEX, UINT32_MAX);
    case VALUE_POINTER:
        return words_are_below(values, count, field->least ? UINT64_MAX : NO_INDEX, UINT32_MAX);
    case VALUE_RANGE:
        return ranges_are_within(values, count);
    default:
        return true;
    }
}

// A wrong checksum is the cause of any bad value under it, and so is reported first.
static bool check_section(const section_group *group, section_kind kind, clv_error *error)
{
    const section_entry *entry = group->entries[kind];
    const section_layout *layout = &group->file->layouts[kind];
    const uint8_t *records = group->file->bytes + entry->at;
    if (entry->checksum != XXH3_64bits(records, section_bytes(entry))) {
        return DAMAGED(error, "the checksum of its %s is wrong", layout->name);
    }
    size_t step = BLOCK_BYTES / entry->record_size + 1, count = group->counts[kind];
    for (size_t first = 0; first < count; first += step) {
        for (size_t i = 0; i < layout->field_count; i++) {
            const record_field *field = &layout->fields[i];
            column values = {field, records + first * entry->record_size + field->at,
                             entry->record_size, count - first < step ? count - first : step};
            if (!column_is_valid(group, values)) {
                return DAMAGED(error, "a value of '%s' in its %s is out of range", field->name,
                               layout->name);
            }
        }
    }
    return true;
}

// Copies a stored record into its struct, and turns indices into pointers. Members that the record
// lacks are zero, so an older, shorter record needs no code of its own.
static void decode(const section_group *group, const section_layout *layout, const uint8_t *record,
                   uint8_t *item)
{
    memset(item, 0, layout->memory_size);
    for (const record_field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        if (field->rule != VALUE_POINTER) {
            memcpy(item + field->member_at, record + field->at, field->size);
        } else if (stored_word(record + field->at) != NO_INDEX) {
            const uint8_t *target =
                (const uint8_t *)group->items[field->target] +
                stored_word(record + field->at) * group->file->layouts[field->target].memory_size;
            memcpy(item + field->member_at, &target, sizeof target);
        }
    }
}

bool group_read(section_group *group, section_kind kind, clv_error *error)
{
    const section_entry *entry = group->entries[kind];
    const section_layout *layout = &group->file->layouts[kind];
    group->items[kind] = (void *)(group->file->bytes + (entry ? entry->at : 0));
    if (!entry) {
        return true;
    }
    if (!check_section(group, kind, error)) {
        return false;
    }
    group->bytes_read += section_bytes(entry);
    if (entry->record_size == layout->size && layout_is_mapped(layout)) {
        return true;
    }
    size_t count = group->counts[kind];
    uint8_t *items = count <= SIZE_MAX / 2 / layout->memory_size
                         ? arena_take(group->memory, count * layout->memory_size)
                         : NULL;
    for (size_t i = 0; items && i < count; i++) {
        decode(group, layout, group->file->bytes + entry->at + i * entry->record_size,
               items + i * layout->memory_size);
    }
    group->items[kind] = items;
    group->bytes_read += count * layout->memory_size;
    return items || FAIL_MEMORY(error);
}

void *group_read_one(section_group *group, section_kind kind, clv_error *error)
{
    bool done = (group->counts[kind] == 1 ||
                 DAMAGED(error, "it has no single %s", group->file->layouts[kind].name)) &&
                group_read(group, kind, error);
    return done ? group->items[kind] : NULL;
}

bool group_read_arrays(section_group *group, section_holder kind, void *holder, clv_error *error)
{
    for (section_kind i = 0; i < SECTION_COUNT; i++) {
        const section_layout *layout = &group->file->layouts[i];
        if (layout->holder != kind) {
            continue;
        }
        if (!group_read(group, i, error)) {
            return false;
        }
        memcpy((uint8_t *)holder + layout->items_at, &group->items[i], sizeof(void *));
        memcpy((uint8_t *)holder + layout->count_at, &group->counts[i], sizeof(size_t));
    }
    return true;
}

bool group_open(section_group *group, const compiled_file *file, uint32_t chunk_number,
                uint32_t group_number, arena *memory, clv_error *error)
{
    *group = (section_group){.file = file, .memory = memory};
    for (size_t i = compiled_file_find(file, chunk_number, group_number); i < file->entry_count;
         i++) {
        const section_entry *entry = file_entry(file, i);
        if (entry->chunk != chunk_number || entry->group != group_number) {
            break;
        }
        if (entry->kind >= SECTION_COUNT || entry->count == 0) {
            continue;
        }
        const section_layout *layout = &group->file->layouts[entry->kind];
        if (group->entries[entry->kind] || entry->record_size < layout->size ||
            (entry->count >= NO_INDEX && entry->kind != SECTION_PIXELS)) {
            return DAMAGED(error, "the directory's entry for its %s is not valid", layout->name);
        }
        group->entries[entry->kind] = entry;
        group->counts[entry->kind] = (size_t)entry->count;
    }
    size_t length = group->counts[SECTION_TEXT];
    return group_read(group, SECTION_TEXT, error) &&
           (length == 0 || ((const char *)group->items[SECTION_TEXT])[length - 1] == '\0' ||
            DAMAGED(error, "its text has no end"));
}
