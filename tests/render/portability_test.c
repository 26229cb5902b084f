// Mesa forgives what other drivers do not. Here it is made to offer only what OpenGL 3.3 core
// promises and to report all that it notices, and Khronos's own compiler judges every shader.
#define EGL_NO_X11
#include <EGL/egl.h>

#include "document/document.h"
#include "render/pictures.h"
#include "render/surface_shader.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"
#include "support/scenes.h"

#include <glib.h>
#include <stdio.h>

// Of KHR_debug, which is no part of 3.3.
enum {
    DEBUG_OUTPUT = 0x92E0,
    DEBUG_OUTPUT_SYNCHRONOUS = 0x8242,
    DEBUG_TYPE_ERROR = 0x824C,
    DEBUG_TYPE_PORTABILITY = 0x824F, // deprecated and undefined behaviour come between these two
    DEBUG_SOURCE_SHADER_COMPILER = 0x8248,
};

enum {
    LEAST_SIDE = 1024, // of a texture or a renderbuffer
    LEAST_LAYERS = 256,
};

static struct {
    PFNGLGETINTEGERVPROC get_integers;
    PFNGLTEXIMAGE2DPROC image_2d;
    PFNGLTEXIMAGE3DPROC image_3d;
    PFNGLLINKPROGRAMPROC link;
    PFNGLSHADERSOURCEPROC shader_source;
} driver;

static int most_layers = LEAST_LAYERS;
static int subpixel_bits;        // that the driver claims, or 0 for its own
static const char *rewriting[2]; // a piece of the shaders and what takes its place, or NULL
static GString *complaints;
static GHashTable *programs; // each pair of sources that was linked: the fragment's to the vertex's

static void get_least(GLenum name, GLint *value)
{
    driver.get_integers(name, value);
    if (name == GL_MAX_TEXTURE_SIZE || name == GL_MAX_RENDERBUFFER_SIZE) {
        *value = LEAST_SIDE;
    } else if (name == GL_MAX_ARRAY_TEXTURE_LAYERS) {
        *value = most_layers;
    } else if (name == GL_SUBPIXEL_BITS && subpixel_bits > 0) {
        *value = subpixel_bits;
    }
}

static void rewritten_source(GLuint shader, GLsizei count, const GLchar *const *parts,
                             const GLint *lengths)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (GLsizei i = 0; i < count; i++) {
        g_string_append_len(text, parts[i], lengths ? lengths[i] : -1);
    }
    if (rewriting[0]) {
        g_string_replace(text, rewriting[0], rewriting[1], 0);
    }
    driver.shader_source(shader, 1, (const GLchar *[]){text->str}, NULL);
}

static void check_size(int width, int height, int layers)
{
    if (width > LEAST_SIDE || height > LEAST_SIDE || layers > most_layers) {
        g_string_append_printf(complaints, "a texture of %d x %d x %d\n", width, height, layers);
    }
}

static void checked_2d(GLenum kind, GLint mipmap, GLint stored, GLsizei width, GLsizei height,
                       GLint border, GLenum format, GLenum type, const void *pixels)
{
    check_size(width, height, 1);
    driver.image_2d(kind, mipmap, stored, width, height, border, format, type, pixels);
}

static void checked_3d(GLenum kind, GLint mipmap, GLint stored, GLsizei width, GLsizei height,
                       GLsizei layers, GLint border, GLenum format, GLenum type, const void *pixels)
{
    check_size(width, height, layers);
    driver.image_3d(kind, mipmap, stored, width, height, layers, border, format, type, pixels);
}

static void recorded_link(GLuint program)
{
    GLuint shaders[2];
    char *sources[2] = {0};
    glGetAttachedShaders(program, 2, NULL, shaders);
    for (int i = 0; i < 2; i++) {
        GLint length, kind;
        glGetShaderiv(shaders[i], GL_SHADER_SOURCE_LENGTH, &length);
        glGetShaderiv(shaders[i], GL_SHADER_TYPE, &kind);
        glGetShaderSource(shaders[i], length, NULL,
                          sources[kind == GL_VERTEX_SHADER] = g_malloc((size_t)length));
    }
    g_hash_table_insert(programs, sources[0], sources[1]);
    driver.link(program);
}

static void hear(GLenum source, GLenum type, G_GNUC_UNUSED GLuint id, G_GNUC_UNUSED GLenum severity,
                 G_GNUC_UNUSED GLsizei length, const char *message,
                 G_GNUC_UNUSED const void *context)
{
    if ((type >= DEBUG_TYPE_ERROR && type <= DEBUG_TYPE_PORTABILITY) ||
        (source == DEBUG_SOURCE_SHADER_COMPILER && strstr(message, "warning"))) {
        g_string_append_printf(complaints, "%s\n", message);
    }
}

