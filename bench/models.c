#include "bench.h"

#include "formats/formats.h"
#include "support/files.h"
#include "support/scenes.h"

#include <stdio.h>

#define LIBREQUAKE "quake-map/librequake/lq1/maps/src/"

const named_level large_doom_maps[] = {{.name = "MAP12", .path = FREEDOOM_PHASE_2},
                                       {.name = "E1M5", .path = FREEDOOM_PHASE_1},
                                       {.name = "MAP28", .path = FREEDOOM_PHASE_2},
                                       {.name = "E2M5", .path = FREEDOOM_PHASE_1}};
const named_level large_quake_maps[] = {{"lq_e1m7", LIBREQUAKE "e1/lq_e1m7.map", 6285, 1995},
                                        {"e2m2", LIBREQUAKE "e2/e2m2.map", 9457, 1927},
                                        {"e4m4", LIBREQUAKE "e4/e4m4.map", 21743, 6180}};

clv_scene *large_knot(void)
{
    return glass_knot(2000, 50);
}

clv_scene *small_knot(void)
{
    return glass_knot(500, 20);
}

const char *saved_as_obj(clv_scene *scene, const char *name)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    if (!file) {
        give_up("%s cannot be written", path);
    }
    for (size_t i = 0; i < scene->source->mesh.vertices.count; i++) {
        clv_vec3 at = scene->source->mesh.vertices.items[i].position;
        fprintf(file, "v %.9g %.9g %.9g\n", at.x, at.y, at.z);
    }
    for (size_t i = 0; i < scene->source->mesh.polygons.count; i++) {
        polygon face = scene->source->mesh.polygons.items[i];
        fputc('f', file);
        for (uint32_t k = 0; k < face.corner_count; k++) {
            fprintf(file, " %u", scene->source->mesh.corners.items[face.first_corner + k] + 1);
        }
        fputc('\n', file);
    }
    if (fclose(file) != 0) {
        give_up("%s cannot be written", path);
    }
    clv_scene_destroy(scene);
    return path;
}

static const char *find_in(const char *folder, const char *name)
{
    const char *path = named("%s/%s", folder, name);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? path : NULL;
}

const char *find_assimp_model(const char *name)
{
    return find_in(ASSIMP_MODELS, name);
}

const char *find_in_corpus(const char *name)
{
    return find_in(corpus_folder(), name);
}

clv_scene *scene_of_file(const char *path)
{
    clv_source *source = NULL;
    must(source = read_source(path, &(read_options){0}, &error));
    return scene_owning(source);
}

const char *saved_knot(unsigned triangles)
{
    return saved_as_obj(glass_knot(triangles / 100, 50), named("knot%u.obj", triangles));
}
