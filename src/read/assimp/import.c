// Running assimp, and finding which way is up in what it gives.
#include "read/assimp/import.h"

#include "read/assimp/child.h"
#include "read/assimp/text.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

static void explain_failure(reader *in)
{
    g_autofree char *given = g_strdelimit(g_strdup(aiGetErrorString()), "\r\n", ' ');
    const char *cause = g_strstrip(given);
    if (g_str_has_prefix(cause, "No suitable reader")) {
        cause = "it is damaged, cut short, or of another format than its extension says";
    } else if (strstr(cause, "bad_alloc") || strstr(cause, "bad_array_new_length")) {
        cause = "it is likely damaged, as it asks for more than the limit of memory for its size";
    }
    error_set(in->error, CLV_ERROR_FORMAT, "not a usable %s file: %s", in->scene->format, cause);
}

static const struct aiScene *run_assimp(const import *work)
{
    // assimp applies glTF's texture transforms wrongly when they both turn and stretch, so
    // materials.c does that.
    unsigned steps =
        aiProcess_GenUVCoords | (import_is(work, "gltf") ? 0U : aiProcess_TransformUVCoords);
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    struct aiFileIO files = import_streams(work->in);
    const struct aiScene *source =
        aiImportFileExWithProperties(work->in->path, steps, &files, settings);
    aiReleasePropertyStore(settings);
    if (!source) {
        explain_failure(work->in);
    }
    return source;
}

// FBX states its up axis, and assimp passes that on without turning the model.
static void take_stated_up_axis(const struct aiMetadata *facts, clv_scene *scene)
{
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++) {
        if (strcmp(facts->mKeys[i].data, "UpAxis") == 0 && facts->mValues[i].mType == AI_INT32) {
            scene->up_axis = *(const int32_t *)facts->mValues[i].mData == 2 ? 2 : 1;
        }
    }
}

// The file's up axis is the one that assimp's root turns to Y. A scene cannot have X up, so such
// a file stays turned.
static transform undo_turn(transform root, clv_scene *scene)
{
    scene->up_axis = vec3_normalize(root.z).y > 0.99 ? 2 : 1;
    return scene->up_axis == 2 || vec3_normalize(root.y).y > 0.99 ? transform_identity() : root;
}

static bool read_file(reader *in, bool root_is_assimps)
{
import work = {.in = in };
    work.source = text_tidy(in) ? run_assimp(&work) : NULL;
    g_bytes_unref(g_steal_pointer(&in->contents));
    if (!work.source) {
        return false;
    }
    if (!work.source->mRootNode) {
        aiReleaseImport(work.source);
        return true;
    }
    take_stated_up_axis(work.source->mMetaData, in->scene);
    transform root = transform_of_node(work.source->mRootNode);
    work.materials = calloc(work.source->mNumMaterials + 1, sizeof *work.materials);
    bool done = (work.materials || FAIL_MEMORY(in->error)) &&
                import_nodes(&work, root_is_assimps ? undo_turn(root, in->scene) : root);
    warn_of_lines_and_points(in, work.lines_and_points);
    free(work.materials);
    ARRAY_FREE(work.face);
    aiReleaseImport(work.source);
    return done;
}

static bool read_as_given(reader *in)
{
    return text_check_encoding(in, read_file(in, false));
}

static bool read_unturned(reader *in)
{
    return text_check_encoding(in, read_file(in, true));
}

bool read_with_assimp(reader *in)
{
    return read_in_child(in, read_as_given);
}

bool read_with_assimp_unturned(reader *in)
{
    return read_in_child(in, read_unturned);
}