static int open_strict_gl(void **state)
{
    g_setenv("MESA_GL_VERSION_OVERRIDE", "3.3FC", true);
    g_setenv("MESA_GLSL_VERSION_OVERRIDE", "330", true);
    open_gl(state);
    g_unsetenv("MESA_GL_VERSION_OVERRIDE");
    complaints = g_string_new(NULL);
    programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    ((void (*)(GLDEBUGPROC, const void *))eglGetProcAddress("glDebugMessageCallback"))(hear, NULL);
    glEnable(DEBUG_OUTPUT);
    glEnable(DEBUG_OUTPUT_SYNCHRONOUS);
    driver.get_integers = glGetIntegerv;
    driver.image_2d = glTexImage2D;
    driver.image_3d = glTexImage3D;
    driver.link = glLinkProgram;
    driver.shader_source = glShaderSource;
    glShaderSource = rewritten_source;
    glGetIntegerv = get_least;
    glTexImage2D = checked_2d;
    glTexImage3D = checked_3d;
    glLinkProgram = recorded_link;
    return 0;
}

static int reset(G_GNUC_UNUSED void **state)
{
    g_string_truncate(complaints, 0);
    most_layers = LEAST_LAYERS;
    subpixel_bits = 0;
    rewriting[0] = NULL;
    return 0;
}

TEST(a_wrong_call_is_heard_and_blamed_once)
{
    glLineWidth(2); // which a forward-compatible context refuses
    assert_contains(complaints->str, "glLineWidth");
    assert_false(gl_check("testing", NULL));
    assert_true(gl_check("testing", NULL));
}

static void draw_every_way(const char *path)
{
    document opened;
    clv_tree_options options = {0};
    require_ok(document_open(&opened, path, NULL, &error) &&
               document_need_surfaces(&opened, &options, &error));
    stage set = stage_open(g_steal_pointer(&opened.level.scene));
    frame_settings frame = plain_frame(camera_resolve(set.scene, &(camera_request){0}, 1), 24, 24);
    frame.time = 1;
    frame.xray_opacity = 0.5;
    for (int way = 0; way < 2 * MODE_COUNT; way++) {
        frame.xray = frame.wireframe = way >= MODE_COUNT;
        frame.samples = frame.xray ? 1 : 4;
        free(stage_draw(&set, frame, (draw_mode)(way % MODE_COUNT)));
    }
    stage_close(&set);
    document_close(&opened);
    assert_string_equal(complaints->str, "");
}

TEST(our_levels_draw_within_the_least_limits_without_complaint)
{
    draw_every_way(source_path("data/showcase.level.json"));
    draw_every_way(source_path("data/valley.level.json"));
    draw_every_way(source_path("data/plan.level.json"));
}

TEST(a_game_level_does_too)
{
    draw_every_way(openarena_maps_path());
}

// Squares side by side in the plane z = 0, each with an image that is red on the left and blue on
// the right.
static clv_scene *two_tone_squares(int count, int width, int height)
{
    clv_scene *scene = new_scene();
    for (int i = 0; i < count; i++) {
        size_t size = (size_t)width * (size_t)height;
        image picture = {.name = "", .width = width, .height = height};
        picture.pixels = ALLOCATE(uint8_t, 4 * size);
        require(picture.pixels, "out of memory");
        for (size_t k = 0; k < size; k++) {
            picture.pixels[4 * k + ((int)(k % (size_t)width) < width / 2 ? 0 : 2)] = 255;
            picture.pixels[4 * k + 3] = 255;
        }
        clv_material material = clv_plain_material();
        material.texture = (uint32_t)i;
        material.unlit = true;
        polygon face = {.corner_count = 4, .material = (uint32_t)scene->source->materials.count};
        vertex corners[4];
        for (int k = 0; k < 4; k++) {
            int u = k == 1 || k == 2, v = k >= 2;
            corners[k] = vertex_at((clv_vec3){i + u, v, 0});
            memcpy(corners[k].uv, (float[]){(float)u, (float)v}, sizeof corners[k].uv);
        }
        require_ok(source_add_image(scene->own_source, picture, &error) &&
                   source_add_material(scene->own_source, material, &error) &&
                   mesh_add_face(&scene->own_source->mesh, face, corners, &error));
    }
    return finished(scene);
}

