// Running the built program as a user would, from the scratch folder and with no display.
#ifndef SUPPORT_PROGRAM_H
#define SUPPORT_PROGRAM_H

#include <jansson.h>
#include <stdint.h>

// The texts live until the test program ends.
typedef struct outcome {
    int status;
    const char *out, *err;
} outcome;

const char *program_path(void);

// The arguments end with NULL, and `input`, which may be NULL, goes to stdin. The test fails if
// the program dies of a signal or a sanitizer reports anything.
outcome run_program(const char *input, const char *const *arguments);
#define run_cleave(...) run_program(NULL, (const char *[]){__VA_ARGS__, NULL})

// Another program, from the PATH and in the scratch folder. It must succeed.
void run_tool_with(const char *const *command);
#define run_tool(...) run_tool_with((const char *[]){__VA_ARGS__, NULL})

// These require exit status 0. The JSON is all of stdout, and lives until the test program ends.
outcome succeeded(outcome run);
json_t *json_of(outcome run);

// The test fails unless the object has a number under this key.
double number_in(const json_t *object, const char *key);

// RGB, top row first. The pixels live until the test program ends.
typedef struct png_picture {
    int width, height;
    const uint8_t *pixels;
} png_picture;

png_picture load_png(const char *path);

// How many pixels have a channel that differs by more than 3. The sizes must be equal.
size_t wrong_pixels(png_picture a, png_picture b);

// How many have just this colour, which is 0xRRGGBB.
size_t pixels_of(png_picture picture, uint32_t color);

#endif
