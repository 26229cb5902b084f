// The checksums of a .clv file are XXH3's. The header is compiled in, so nothing is linked for it.
#ifndef STORE_CHECKSUM_H
#define STORE_CHECKSUM_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#endif