static void check_two_tone_squares(int count, int width, int height)
{
    stage set = stage_open(two_tone_squares(count, width, height));
    clv_camera camera = {{count / 2.0, 0.5, 0.5}, {count / 2.0, 0.5, 0}, {0, 1, 0}, .fov = 90};
    uint8_t *pixels = stage_draw(&set, plain_frame(camera, 32 * count, 32), MODE_HYBRID);
    for (int i = 0; i < count; i++) {
        const uint8_t *row = pixels + 3 * (16 * 32 * count + 32 * i);
        assert_false(pixel_is_wrong(row + 3 * 8, (uint8_t[]){255, 0, 0}));
        assert_false(pixel_is_wrong(row + 3 * 24, (uint8_t[]){0, 0, 255}));
    }
    free(pixels);
    stage_close(&set);
    assert_string_equal(complaints->str, "");
}

TEST(an_image_past_the_drivers_limit_is_drawn_smaller)
{
    check_two_tone_squares(1, 5000, 300);
}

TEST(images_that_fill_all_the_pages_are_drawn_smaller)
{
    most_layers = 2;
    check_two_tone_squares(6, 600, 600);
}

TEST(a_picture_past_the_drivers_limit_is_refused_with_a_remedy)
{
    stage set = stage_open(two_tone_squares(1, 2, 2));
    frame_settings frame =
        plain_frame(camera_resolve(set.scene, &(camera_request){0}, 1), LEAST_SIDE + 1, 8);
    clv_error error;
    assert_false(renderer_draw(set.drawer, &frame, &set.stats, &error));
    assert_contains(error.message, "at most 1024 pixels");
    assert_contains(error.message, "--size");
    stage_close(&set);
}

TEST(more_materials_than_the_table_holds_are_refused)
{
    clv_scene *scene = new_scene();
    for (int i = 0; i < LEAST_SIDE * SURFACE_ROWS_PER_LINE; i++) {
        add_color(scene, 1, 1, 1, 1);
    }
    clv_error error;
    assert_null(renderer_create(finished(scene), NULL, &error));
    assert_int_equal(error.code, CLV_ERROR_LIMIT);
    assert_string_equal(complaints->str, "");
    clv_scene_destroy(scene);
}

TEST(peeling_holds_where_a_fragment_is_told_another_depth_than_is_stored)
{
    rewriting[0] = "gl_FragCoord.z";
    rewriting[1] = "(gl_FragCoord.z - 1e-6)";
    stage set = stage_open(crossing_quads(1, 20, 0));
    uint64_t seed = 1;
    frame_settings frame = plain_frame(random_camera(set.scene, &seed, false), 160, 120);
    uint8_t *peeled = stage_draw(&set, frame, MODE_PEEL),
            *ordered = stage_draw(&set, frame, MODE_HYBRID);
    assert_true(share_wrong(peeled, ordered, &frame, NULL) <= 0.001);
    free(peeled);
    free(ordered);
    stage_close(&set);
}

// The share of pixels at which a floor shows through a rug, when corners snap to a 16th of a pixel.
static double share_showing_through(int claimed_bits)
{
    subpixel_bits = claimed_bits;
    rewriting[0] = "shade_normal = normal;";
    rewriting[1] = "shade_normal = normal; gl_Position.xy = gl_Position.w / 512.0 * "
                   "round(gl_Position.xy / gl_Position.w * 512.0);";
    clv_scene *scene = new_scene();
    for (int i = 0; i < 2; i++) {
        double half = i == 0 ? 1 : 0.8;
        add_face(
            scene, add_color(scene, 1 - i, i, 0, 1), 4,
            (clv_vec3[]){{-half, -half, 0}, {half, -half, 0}, {half, half, 0}, {-half, half, 0}});
    }
    stage set = stage_open(finished(scene));
    double sum = 0;
    for (int i = 0; i < 10; i++) {
        frame_settings frame = plain_frame(
            (clv_camera){.eye = {3 * cos(i), 3 * sin(i), 2}, .up.z = 1, .fov = 30}, 64, 64);
        uint8_t *lifted = stage_draw(&set, frame, MODE_HYBRID),
                *painted = stage_draw(&set, frame, MODE_BSP);
        sum += share_wrong(lifted, painted, &frame, NULL);
        free(lifted);
        free(painted);
    }
    stage_close(&set);
    return sum / 10;
}

TEST(coplanar_faces_keep_their_order_on_a_coarse_subpixel_grid)
{
    assert_true(share_showing_through(4) == 0);
    assert_true(share_showing_through(8) > 0.01);
}

