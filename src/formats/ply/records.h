// The records that follow a PLY header, in text or in binary.
#ifndef FORMATS_PLY_RECORDS_H
#define FORMATS_PLY_RECORDS_H

#include "formats/ply/header.h"

typedef struct ply_record {
    double values[PLY_UNUSED]; // by role; NaN where the element has no such property
    index_array indices;       // -1 becomes NO_INDEX
    ARRAY(float) uvs;
    uint32_t line; // 0 in a binary file
} ply_record;

typedef struct ply_stream {
    const ply_header *header;
    scanner scan;        // of a text file, and for the errors of both
    byte_span rest;      // of a binary file
    uint32_t first_long; // the first line that has more values than properties, or 0
} ply_stream;

// Starts where ply_header_read has left the scanner.
ply_stream ply_stream_start(const ply_header *header, scanner scan, byte_span file);
bool ply_stream_read(ply_stream *stream, const ply_element *element, ply_record *record);

// Whether anything but blanks follows the last record that was read.
bool ply_stream_has_more(ply_stream *stream);

#endif
