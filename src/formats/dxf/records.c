#include "formats/dxf/records.h"

#include "formats/common/files.h"

// With its closing NUL.
static const char binary_mark[] = "AutoCAD Binary DXF\r\n\x1A";

#define LARGEST_CODE 1071

typedef enum value_type {
    VALUE_TEXT,
    VALUE_BYTE = 1, // these three are their own sizes
    VALUE_SHORT = 2,
    VALUE_INTEGER = 4,
    VALUE_LONG,
    VALUE_REAL,
    VALUE_CHUNK,
} value_type;

// From "Group Code Value Types" in Autodesk's DXF reference.
static value_type type_of(int code)
{
    static const struct {
        int first, last;
        value_type type;
    } ranges[] = {
        {0, 9, VALUE_TEXT},        {10, 59, VALUE_REAL},        {60, 79, VALUE_SHORT},
        {90, 99, VALUE_INTEGER},   {110, 149, VALUE_REAL},      {160, 169, VALUE_LONG},
        {170, 179, VALUE_SHORT},   {210, 239, VALUE_REAL},      {270, 289, VALUE_SHORT},
        {290, 299, VALUE_BYTE},    {310, 319, VALUE_CHUNK},     {370, 389, VALUE_SHORT},
        {400, 409, VALUE_SHORT},   {420, 429, VALUE_INTEGER},   {440, 459, VALUE_INTEGER},
        {460, 469, VALUE_REAL},    {1004, 1004, VALUE_CHUNK},   {1010, 1059, VALUE_REAL},
        {1060, 1070, VALUE_SHORT}, {1071, 1071, VALUE_INTEGER},
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && ranges[i].first <= code; i++) {
        if (code <= ranges[i].last) {
            return ranges[i].type;
        }
    }
    return VALUE_TEXT;
}

// These two leave the code negative at the end of the file.
static bool read_text_group(dxf_stream *stream, dxf_group *group)
{
    scanner *scan = &stream->scan;
    uint32_t code = 0;
    if (!scanner_find_word(scan) || *scan->at == '\x1A') { // DOS's mark for the end of a file
        return true;
    }
    if (!scanner_count(scan, INT16_MAX, &code)) {
        return false;
    }
    if (!scanner_next_line(scan) || (!scanner_has_more(scan) && !*scan->at)) {
        return true;
    }
    group->code = (int)code;
    value_type type = type_of(group->code);
    if (type == VALUE_TEXT || type == VALUE_CHUNK) {
        group->text.start = scan->at;
        while (scanner_word(scan).length > 0) {
            group->text.length = (size_t)(scan->at - group->text.start);
        }
    } else if (!scanner_try_number(scan, &group->number) && stream->checks_numbers &&
               group->code < 100 && scanner_has_more(scan)) {
        return scanner_number(scan, &group->number);
    }
    scanner_next_line(scan);
    return true;
}

// NULL if the file ends first.
static const uint8_t *take(dxf_stream *stream, size_t size)
{
    const uint8_t *start = span_part(stream->rest, 0, size).start;
    size = MIN(size, stream->rest.size);
    stream->rest = (byte_span){stream->rest.start + size, stream->rest.size - size};
    return start;
}

static double binary_number(const uint8_t *bytes, value_type type)
{
    if (type == VALUE_REAL) {
        union {
            uint64_t bits;
            double real;
        } number = {u32_at(bytes) | (uint64_t)u32_at(bytes + 4) << 32};
        return number.real;
    }
    return type == VALUE_SHORT     ? (int16_t)u16_at(bytes)
           : type == VALUE_INTEGER ? (int32_t)u32_at(bytes)
                                   : 0;
}

static bool read_binary_group(dxf_stream *stream, dxf_group *group)
{
    // Up to release 12, a code is one byte, or 255 and then two.
    const uint8_t *byte = stream->has_short_codes ? take(stream, 1) : NULL;
    const uint8_t *pair = !byte || *byte == 255 ? take(stream, 2) : NULL;
    if (!pair && !byte) {
        return true;
    }
    int code = pair ? (int)u16_at(pair) : *byte;
    if (code > LARGEST_CODE) {
        return FAIL(stream->scan.error, CLV_ERROR_FORMAT,
                    "byte %zu: the file is damaged: %d is not a group code",
                    g_bytes_get_size(stream->file) - stream->rest.size, code);
    }
    value_type type = type_of(code);
    size_t size = type == VALUE_TEXT    ? strlen((const char *)stream->rest.start) + 1
                  : type == VALUE_CHUNK ? *stream->rest.start + 1UL
                  : type >= VALUE_LONG  ? 8
                                        : type;
    const uint8_t *value = take(stream, size);
    if (value) {
        *group = (dxf_group){code,
                             {(const char *)value, type == VALUE_TEXT ? size - 1 : 0},
                             binary_number(value, type)};
    }
    return true;
}

static bool read_groups(dxf_stream *stream, dxf_record *record)
{
    for (;;) {
        dxf_group group = {.code = -1, .text = {"", 0}};
        uint32_t line = stream->rest.start ? 0 : stream->scan.line;
        if (!(stream->rest.start ? read_binary_group : read_text_group)(stream, &group)) {
            return false;
        }
        if (group.code <= 0) {
            stream->next_type = group.code == 0 ? group.text : (word){0};
            stream->next_line = line;
            return true;
        }
        if (record && !ARRAY_PUSH(record->groups, group)) {
            return FAIL_MEMORY(stream->scan.error);
        }
    }
}

bool dxf_stream_start(dxf_stream *stream, GBytes *bytes, clv_error *error)
{
    *stream = (dxf_stream){.scan.error = error};
    byte_span file = span_of(bytes);
    if (file.size > sizeof binary_mark + 1 && span_starts_with(file, binary_mark)) {
        stream->file = g_bytes_ref(bytes);
        stream->rest = span_part(file, sizeof binary_mark, file.size - sizeof binary_mark);
        stream->has_short_codes = stream->rest.start[1] != 0;
    } else if ((stream->file = bytes_as_text(bytes, error))) {
        stream->scan = scanner_start(
            stream->file, (scanner_syntax){.comment = "\n", .takes_decimal_comma = true}, error);
    }
    return stream->file && read_groups(stream, NULL);
}

bool dxf_stream_read(dxf_stream *stream, dxf_record *record)
{
    record->type = stream->next_type;
    record->line = stream->next_line;
    record->groups.count = 0;
    return !record->type.start || word_is(record->type, "EOF") || read_groups(stream, record);
}

const dxf_group *dxf_find(const dxf_record *record, int code)
{
    for (size_t i = 0; i < record->groups.count; i++) {
        if (record->groups.items[i].code == code) {
            return &record->groups.items[i];
        }
    }
    return NULL;
}

double dxf_number(const dxf_record *record, int code, double otherwise)
{
    const dxf_group *group = dxf_find(record, code);
    return group ? group->number : otherwise;
}

int32_t dxf_integer(const dxf_record *record, int code)
{
    return dxf_whole(dxf_number(record, code, 0));
}

word dxf_text(const dxf_record *record, int code)
{
    const dxf_group *group = dxf_find(record, code);
    return group ? group->text : (word){"", 0};
}

clv_vec3 dxf_point(const dxf_record *record, int code)
{
    return (clv_vec3){dxf_number(record, code, 0), dxf_number(record, code + 10, 0),
                      dxf_number(record, code + 20, 0)};
}
