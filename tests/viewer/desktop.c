#include "viewer/desktop.h"

#include "support/display.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static Display *display;
static GPtrArray *kept; // what was handed out
static bool has_other_layout;

static struct {
    GPid process;
    Window id;
    const char *file, *options;
} shown;

static void *keep(void *memory)
{
    kept = kept ? kept : g_ptr_array_new();
    g_ptr_array_add(kept, memory);
    return memory;
}

static GPid start(char **command, int out, int err)
{
    GPid process = 0;
    GError *cause = NULL;
    require(g_spawn_async_with_fds(scratch_path("."), command, NULL,
                                   G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, die_with_parent,
                                   NULL, &process, -1, out, err, &cause),
            "%s", cause->message);
    return process;
}

static void run_line(const char *line)
{
    g_auto(GStrv) command = g_strsplit(line, " ", -1);
    int status = 0;
    waitpid(start(command, STDERR_FILENO, STDERR_FILENO), &status, 0);
    require(status == 0, "`%s` failed", line);
}

// A window may go between being listed and being asked about.
static int ignore_error(G_GNUC_UNUSED Display *source, G_GNUC_UNUSED XErrorEvent *event)
{
    return 0;
}

void need_desktop(void)
{
    if (display) {
        return;
    }
    const char *tools[] = {"Xvfb", "xdotool", "setxkbmap"};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        if (!keep(g_find_program_in_path(tools[i]))) {
            skip_for_want_of(tools[i], "scripts/test installs it");
        }
    }
    require(start_private_display(), "Xvfb did not start");
    // Mesa then offers no more than it must, and prints each call that it refuses.
    g_setenv("MESA_GL_VERSION_OVERRIDE", "3.3", true);
    g_setenv("MESA_DEBUG", "1", true);
    display = XOpenDisplay(NULL);
    require(display, "Xvfb does not answer");
    XSetErrorHandler(ignore_error);
}

void set_layout(const char *layout)
{
    need_desktop();
    // The first key from xdotool brings its own keyboard's layout with it.
    xdotool("key Shift_L");
    run_line(keep(g_strconcat("setxkbmap ", layout, NULL)));
    has_other_layout = strcmp(layout, "us") != 0;
}

void set_dots_per_inch(int dots)
{
    need_desktop();
    g_autofree char *text = g_strdup_printf("Xft.dpi: %d\n", dots);
    XChangeProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, 8,
                    PropModeReplace, (unsigned char *)text, (int)strlen(text));
    XSync(display, False);
}

void xdotool(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    run_line(keep(g_strconcat("xdotool ", words, NULL)));
}

static char *contents_of(const char *name)
{
    char *text = NULL;
    assert_true(g_file_get_contents(scratch_path(name), &text, NULL, NULL));
    return keep(text);
}

const char *window_messages(void)
{
    return contents_of("stderr");
}

const char *printed_options(void)
{
    size_t before = strlen(contents_of("stdout"));
    xdotool("key F2");
    wait_until(strchr(contents_of("stdout") + before, '\n'));
    return g_strchomp(contents_of("stdout") + before);
}

clv_vec3 printed_point(const char *option)
{
    clv_vec3 point;
    char *at = strstr(printed_options(), option) + strlen(option);
    point.x = strtod(at, &at);
    point.y = strtod(at + 1, &at);
    point.z = strtod(at + 1, &at);
    return point;
}

bool title_has(const char *part)
{
    XTextProperty title = {0};
    XGetTextProperty(display, shown.id, &title, XInternAtom(display, "_NET_WM_NAME", False));
    bool found = title.value && strstr((const char *)title.value, part);
    XFree(title.value);
    return found;
}

static bool find_window(void)
{
    require(waitpid(shown.process, NULL, WNOHANG) == 0, "cleave ended: %s", window_messages());
    Window root, parent, *children = NULL;
    unsigned count = 0;
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    bool found = false;
    for (unsigned i = 0; i < count && !found; i++) {
        shown.id = children[i];
        // It has its title before it is on the screen, and can take the focus only then.
        XWindowAttributes window;
        found = title_has(" - Cleave") && XGetWindowAttributes(display, shown.id, &window) &&
                window.map_state == IsViewable;
    }
    XFree(children);
    return found;
}

static char **command_of(const char *const *first_words, const char *options)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *trimmed = g_strstrip(g_strdup(options));
    g_auto(GStrv) words = g_strsplit(trimmed, " ", -1);
    g_strv_builder_addv(builder, (const char **)first_words);
    g_strv_builder_addv(builder, (const char **)words);
    return g_strv_builder_end(builder);
}

void start_window(const char *file, const char *options)
{
    need_desktop();
    g_auto(GStrv) command = command_of((const char *[]){program_path(), file, NULL}, options);
    int log = open(scratch_text("stderr", ""), O_WRONLY | O_CLOEXEC);
    int out = open(scratch_text("stdout", ""), O_WRONLY | O_CLOEXEC);
    shown.process = start(command, out, log);
    close(out);
    shown.file = file;
    shown.options = options;
    close(log);
    wait_until(find_window());
    xdotool("windowfocus --sync %lu mousemove 100 100", shown.id);
}

