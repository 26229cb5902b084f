// Pacing a Wayland window by its surface's frame callbacks.
//
// A compositor does not say that a window is hidden. It only stops asking for frames, and a swap
// that waits for the next request then blocks for as long as the window is hidden. So the window
// swaps without waiting, and paints again only once the compositor has asked.
#ifndef PLATFORM_WAYLAND_FRAMES_H
#define PLATFORM_WAYLAND_FRAMES_H

#include <stdbool.h>

// A zeroed one is for a window that is not on Wayland, and never waits. It must stay at one
// address.
typedef struct wayland_frames {
    struct wl_proxy *surface, *request;
    void (*wake)(void);

    // Of libwayland-client, whose headers the build does not need.
    struct wl_proxy *(*marshal_constructor)(struct wl_proxy *, unsigned, const void *, ...);
    int (*add_listener)(struct wl_proxy *, const void *, void *);
    void (*destroy)(struct wl_proxy *);
    const void *callback_interface;
} wayland_frames;

// `surface` is a wl_surface, or NULL. `wake` is called when the compositor asks for a frame, from
// whatever dispatches the display's default queue. False if the window is not on Wayland.
bool wayland_frames_open(wayland_frames *frames, void *surface, void (*wake)(void));

// Call this just before each swap, which sends the request.
void wayland_frames_request(wayland_frames *frames);

// Stops waiting. Call it too before the surface is destroyed.
void wayland_frames_cancel(wayland_frames *frames);

static inline bool wayland_frames_are_waiting(const wayland_frames *frames)
{
    return frames->request;
}

#endif
