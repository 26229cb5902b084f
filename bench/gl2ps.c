// The peer for vector pictures. It reads OpenGL 1's feedback buffer, so it has a context of its
// own.
#include "bench.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <gl2ps.h>

enum {
    FEEDBACK_FLOATS = 1 << 22
};

// The points are given in view space.
static void draw_polygons(const clv_scene *scene, const frame_settings *frame)
{
    const clv_camera *camera = &frame->camera;
    camera_axes axes = camera_axes_of(camera);
    double reach =
        vec3_distance(camera->eye, box_centre(scene->bounds)) + box_radius(scene->bounds);
    double near = reach / 10, top = near * camera_half_height(camera);
    double right = top * frame->width / frame->height;
    glViewport(0, 0, frame->width, frame->height);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-right, right, -top, top, near, reach);
    glColor4d(0.3, 0.6, 0.9, 0.5);
    for (size_t i = 0; i < scene->mesh.polygons.count; i++) {
        const polygon *face = &scene->mesh.polygons.items[i];
        glBegin(GL_POLYGON);
        for (size_t k = 0; k < face->corner_count; k++) {
            clv_vec3 at = vec3_sub(scene_corner(scene, face, k)->position, camera->eye);
            glVertex3d(vec3_dot(at, axes.right), vec3_dot(at, axes.up),
                       -vec3_dot(at, axes.forward));
        }
        glEnd();
    }
}

static void write_page(void *data)
{
    const vector_job *job = data;
    GLint viewport[] = {0, 0, job->frame.width, job->frame.height};
    FILE *file = fopen(job->path, "w");
    if (!file || gl2psBeginPage("", "", viewport, GL2PS_SVG, GL2PS_BSP_SORT,
                                GL2PS_SILENT | GL2PS_BEST_ROOT, GL_RGBA, 0, NULL, 0, 0, 0,
                                FEEDBACK_FLOATS, file, job->path) != GL2PS_SUCCESS) {
        give_up("GL2PS cannot begin %s", job->path);
    }
    draw_polygons(job->scene, &job->frame);
    if (gl2psEndPage() != GL2PS_SUCCESS || fclose(file) != 0) {
        give_up("GL2PS cannot finish %s", job->path);
    }
}

double seconds_in_gl2ps(int runs, vector_job job)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    const EGLint needs[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                            EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, job.frame.width, EGL_HEIGHT, job.frame.height, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, needs, &config, 1, &count) || count == 0) {
        give_up("there is no OpenGL for GL2PS");
    }
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL))) {
        give_up("there is no OpenGL 1 context for GL2PS");
    }
    double seconds = best_seconds(runs, write_page, &job);
    eglMakeCurrent(display, NULL, NULL, NULL);
    eglTerminate(display);
    return seconds;
}