static void link_surface_program(unsigned features, surface_pass pass)
{
    surface_table table = {.features = features};
    frame_settings frame = plain_frame((clv_camera){.eye.x = 1, .up.z = 1, .fov = 60}, 8, 8);
    surface_shader shader = {.source = &(clv_source){0},
                             .table = &table,
                             .frame.scale = 1,
                             .settings = &frame,
                             .depths = {1, 2}};
    require_ok(surface_shader_use(&shader, pass, (float[2]){0}, &error));
    surface_shader_free(&shader);
}

// Each takes a slot of four components, of which 3.3 promises 15 between the stages.
static int varying_slots(const char *vertex_path)
{
    g_autofree char *plain = NULL;
    g_spawn_sync(NULL, (char *[]){"glslangValidator", "-E", (char *)vertex_path, NULL}, NULL,
                 G_SPAWN_SEARCH_PATH, NULL, NULL, &plain, NULL, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
    int slots = 0;
    for (char **line = lines; *line; line++) {
        bool is_varying = g_regex_match_simple("^\\s*(flat )?out ", *line, 0, 0);
        for (const char *at = *line; is_varying && *at; at++) {
            slots += *at == ',' || *at == ';';
        }
    }
    return slots;
}

// This comes last, so as to judge the programs of the tests before it too.
TEST(glslang_accepts_every_program)
{
    g_autofree char *validator = g_find_program_in_path("glslangValidator");
    if (!validator) {
        skip_for_want_of("glslangValidator", "scripts/test installs it");
    }
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        link_surface_program((1U << FEATURE_COUNT) - 1, (surface_pass)pass);
    }
    GHashTableIter each;
    char *fragment_source, *vertex_source;
    int most_slots = 0;
    g_hash_table_iter_init(&each, programs);
    while (g_hash_table_iter_next(&each, (void **)&fragment_source, (void **)&vertex_source)) {
        const char *command[] = {validator, "-l", scratch_text("program.vert", vertex_source),
                                 scratch_text("program.frag", fragment_source), NULL};
        g_autofree char *verdict = NULL;
        int status = 1;
        g_spawn_sync(NULL, (char **)command, NULL, 0, NULL, NULL, &verdict, NULL, &status, NULL);
        require(status == 0 && !strstr(verdict, "WARNING"), "%s", verdict);
        most_slots = (int)greater(most_slots, varying_slots(command[2]));
    }
    printf("# %u programs, with up to %d varyings\n", g_hash_table_size(programs), most_slots);
    assert_in_range(most_slots, 4, 15);
}

static void assert_no_picture(const char *variable, const char *value, const char *remedy)
{
    g_setenv(variable, value, true);
    outcome run = run_cleave("render", source_path("data/plan.level.json"), "-o", "none.png");
    g_unsetenv(variable);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, remedy);
    assert_false(g_file_test(scratch_path("none.png"), G_FILE_TEST_EXISTS));
}

TEST(without_an_egl_driver_the_packages_are_named)
{
    assert_no_picture("__EGL_VENDOR_LIBRARY_FILENAMES", scratch_path("absent.json"),
                      "no EGL driver was found; Mesa's software renderer is in the packages");
}

TEST(too_old_an_opengl_is_named_as_the_cause)
{
    if (!strstr((const char *)glGetString(GL_VERSION), "Mesa")) {
        puts("# skipped: only Mesa can pretend to be older");
        skip();
    }
    assert_no_picture("MESA_GL_VERSION_OVERRIDE", "3.2", "older than 3.3");
}

#define strict_test(name) cmocka_unit_test_teardown(name, reset)

int main(void)
{
    const struct CMUnitTest tests[] = {
        strict_test(a_wrong_call_is_heard_and_blamed_once),
        strict_test(our_levels_draw_within_the_least_limits_without_complaint),
        strict_test(a_game_level_does_too),
        strict_test(an_image_past_the_drivers_limit_is_drawn_smaller),
        strict_test(images_that_fill_all_the_pages_are_drawn_smaller),
        strict_test(a_picture_past_the_drivers_limit_is_refused_with_a_remedy),
        strict_test(more_materials_than_the_table_holds_are_refused),
        strict_test(peeling_holds_where_a_fragment_is_told_another_depth_than_is_stored),
        strict_test(coplanar_faces_keep_their_order_on_a_coarse_subpixel_grid),
        strict_test(without_an_egl_driver_the_packages_are_named),
        strict_test(too_old_an_opengl_is_named_as_the_cause),
        strict_test(glslang_accepts_every_program),
    };
    return cmocka_run_group_tests(tests, open_strict_gl, close_gl);
}
