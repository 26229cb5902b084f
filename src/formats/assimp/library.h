// The functions of assimp that are called.
#ifndef FORMATS_ASSIMP_LIBRARY_H
#define FORMATS_ASSIMP_LIBRARY_H

#include "platform/lazy_library.h"

#include <assimp/cimport.h>
#include <assimp/material.h>

#define ASSIMP_FUNCTIONS(F)                                                                        \
    F(aiAttachLogStream)                                                                           \
    F(aiCreatePropertyStore)                                                                       \
    F(aiGetErrorString)                                                                            \
    F(aiGetMaterialColor)                                                                          \
    F(aiGetMaterialFloatArray)                                                                     \
    F(aiGetMaterialIntegerArray)                                                                   \
    F(aiGetMaterialString)                                                                         \
    F(aiGetMaterialTextureCount)                                                                   \
    F(aiImportFileExWithProperties)                                                                \
    F(aiReleaseImport)                                                                             \
    F(aiReleasePropertyStore)                                                                      \
    F(aiSetImportPropertyInteger)
LAZY_DECLARE(libassimp, ASSIMP_FUNCTIONS);

#endif
