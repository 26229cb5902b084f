// The "stages" of a level file's material.
#ifndef FORMATS_LEVEL_FILE_STAGES_H
#define FORMATS_LEVEL_FILE_STAGES_H

#include "formats/level_file/level.h"

// Call it when the rest of the material is read.
bool level_read_stages(const field *entry, clv_material *material);

// These are in effects.c. Each leaves the value as it is if the object lacks the key.
bool member_image(const field *object, const char *key, uint32_t *index);
bool member_float(const field *object, const char *key, double low, double high, float *value);
bool level_read_test(const field *entry, clv_alpha_test *test);
bool level_read_frames(const field *entry, clv_material *material);

#endif
