// A DXF file, in text or in binary, is a list of groups: a code, and a value whose type the code
// gives. A group with code 0 starts a record, and names its type.
#ifndef FORMATS_DXF_RECORDS_H
#define FORMATS_DXF_RECORDS_H

#include "formats/common/bytes.h"
#include "formats/common/scanner.h"
#include "geometry/vec3.h"

typedef struct dxf_group {
    int code;
    word text;
    double number;
} dxf_group;

typedef struct dxf_record {
    word type;     // has no start once the file has ended
    uint32_t line; // 0 in a binary file
    ARRAY(dxf_group) groups;
} dxf_record;

typedef struct dxf_stream {
    GBytes *file;
    scanner scan;   // of a text file, and for the errors of both
    byte_span rest; // of a binary file
    bool has_short_codes;
    bool checks_numbers; // as is worth it only in the sections that hold geometry
    word next_type;
    uint32_t next_line;
} dxf_stream;

// The caller frees the stream's file, even if this fails.
bool dxf_stream_start(dxf_stream *stream, GBytes *bytes, clv_error *error);
bool dxf_stream_read(dxf_stream *stream, dxf_record *record);

// The first group with the code, or NULL.
const dxf_group *dxf_find(const dxf_record *record, int code);

// These give the value of that group. An absent integer or coordinate is 0, and absent text empty.
double dxf_number(const dxf_record *record, int code, double otherwise);
int32_t dxf_integer(const dxf_record *record, int code);
word dxf_text(const dxf_record *record, int code);

// The codes of y and z are 10 and 20 above that of x.
clv_vec3 dxf_point(const dxf_record *record, int code);

static inline int32_t dxf_whole(double number)
{
    return fabs(number) <= INT32_MAX ? (int32_t)number : 0;
}

#endif
