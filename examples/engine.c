// A whole little engine. It opens any level, draws it in exact order with its own shader, and walks
// in it: W and S go, A and D turn, and Space jumps. Given a second name, it saves a picture there.
//     cc engine.c -o engine $(pkg-config --cflags --libs cleave-io glfw3 gl) -lm
//     ./engine LEVEL [PICTURE.ppm]
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <cleave/cleave.h>
#include <cleave/io.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define WIDTH 1280
#define HEIGHT 720
#define MOVING_VERTICES 2000000
#define OFFSET(bytes) ((void *)(size_t)(bytes)) // NOLINT(performance-no-int-to-ptr): OpenGL's way
#define GLSL(...) "#version 330\n" #__VA_ARGS__

// clang-format off
static const char *const shaders[] = {GLSL(
    layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;
    layout(location = 2) in vec2 uv;       layout(location = 3) in vec4 color;
    uniform vec4 eye, target, up, lens; out vec2 at; out vec4 tint; out vec3 facing;
    void main() {
        vec3 z = normalize(eye - target).xyz, x = normalize(cross(up.xyz, z));
        mat3 view = transpose(mat3(x, cross(z, x), z));
        vec3 p = view * (position - eye.xyz);
        float depth = (p.z * (lens.z + lens.w) + 2 * lens.z * lens.w) / (lens.z - lens.w);
        gl_Position = vec4(p.xy * lens.xy, depth, -p.z); at = uv; tint = color; facing = view * normal;
    }), GLSL(
    in vec2 at; in vec4 tint; in vec3 facing; out vec4 result;
    uniform sampler2D images[4]; uniform vec4 color, test, mapping, adding;
    vec4 read(sampler2D image, vec2 uv) { // up to four taps along a pixel's footprint
        vec2 size = textureSize(image, 0), u = dFdx(uv), v = dFdy(uv);
        float a = length(u * size), b = length(v * size), reach = max(max(a, b), 1);
        float width = max(max(min(a, b), reach / 4), 1), taps = ceil(reach / width - 0.01);
        vec2 step = (a > b ? u : v) * (1 - width / reach) / max(taps - 1, 1); vec4 sum = vec4(0);
        for (float i = (1 - taps) / 2; i < taps / 2; i++) sum += textureLod(image, uv + i * step, log2(width));
        return sum / taps;
    }
    void main() {
        vec3 n = normalize(gl_FrontFacing ? facing : -facing);
        vec2 ball = vec2(1 + n.x, 1 - n.y) / 2, uv = mix(at, ball, mapping.z) + mapping.xy;
        vec4 base = mix(tint, vec4(1), mapping.w) * color, own = base * read(images[0], uv);
        vec4 under = base * read(images[1], uv), glow = read(images[2], uv), shine = read(images[3], ball);
        bool passes = (own.a < test.x) == (test.y == 1);
        if (test.z == 1) own = passes ? vec4(own.rgb, base.a) : under; else if (!passes) discard;
        vec3 lit = min(own.rgb + adding.x * glow.rgb * glow.a, 1);
        float blend = adding.z, alpha = blend == 0 ? 1 : own.a;
        result = vec4(lit * (blend == 2 ? 1 : alpha) + adding.y * shine.rgb, blend == 3 ? 0 : alpha);
    })};
// clang-format on

static clv_error error = {CLV_ERROR_GRAPHICS, "a display with OpenGL 3.3 is needed"};
static GLuint program, *textures; // one for each image, after a white one

