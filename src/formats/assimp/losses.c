// Warnings of what is lost on the way through assimp: by assimp, by its floats and by Cleave.
#include "formats/assimp/import.h"

#include <float.h>

// Rounding gets a warning once it passes this share of the model's radius.
#define VISIBLE_ROUNDING 1e-4

// assimp may repeat one complaint for every element, so only the first few are passed on.
#define MOST_RELAYED 8U

// assimp has no codes for its messages. These are the words with which it reports a loss, and the
// subjects that change neither picture nor collision.
#define LOSS_WORDS                                                                                 \
    "skip|ignor|unsupported|not (currently )?(supported|implemented)|out of range|outside the|"    \
    "unable to|failed to|unknown|no handler|not all|not enough|unexpected"
#define HARMLESS_WORDS                                                                             \
    "anim|camera|light|bone|skeleton|joint|weight|tangent|binormal|version|happily|envelope|"      \
    "envl|span|track|ambient|specular|shading mode|meta|empty|dummy|comment|"                      \
    "UV index mismatch|WorldInfo|NavigationInfo|Viewpoint|Sensor|Interpolator|ROUTE"

static void relay(const char *line, char *context)
{
    reader *in = (reader *)context;
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    const char *start = strstr(valid, ": "); // after the severity and the thread
    if (!start || g_str_has_prefix(valid, "Debug") ||
        in->source->warnings.all.count >= MOST_RELAYED ||
        !g_regex_match_simple(LOSS_WORDS, start, G_REGEX_CASELESS, 0) ||
        g_regex_match_simple(HARMLESS_WORDS, start, G_REGEX_CASELESS, 0)) {
        return;
    }
    g_autofree char *message = g_strdelimit(g_strdup(start + 2), "\r\n", ' ');
    source_warn(in->source, WARNING_UNKNOWN_NAME, "assimp reports: %.200s", g_strstrip(message));
}

void import_relay_log(reader *in)
{
    libassimp.aiAttachLogStream(&(struct aiLogStream){relay, (char *)in});
}

void import_note_material(import *work, const struct aiMaterial *imported)
{
    static const struct {
        enum aiTextureType type;
        unsigned used;
        const char *description;
    } kinds[] = {
        {aiTextureType_DIFFUSE, 1, "all but the first layer of materials' colour textures"},
        {aiTextureType_EMISSIVE, 0, "emissive textures"},
        {aiTextureType_EMISSION_COLOR, 0, "emissive textures"},
        {aiTextureType_LIGHTMAP, 0, "lightmaps and occlusion textures"},
        {aiTextureType_DISPLACEMENT, 0, "displacement textures"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (libassimp.aiGetMaterialTextureCount(imported, kinds[i].type) > kinds[i].used) {
            left_out_add(&work->left_out, kinds[i].description, 1);
        }
    }
}

void import_note_mesh(import *work, const struct aiMesh *mesh, const transform *place)
{
    if (mesh->mNumBones > 0) {
        left_out_add(&work->left_out, "the skins of meshes, which stand in their bind pose", 1);
    }
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++) {
        if (mesh->mAnimMeshes[i]->mWeight != 0) {
            left_out_add(&work->left_out, "morph targets", 1);
        }
    }
    clv_box own = box_empty();
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D at = mesh->mVertices[i];
        own =
            isfinite(at.x + at.y + at.z) ? box_with_point(own, (clv_vec3){at.x, at.y, at.z}) : own;
    }
    if (!box_is_empty(own)) {
        double reach = vec3_length(transform_direction(place, box_centre(own)));
        work->reach = greater(work->reach, greater(reach, vec3_length(place->origin)));
        work->bounds = box_union(work->bounds, box_moved(own, *place));
    }
}

void import_warn_of_losses(import *work)
{
    double gap = isnormal(work->reach) ? ldexp(FLT_EPSILON, ilogb(work->reach)) : 0;
    if (gap > 0 && gap > VISIBLE_ROUNDING * box_radius(work->bounds)) {
        source_warn(work->in->source, WARNING_BAD_GEOMETRY,
                    "this format is read in floats, which round coordinates so far from the origin "
                    "to steps of up to %.2g; move the model, or save it as OBJ or PLY",
                    gap);
    }
    left_out_warn(&work->left_out, work->in->source);
    left_out_free(&work->left_out);
    warn_of_lines_and_points(work->in, work->lines_and_points);
}
