#include "support/program.h"

#include "support/check.h"
#include "support/files.h"

#include <fcntl.h>
#include <glib.h>
#include <stb_image.h>
#include <sys/wait.h>
#include <unistd.h>

// Holds what was handed out, so that the leak checker finds it reachable.
static GSList *kept;

static void *keep(void *memory)
{
    kept = g_slist_prepend(kept, memory);
    return memory;
}

const char *program_path(void)
{
    return PROGRAM_PATH;
}

static void take_input(void *path)
{
    dup2(open(path, O_RDONLY | O_CLOEXEC), STDIN_FILENO);
}

outcome run_program(const char *input, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, PROGRAM_PATH);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment =
        g_environ_unsetenv(g_environ_unsetenv(g_get_environ(), "DISPLAY"), "WAYLAND_DISPLAY");
    const char *input_path = scratch_text("stdin", input ? input : "");

    char *out = NULL, *err = NULL;
    int status = 0;
    GError *cause = NULL;
    require(g_spawn_sync(scratch_path("."), command, environment, G_SPAWN_DEFAULT, take_input,
                         (void *)input_path, &out, &err, &status, &cause),
            "%s", cause->message);
    outcome run = {WEXITSTATUS(status), keep(out), keep(err)};
    require(WIFEXITED(status), "died of signal %d: %s", WTERMSIG(status), err);
    require(!strstr(err, "Sanitizer") && !strstr(err, "runtime error:"), "%s", err);
    return run;
}

void run_tool_with(const char *const *command)
{
    g_autofree char *err = NULL;
    int status = 0;
    GError *cause = NULL;
    require(g_spawn_sync(scratch_path("."), (char **)command, NULL,
                         G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &err,
                         &status, &cause),
            "%s", cause->message);
    require(status == 0, "%s failed: %s", command[0], err);
}

outcome succeeded(outcome run)
{
    require(run.status == 0, "exit status %d: %s", run.status, run.err);
    return run;
}

json_t *json_of(outcome run)
{
    json_error_t cause;
    json_t *result = json_loads(succeeded(run).out, JSON_REJECT_DUPLICATES, &cause);
    require(result, "%s: %s", cause.text, run.out);
    return keep(result);
}

double number_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    require(json_is_number(value), "no number is named \"%s\"", key);
    return json_number_value(value);
}

png_picture load_png(const char *path)
{
    png_picture loaded = {0};
    loaded.pixels = keep(stbi_load(path, &loaded.width, &loaded.height, NULL, 3));
    require(loaded.pixels, "%s: %s", path, stbi_failure_reason());
    return loaded;
}

size_t wrong_pixels(png_picture a, png_picture b)
{
    require(a.width == b.width && a.height == b.height, "one picture is %dx%d, the other %dx%d",
            a.width, a.height, b.width, b.height);
    size_t wrong = 0;
    for (size_t i = 0; i < 3 * (size_t)a.width * (size_t)a.height; i += 3) {
        wrong += abs(a.pixels[i] - b.pixels[i]) > 3 || abs(a.pixels[i + 1] - b.pixels[i + 1]) > 3 ||
                 abs(a.pixels[i + 2] - b.pixels[i + 2]) > 3;
    }
    return wrong;
}

size_t pixels_of(png_picture picture, uint32_t color)
{
    size_t count = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        const uint8_t *at = picture.pixels + 3 * i;
        count += (uint32_t)(at[0] << 16 | at[1] << 8 | at[2]) == color;
    }
    return count;
}
