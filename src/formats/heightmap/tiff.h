// What the reader of TIFF's samples shares with that of GeoTIFF's tags.
#ifndef FORMATS_HEIGHTMAP_TIFF_H
#define FORMATS_HEIGHTMAP_TIFF_H

#include "formats/heightmap/georeference.h"
#include "platform/lazy_library.h"

#include <tiffio.h>

#define TIFF_FUNCTIONS(F)                                                                          \
    F(TIFFClose)                                                                                   \
    F(TIFFComputeStrip)                                                                            \
    F(TIFFComputeTile)                                                                             \
    F(TIFFFieldDataType)                                                                           \
    F(TIFFFieldPassCount)                                                                          \
    F(TIFFFieldReadCount)                                                                          \
    F(TIFFFindField)                                                                               \
    F(TIFFGetField)                                                                                \
    F(TIFFGetStrileByteCountWithErr)                                                               \
    F(TIFFIsTiled)                                                                                 \
    F(TIFFOpenExt)                                                                                 \
    F(TIFFOpenOptionsAlloc)                                                                        \
    F(TIFFOpenOptionsFree)                                                                         \
    F(TIFFOpenOptionsSetErrorHandlerExtR)                                                          \
    F(TIFFOpenOptionsSetWarningHandlerExtR)                                                        \
    F(TIFFReadDirectory)                                                                           \
    F(TIFFReadRGBAImageOriented)                                                                   \
    F(TIFFSetField)                                                                                \
    F(TIFFReadScanline)                                                                            \
    F(TIFFReadTile)                                                                                \
    F(TIFFScanlineSize64)                                                                          \
    F(TIFFTileSize64)
LAZY_DECLARE(libtiff, TIFF_FUNCTIONS);

// The value that GDAL's tag names for a void, or NaN.
double geotiff_no_data(TIFF *file);

bool geotiff_read_tags(reader *in, TIFF *file, georeference *known);

#endif