static void must(bool done)
{
    if (!done) {
        fprintf(stderr, "engine: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static void set(const char *name, double x, double y, double z, double w)
{
    glUniform4f(glGetUniformLocation(program, name), (float)x, (float)y, (float)z, (float)w);
}

static void start_drawing(void)
{
    GLuint picture, layers[2];
    glGenFramebuffers(1, &picture);
    glBindFramebuffer(GL_FRAMEBUFFER, picture);
    glGenRenderbuffers(2, layers);
    program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, layers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, i ? GL_DEPTH_COMPONENT24 : GL_RGBA8,
                                         WIDTH, HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, layers[i]);
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &shaders[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1iv(glGetUniformLocation(program, "images"), 4, (GLint[]){0, 1, 2, 3});
    glClearColor(0.11F, 0.125F, 0.157F, 1);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_BLEND);
}

static void upload(const clv_assets *assets)
{
    textures = calloc(assets->image_count + 1, sizeof *textures);
    must(textures);
    glGenTextures((GLsizei)assets->image_count + 1, textures);
    for (size_t i = 0; i <= assets->image_count; i++) {
        clv_image white = {"", 1, 1, (uint8_t[]){255, 255, 255, 255}};
        clv_image own = i > 0 ? assets->images[i - 1] : white;
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, own.width, own.height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, own.pixels);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    GLuint names[3];
    glGenVertexArrays(1, names);
    glBindVertexArray(names[0]);
    glGenBuffers(2, names + 1);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, names[1]);
    glBindBuffer(GL_ARRAY_BUFFER, names[2]);
    GLsizeiptr count = (GLsizeiptr)assets->vertex_count;
    GLsizei size = sizeof(clv_vertex);
    glBufferData(GL_ARRAY_BUFFER, (count + MOVING_VERTICES) * size, NULL, GL_DYNAMIC_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, count * size, assets->vertices);
    glVertexAttribPointer(0, 3, GL_FLOAT, false, size, OFFSET(offsetof(clv_vertex, position)));
    glVertexAttribPointer(1, 3, GL_SHORT, true, size, OFFSET(offsetof(clv_vertex, normal)));
    glVertexAttribPointer(2, 2, GL_FLOAT, false, size, OFFSET(offsetof(clv_vertex, uv)));
    glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, true, size, OFFSET(offsetof(clv_vertex, color)));
    for (GLuint i = 0; i < 4; i++) {
        glEnableVertexAttribArray(i);
    }
}

static void draw(const clv_drawer *drawer, clv_draw_list list, double time)
{
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 4 * (GLsizeiptr)list.indices.count, list.indices.items,
                 GL_STREAM_DRAW);
    for (const clv_batch *run = list.batches; run < list.batches + list.batch_count; run++) {
        clv_material look = clv_plain_material();
        must(clv_drawer_material(drawer, run->material, time, &look, &error));
        const uint32_t images[] = {look.texture, look.dissolved, look.glow, look.reflection};
        for (GLuint i = 0; i < 4; i++) {
            glActiveTexture(GL_TEXTURE0 + i);
            glBindTexture(GL_TEXTURE_2D, textures[images[i] + 1]); // CLV_NO_INDEX + 1 is 0
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[look.wrap[0]]);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[look.wrap[1]]);
        }
        set("color", look.color[0], look.color[1], look.color[2], look.opacity);
        set("test", look.cutoff, look.test, look.dissolved != CLV_NO_INDEX, 0);
        set("mapping", look.uv_offset[0], look.uv_offset[1], look.sphere_mapped, look.sector_light);
        double shine = look.reflection != CLV_NO_INDEX ? look.reflectivity : 0;
        set("adding", look.glow != CLV_NO_INDEX, shine, look.blend, 0);
        glBlendFunc(look.blend == CLV_BLEND_MULTIPLY ? GL_DST_COLOR : GL_ONE,
                    GL_ONE_MINUS_SRC_ALPHA);
        glDrawElements(GL_TRIANGLES, (GLsizei)run->count, GL_UNSIGNED_INT,
                       OFFSET(4UL * run->first));
    }
}

