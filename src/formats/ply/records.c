#include "formats/ply/records.h"

#include <math.h>

ply_stream ply_stream_start(const ply_header *header, scanner scan, byte_span file)
{
    // The data may start with the byte of a line feed, so CR LF is one line end only in a file
    // whose lines do not end in CR alone.
    const char *end = scan.at + strspn(scan.at, " \t");
    bool has_lone_returns = scan.line_start[-1] == '\r';
    end += end[0] == '\r' && end[1] == '\n' && !has_lone_returns ? 2 : end[0] != '\0';
    size_t offset = (size_t)((const uint8_t *)end - file.start);
    return (ply_stream){header, scan, span_part(file, offset, file.size - offset), 0};
}

static bool fail_cut_short(const ply_stream *stream)
{
    return FAIL(stream->scan.error, CLV_ERROR_FORMAT,
                "the file is cut short or likely damaged: it holds less than its header counts");
}

static double decode(const uint8_t *bytes, ply_type type, bool big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < type.size; i++) {
        bits = bits << 8 | bytes[big_endian ? i : type.size - 1 - i];
    }
    union {
        uint64_t bits;
        double real;
    } wide = {bits};
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)bits};
    if (type.is_real) {
        return type.size == 8 ? wide.real : narrow.real;
    }
    uint64_t sign = type.is_signed ? 0x80ULL << 8 * (MAX(type.size, 1U) - 1) : 0;
    return (double)(int64_t)((bits ^ sign) - sign);
}

// Text keeps all its digits, even where the header says float.
static bool read_value(ply_stream *stream, ply_type type, double *value)
{
    if (stream->header->encoding == PLY_TEXT) {
        return scanner_number(&stream->scan, value);
    }
    if (stream->rest.size < type.size) {
        return fail_cut_short(stream);
    }
    *value = decode(stream->rest.start, type, stream->header->encoding == PLY_BIG_ENDIAN);
    stream->rest = (byte_span){stream->rest.start + type.size, stream->rest.size - type.size};
    return true;
}

static bool read_whole(ply_stream *stream, ply_type type, double least, uint32_t *value)
{
    double number = 0;
    if (!read_value(stream, type, &number)) {
        return false;
    }
    if (!(number >= least && number <= UINT32_MAX && number == floor(number))) {
        error_set(stream->scan.error, CLV_ERROR_FORMAT,
                  "the file is damaged: %.15g cannot be a count or an index", number);
        if (stream->header->encoding == PLY_TEXT) {
            scanner_add_place(&stream->scan);
        }
        return false;
    }
    *value = number < 0 ? NO_INDEX : (uint32_t)number;
    return true;
}

static float finite_float(double value)
{
    return fabs(value) <= G_MAXFLOAT ? (float)value : 0;
}

static bool read_list(ply_stream *stream, const ply_property *property, ply_record *record)
{
    uint32_t count = 0;
    bool done = read_whole(stream, property->count_type, 0, &count);
    for (uint32_t i = 0; done && i < count; i++) {
        uint32_t index = 0;
        double value = 0;
        if (property->role == PLY_INDICES) {
            done = read_whole(stream, property->type, -1, &index) &&
                   (ARRAY_PUSH(record->indices, index) || FAIL_MEMORY(stream->scan.error));
        } else {
            done = read_value(stream, property->type, &value) &&
                   (property->role == PLY_UNUSED || ARRAY_PUSH(record->uvs, finite_float(value)) ||
                    FAIL_MEMORY(stream->scan.error));
        }
    }
    return done;
}

static bool read_property(ply_stream *stream, const ply_property *property, ply_record *record)
{
    bool is_list = property->count_type.size > 0;
    if (stream->header->encoding == PLY_TEXT) {
        // Writers leave out lists that are empty, and may put anything in a property of their own.
        if (is_list && property->role != PLY_INDICES && !scanner_has_more(&stream->scan)) {
            return true;
        }
        if (!is_list && property->role == PLY_UNUSED) {
            scanner_word(&stream->scan);
            return true;
        }
    }
    double unused;
    return is_list ? read_list(stream, property, record)
                   : read_value(stream, property->type,
                                property->role == PLY_UNUSED ? &unused
                                                             : &record->values[property->role]);
}

bool ply_stream_read(ply_stream *stream, const ply_element *element, ply_record *record)
{
    bool is_text = stream->header->encoding == PLY_TEXT;
    if (is_text && !ply_stream_has_more(stream)) {
        return fail_cut_short(stream);
    }
    record->line = is_text ? stream->scan.line : 0;
    record->indices.count = record->uvs.count = 0;
    for (size_t i = 0; i < COUNT_OF(record->values); i++) {
        record->values[i] = NAN;
    }
    const ply_property *properties = stream->header->properties.items + element->first_property;
    for (size_t i = 0; i < element->property_count; i++) {
        if (!read_property(stream, &properties[i], record)) {
            return false;
        }
    }
    if (is_text && stream->first_long == 0 && scanner_has_more(&stream->scan)) {
        stream->first_long = record->line;
    }
    return true;
}

bool ply_stream_has_more(ply_stream *stream)
{
    if (stream->header->encoding == PLY_TEXT) {
        return scanner_next_line(&stream->scan) && scanner_find_word(&stream->scan);
    }
    for (size_t i = 0; i < stream->rest.size; i++) {
        if (stream->rest.start[i] != 0 && !g_ascii_isspace(stream->rest.start[i])) {
            return true;
        }
    }
    return false;
}