void open_window(const char *file, const char *options)
{
    start_window(file, options);
    wait_until(!title_has("loading"));
}

static void wait_for_no_window(void)
{
    shown.process = 0;
    wait_until(!title_has(""));
}

const char *close_window(void)
{
    int status = 0;
    xdotool("key Escape");
    wait_until(waitpid(shown.process, &status, WNOHANG) == shown.process);
    wait_for_no_window();
    require(status == 0 && !strstr(window_messages(), "Mesa: User error"), "wait status %d: %s",
            status, window_messages());
    return window_messages();
}

int end_window(G_GNUC_UNUSED void **state)
{
    if (shown.process) {
        kill(shown.process, SIGKILL);
        waitpid(shown.process, NULL, 0);
        wait_for_no_window();
    }
    if (has_other_layout) {
        set_layout("us");
    }
    if (display) {
        set_dots_per_inch(96);
    }
    return 0;
}

void resize_window(int width, int height)
{
    XResizeWindow(display, shown.id, (unsigned)width, (unsigned)height);
    XSync(display, False);
}

void set_minimised(bool minimised)
{
    Atom name = XInternAtom(display, "WM_STATE", False);
    long state[] = {minimised ? IconicState : NormalState, None};
    XChangeProperty(display, shown.id, name, name, 32, PropModeReplace, (unsigned char *)state, 2);
    if (minimised) {
        XUnmapWindow(display, shown.id);
    } else {
        XMapWindow(display, shown.id);
        XSetInputFocus(display, shown.id, RevertToParent, CurrentTime);
    }
    XSync(display, False);
}

static Atom atom(const char *name)
{
    return XInternAtom(display, name, False);
}

static void send_drag_message(const char *kind, Window source, long flags, long format)
{
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = shown.id,
                                .message_type = atom(kind),
                                .format = 32,
                                .data.l = {(long)source, flags, format}}};
    XSendEvent(display, shown.id, False, NoEventMask, &event);
}

// By version 5 of the XDND protocol.
void drop_file(const char *path)
{
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    send_drag_message("XdndEnter", source, 5L << 24, (long)atom("text/uri-list"));
    send_drag_message("XdndDrop", source, 0, CurrentTime);
    XEvent event;
    wait_until(XCheckTypedEvent(display, SelectionRequest, &event));
    XSelectionRequestEvent asked = event.xselectionrequest;
    char *list = keep(g_strconcat(keep(g_filename_to_uri(path, NULL, NULL)), "\r\n", NULL));
    XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                    (unsigned char *)list, (int)strlen(list));
    event.xselection = (XSelectionEvent){.type = SelectionNotify,
                                         .requestor = asked.requestor,
                                         .selection = asked.selection,
                                         .target = asked.target,
                                         .property = asked.property};
    XSendEvent(display, asked.requestor, False, NoEventMask, &event);
    wait_until(XCheckTypedEvent(display, ClientMessage, &event)); // XdndFinished
    XDestroyWindow(display, source);
}

bool is_asleep(void)
{
    clockid_t processor_time;
    struct timespec before, after;
    require(clock_getcpuclockid(shown.process, &processor_time) == 0, "%s", window_messages());
    clock_gettime(processor_time, &before);
    g_usleep(G_USEC_PER_SEC / 2);
    clock_gettime(processor_time, &after);
    return before.tv_sec == after.tv_sec && before.tv_nsec == after.tv_nsec;
}

png_picture window_contents(void)
{
    XWindowAttributes window;
    require(XGetWindowAttributes(display, shown.id, &window), "no window: %s", window_messages());
    XImage *image = XGetImage(display, shown.id, 0, 0, (unsigned)window.width,
                              (unsigned)window.height, AllPlanes, ZPixmap);
    require(image, "the window is not on the screen");
    uint8_t *pixels = keep(g_malloc_n((size_t)window.width * (size_t)window.height, 3));
    for (int i = 0; i < window.width * window.height; i++) {
        unsigned long color = XGetPixel(image, i % window.width, i / window.width);
        memcpy(pixels + 3 * i, (uint8_t[]){color >> 16, color >> 8, color}, 3);
    }
    XDestroyImage(image);
    return (png_picture){window.width, window.height, pixels};
}

png_picture screenshot(void)
{
    // The files stay, so each also shows that the one before it was not written over.
    static unsigned taken;
    const char *path = scratch_path(keep(g_strdup_printf("cleave-%03u.png", ++taken)));
    xdotool("key F12");
    wait_until(g_file_test(path, G_FILE_TEST_EXISTS));
    return load_png(path);
}

png_picture screenshot_after(const char *keys)
{
    xdotool("key %s", keys);
    return screenshot();
}

png_picture rendered(const char *options)
{
    g_autofree char *all = g_strjoin(" ", shown.options, options, NULL);
    g_auto(GStrv) command =
        command_of((const char *[]){"render", shown.file, "-o", "rendered.png", NULL}, all);
    succeeded(run_program(NULL, (const char *const *)command));
    return load_png(scratch_path("rendered.png"));
}

void await_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    wait_until(strstr(window_messages(), text));
}