static void draw_frame(clv_drawer *drawer, clv_camera camera, double time)
{
    clv_frame_options options = {sizeof options, camera, WIDTH, HEIGHT, .time = time};
    const clv_frame *frame = clv_drawer_frame(drawer, &options, &error);
    must(frame);
    GLsizeiptr size = sizeof(clv_vertex),
               still = (GLsizeiptr)clv_drawer_assets(drawer)->vertex_count;
    glBufferSubData(GL_ARRAY_BUFFER, still * size, (GLsizeiptr)frame->vertex_count * size,
                    frame->vertices);
    double focal = 1 / tan(camera.fov * atan(1) / 90);
    set("eye", camera.eye.x, camera.eye.y, camera.eye.z, 0);
    set("target", camera.target.x, camera.target.y, camera.target.z, 0);
    set("up", camera.up.x, camera.up.y, camera.up.z, 0);
    set("lens", focal * HEIGHT / WIDTH, focal, frame->near_plane, frame->far_plane);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw(drawer, frame->opaque, time);
    glDepthMask(GL_FALSE);
    draw(drawer, frame->transparent, time);
    GLint picture;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &picture);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)picture);
}

static void step(GLFWwindow *keys, clv_walker *walker, clv_camera *camera)
{
    clv_vec3 up = camera->up, eye = camera->eye, to = camera->target; // up is Y or Z
    double turn = 2.0 * (glfwGetKey(keys, GLFW_KEY_A) - glfwGetKey(keys, GLFW_KEY_D));
    double pace = glfwGetKey(keys, GLFW_KEY_W) - glfwGetKey(keys, GLFW_KEY_S);
    double heading = atan2(up.z * (to.y - eye.y) - up.y * (to.z - eye.z), to.x - eye.x) +
                     turn * CLV_WALK_STEP_SECONDS;
    clv_vec3 ahead = {cos(heading), up.z * sin(heading), -up.y * sin(heading)};
    clv_walk_input input = {{pace * ahead.x, pace * ahead.y, pace * ahead.z},
                            .jump = glfwGetKey(keys, GLFW_KEY_SPACE)};
    clv_walker_step(walker, &input);
    eye = camera->eye = clv_walker_state(walker).eye;
    camera->target = (clv_vec3){eye.x + ahead.x, eye.y + ahead.y, eye.z + ahead.z};
}

static void save_picture(const char *path)
{
    static uint8_t rows[HEIGHT][3 * WIDTH];
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGB, GL_UNSIGNED_BYTE, rows);
    error = (clv_error){CLV_ERROR_FILE, "the picture cannot be written"};
    FILE *file = fopen(path, "wb");
    must(file && fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT) > 0);
    for (int row = HEIGHT; row-- > 0;) {
        must(fwrite(rows[row], sizeof rows[row], 1, file) == 1);
    }
    must(fclose(file) == 0);
}

int main(int argc, char **argv)
{
    clv_camera camera;
    clv_level *level = clv_level_open(argc > 1 ? argv[1] : "showcase.level.json", NULL, &error);
    must(level && clv_level_camera(level, (double)WIDTH / HEIGHT, &camera, &error));
    // A level with no ground to stand on has no walker, and is only looked at.
    clv_walker *walker =
        clv_walker_create(clv_level_tree(level), clv_level_cells(level), NULL, NULL);
    clv_drawer_options options = {sizeof options, .walker = walker};
    clv_drawer *drawer = clv_drawer_create(level, &options, &error);
    must(drawer && glfwInit());
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(WIDTH, HEIGHT, "engine", NULL, NULL);
    must(window);
    glfwMakeContextCurrent(window);
    start_drawing();
    upload(clv_drawer_assets(drawer));
    if (argc > 2) {
        draw_frame(drawer, camera, 0);
        save_picture(argv[2]);
    }
    for (int steps = 0; argc <= 2 && !glfwWindowShouldClose(window); glfwPollEvents()) {
        for (; walker && steps * CLV_WALK_STEP_SECONDS < glfwGetTime(); steps++) {
            step(window, walker, &camera);
        }
        draw_frame(drawer, camera, glfwGetTime());
        glfwSwapBuffers(window);
        glfwSetWindowShouldClose(window, glfwGetKey(window, GLFW_KEY_ESCAPE));
    }
    printf("the eye is at %g %g %g\n", camera.eye.x, camera.eye.y, camera.eye.z);
    glfwTerminate();
    clv_drawer_destroy(drawer);
    clv_walker_destroy(walker);
    clv_level_destroy(level);
    free(textures);
    return EXIT_SUCCESS;
}
