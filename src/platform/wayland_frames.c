#include "platform/wayland_frames.h"

#include "platform/lazy_library.h"

#include <glib.h>

#define CLIENT_LIBRARY "libwayland-client.so.0"

enum {
    WL_SURFACE_FRAME = 3 // the request's number in the core protocol
};

bool wayland_frames_open(wayland_frames *frames, void *surface, void (*wake)(void))
{
    *frames = (wayland_frames){.wake = wake};
    if (surface &&
        loaded_library_find(CLIENT_LIBRARY, "wl_proxy_marshal_constructor",
                            &frames->marshal_constructor) &&
        loaded_library_find(CLIENT_LIBRARY, "wl_proxy_add_listener", &frames->add_listener) &&
        loaded_library_find(CLIENT_LIBRARY, "wl_proxy_destroy", &frames->destroy) &&
        loaded_library_find(CLIENT_LIBRARY, "wl_callback_interface", &frames->callback_interface)) {
        frames->surface = surface;
    }
    return frames->surface;
}

static void on_done(void *data, G_GNUC_UNUSED struct wl_proxy *request,
                    G_GNUC_UNUSED uint32_t milliseconds)
{
    wayland_frames *frames = data;
    wayland_frames_cancel(frames);
    frames->wake();
}

void wayland_frames_request(wayland_frames *frames)
{
    static void (*const listener[])(void *, struct wl_proxy *, uint32_t) = {on_done};
    wayland_frames_cancel(frames);
    if (frames->surface) {
        frames->request = frames->marshal_constructor(frames->surface, WL_SURFACE_FRAME,
                                                      frames->callback_interface, NULL);
    }
    if (frames->request) {
        frames->add_listener(frames->request, listener, frames);
    }
}

void wayland_frames_cancel(wayland_frames *frames)
{
    if (frames->request) {
        frames->destroy(frames->request);
        frames->request = NULL;
    }
}
