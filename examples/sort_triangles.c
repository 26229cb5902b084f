// Prints two triangles that cross and one below them as fragments, from back to front.
//     cc sort_triangles.c $(pkg-config --cflags --libs cleave)
#include <cleave/cleave.h>
#include <stdio.h>

static const clv_vec3 triangles[3][3] = {
    {{-2, -1, -1}, {2, -1, 1}, {0, 2, 0}},
    {{-2, -1, 1}, {2, -1, -1}, {0, 2, 0}},
    {{-1, -1, -2}, {1, -1, -2}, {0, 1, -2}},
};

int main(void)
{
    clv_error error = {CLV_ERROR_MEMORY, "out of memory"};
    clv_scene *scene = clv_scene_create();
    bool ok = scene != NULL;
    for (int i = 0; ok && i < 3; i++) {
        ok = clv_scene_add_face(scene, triangles[i], 3, &error);
    }
    ok = ok && clv_scene_finish(scene, &error);
    clv_tree *tree = ok ? clv_tree_build(scene, NULL, &error) : NULL;
    clv_order *order = tree ? clv_order_create(tree) : NULL;
    int status = order ? 0 : 1;
    if (order) {
        // Only this is done for each frame. Draw each fragment as a fan, in its face's material.
        clv_view view = {{0, 0, 10}, false, NULL, 0};
        clv_indices sorted = clv_order_back_to_front(order, &view);
        for (size_t i = 0; i < sorted.count; i++) {
            clv_fragment part = clv_tree_fragment(tree, sorted.items[i]);
            printf("triangle %u:", (unsigned)clv_scene_face_of(scene, part.polygon));
            for (const clv_vec3 *at = part.corners; at < part.corners + part.corner_count; at++) {
                printf(" (%g, %g, %g)", at->x, at->y, at->z);
            }
            printf("\n");
        }
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    clv_order_destroy(order);
    clv_tree_destroy(tree);
    clv_scene_destroy(scene);
    return status;
}
