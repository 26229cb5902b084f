// Running assimp, and finding which way is up in what it gives.
#include "formats/assimp/import.h"

#include "formats/assimp/child.h"
#include "formats/common/bytes.h"
#include "formats/common/files.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>

// An axis counts as pointing up if its cosine with Y is above this. assimp only makes quarter
// turns, so the cosine is near 0 or 1.
#define UPRIGHT_COSINE 0.99

static void explain_failure(reader *in)
{
    g_autofree char *given = g_strdelimit(g_strdup(libassimp.aiGetErrorString()), "\r\n", ' ');
    const char *cause = g_strstrip(given);
    if (g_str_has_prefix(cause, "No suitable reader")) {
        cause = "it is damaged, cut short, or of another format than its extension says";
    } else if (strstr(cause, "bad_alloc") || strstr(cause, "bad_array_new_length")) {
        cause = "it is likely damaged, as it asks for more than the limit of memory for its size";
    }
    error_set(in->error, CLV_ERROR_FORMAT, "not a usable %s file: %s", in->source->format, cause);
}

static const struct aiScene *run_assimp(const import *work)
{
    unsigned steps = aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
    struct aiPropertyStore *settings = libassimp.aiCreatePropertyStore();
    libassimp.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    libassimp.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    struct aiFileIO files = import_streams(work->in);
    const struct aiScene *imported =
        libassimp.aiImportFileExWithProperties(work->in->path, steps, &files, settings);
    libassimp.aiReleasePropertyStore(settings);
    if (!imported) {
        explain_failure(work->in);
    }
    return imported;
}

// FBX states its up axis, and assimp passes that on without turning the model.
static void take_stated_up_axis(const struct aiMetadata *facts, clv_source *source)
{
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++) {
        if (strcmp(facts->mKeys[i].data, "UpAxis") == 0 && facts->mValues[i].mType == AI_INT32) {
            source->up_axis = *(const int32_t *)facts->mValues[i].mData == 2 ? 2 : 1;
        }
    }
}

// The file's up axis is the one that assimp's root turns to Y. A source cannot have X up, so such
// a file stays turned.
static transform undo_turn(transform root, clv_source *source)
{
    source->up_axis = vec3_normalize(root.z).y > UPRIGHT_COSINE ? 2 : 1;
    return source->up_axis == 2 || vec3_normalize(root.y).y > UPRIGHT_COSINE ? transform_identity()
                                                                             : root;
}

static bool read_file(reader *in, bool root_is_assimps)
{
    import_relay_log(in);
import work = {.in = in, .bounds = box_empty() };
    work.imported = run_assimp(&work);
    if (!work.imported) {
        return false;
    }
    if (!work.imported->mRootNode) {
        libassimp.aiReleaseImport(work.imported);
        return true;
    }
    take_stated_up_axis(work.imported->mMetaData, in->source);
    transform root = transform_of_node(work.imported->mRootNode);
    work.materials = calloc(work.imported->mNumMaterials + 1, sizeof *work.materials);
    bool done = (work.materials || FAIL_MEMORY(in->error)) &&
                import_nodes(&work, root_is_assimps ? undo_turn(root, in->source) : root);
    import_warn_of_losses(&work);
    free(work.materials);
    ARRAY_FREE(work.face);
    libassimp.aiReleaseImport(work.imported);
    return done;
}

// If the read has failed or given nothing, and the file is UTF-16, that is the cause.
static bool check_encoding(reader *in, bool is_read)
{
    if (is_read && in->source->mesh.polygons.count > 0) {
        return true;
    }
    g_autoptr(GBytes) bytes = file_map(in->path, NULL);
    byte_span file = bytes ? span_of(bytes) : (byte_span){0};
    if (span_starts_with(file, "\xFF\xFE") || span_starts_with(file, "\xFE\xFF")) {
        return FAIL(in->error, CLV_ERROR_FORMAT, "the file is UTF-16; save it as UTF-8 text");
    }
    return is_read;
}

static bool read_as_given(reader *in)
{
    return check_encoding(in, read_file(in, false));
}

static bool read_unturned(reader *in)
{
    return check_encoding(in, read_file(in, true));
}

bool read_with_assimp(reader *in)
{
    return read_in_child(in, read_as_given);
}

bool read_with_assimp_unturned(reader *in)
{
    return read_in_child(in, read_unturned);
}
