// The fog that a frame shows.
#ifndef RENDER_FOG_H
#define RENDER_FOG_H

#include "draw/local_frame.h"
#include "render/gl.h"
#include "source/source.h"
#include "view/frame.h"

// Of a level with more, a frame shows the nearest.
#define MOST_FOGS 16

typedef struct frame_fog {
    const fog_volume *volumes[MOST_FOGS]; // the farthest first, and tints last
    size_t count;
} frame_fog;

// There is none in a view without perspective, or in one that does not show the materials' light.
frame_fog frame_fog_of(const clv_source *source, const frame_settings *settings);

// Sets the uniforms of fragment.glsl in the program that is in use.
void frame_fog_send(const frame_fog *fog, const frame_settings *settings, const local_frame *frame,
                    GLuint program);

// Changes a colour as the fog changes the sky.
void frame_fog_cover(const frame_fog *fog, const frame_settings *settings, float color[3]);

#endif
