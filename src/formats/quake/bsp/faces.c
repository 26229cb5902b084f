// The faces of Quake, Half-Life and Quake II, which are rings of edges, and their textures.
#include "base/input_limits.h"
#include "formats/quake/air.h"
#include "formats/quake/bsp/contents.h"
#include "formats/quake/bsp/light.h"
#include "formats/quake/materials.h"
#include "formats/quake/roles.h"

// How far to either side of a face its contents are looked up.
#define PROBE_DISTANCE 0.5

enum {
    QUAKE_TEXTURE_AT = 32,
    QUAKE_FLAGS_AT = 36,
    QUAKE_FLAG_UNLIT = 1 << 0,
    QUAKE_2_NAME_AT = 40,
    QUAKE_2_NAME_BYTES = 32,
    QUAKE_2_FLAG_WARP = 1 << 3,
    QUAKE_2_FLAG_FLOWING = 1 << 6,

    MIPTEX_HEADER_BYTES = 40,
};

typedef struct face_texture {
    uint32_t id; // equal where all the rest is
    char name[QUAKE_2_NAME_BYTES + 1];
    byte_span stored; // Quake's header and pixels, to the end of their lump
    surface kind;
    bool takes_light, flows;
} face_texture;

typedef struct face_reader {
    bsp_level *level;
    face_light light;
    liquid_opacities liquids;
    ARRAY(map_image) images; // for each of the source's materials
    index_array corners;
} face_reader;

// The denser of the world's contents on the two sides of the face whose vertices start at `first`.
static clv_contents contents_beside(bsp_file *file, const clv_source *source, size_t first,
                                    clv_plane plane)
{
    clv_vec3 centre = {0, 0, 0};
    for (size_t i = first; i < source->mesh.vertices.count; i++) {
        centre = vec3_add_scaled(centre, source->mesh.vertices.items[i].position,
                                 1 / (double)(source->mesh.vertices.count - first));
    }
    clv_contents front =
        bsp_contents_at(file, vec3_add_scaled(centre, plane.normal, PROBE_DISTANCE));
    clv_contents back =
        bsp_contents_at(file, vec3_add_scaled(centre, plane.normal, -PROBE_DISTANCE));
    return MAX(front, back);
}

// A texture that the game's compiler did not find has no name. The contents of the leaves on either
// side of its face show whether it was a sky or a liquid.
static substance substance_beside(clv_contents beside)
{
    static const substance of_contents[] = {
        [CLV_CONTENTS_WATER] = SUBSTANCE_WATER, [CLV_CONTENTS_SLIME] = SUBSTANCE_SLIME,
        [CLV_CONTENTS_LAVA] = SUBSTANCE_LAVA,   [CLV_CONTENTS_SKY] = SUBSTANCE_SKY,
        [CLV_CONTENTS_SOLID] = SUBSTANCE_SKY,   [CLV_CONTENTS_EMPTY] = SUBSTANCE_WATER};
    return of_contents[beside];
}

static face_texture quake_texture(const bsp_file *file, const uint8_t *texinfo)
{
    face_texture found = {.id = u32_at(texinfo + QUAKE_TEXTURE_AT),
                          .takes_light = !(u32_at(texinfo + QUAKE_FLAGS_AT) & QUAKE_FLAG_UNLIT)};
    // A count, and an offset for each texture, which is -1 for one that was not found.
    byte_span lump = file->lumps[LUMP_TEXTURES];
    const uint8_t *offset = span_part(lump, 4 + 4 * (uint64_t)found.id, 4).start;
    const uint8_t *header = offset && found.id < u32_at(lump.start)
                                ? span_part(lump, u32_at(offset), MIPTEX_HEADER_BYTES).start
                                : NULL;
    if (header) {
        found.stored = span_part(lump, u32_at(offset), lump.size - u32_at(offset));
        memcpy(found.name, header, MIPTEX_NAME_BYTES);
    }
    found.kind = surface_of_name(found.name);
    return found;
}

static face_texture quake_2_texture(const uint8_t *texinfo, uint32_t index)
{
    uint32_t flags = u32_at(texinfo + QUAKE_2_FLAGS_AT);
    face_texture found = {.id = index, .flows = flags & QUAKE_2_FLAG_FLOWING};
    memcpy(found.name, texinfo + QUAKE_2_NAME_AT, QUAKE_2_NAME_BYTES);
    surface named = surface_of_name(found.name);
    named.substance = flags & QUAKE_2_FLAG_WARP ? SUBSTANCE_WATER : SUBSTANCE_SOLID;
    found.kind = surface_with_flags(named, 0, flags);
    found.takes_light = found.kind.substance == SUBSTANCE_SOLID;
    return found;
}

// Gives the material its texture or sky box, and sets `picture` to the size that its texture
// coordinates count in.
static bool load_texture(face_reader *work, const face_texture *used, clv_material *material,
                         map_image *picture)
{
    bsp_level *level = work->level;
    *picture = (map_image){.image = NO_INDEX, .width = 1, .height = 1};
    if (material->sky &&
        !air_load_sky_box(&level->store, &level->world, level->file.game, material)) {
        return false;
    }
    if (material->sky && (material->texture != NO_INDEX || level->file.game != GAME_QUAKE)) {
        if (material->texture == NO_INDEX) {
            material_without_texture(material, SUBSTANCE_SKY);
        }
        return true;
    }
    image_request wanted = {.name = material->name,
                            .use = material->sky         ? MIPTEX_SKY
                                   : used->kind.is_fence ? MIPTEX_FENCE
                                                         : MIPTEX_PLAIN,
                            .stored = used->stored,
                            .has_own_palette = level->file.game == GAME_HALF_LIFE,
                            .glows = level->file.game == GAME_QUAKE && !material->sky &&
                                     !material->unlit};
    if (!image_store_load(&level->store, wanted, picture)) {
        return false;
    }
    material_with_image(material, picture, used->kind.substance);
    material->scroll[0] = material->sky ? 0.06F : used->flows ? -0.5F : 0;
    return !material->sky || picture->is_missing ||
           air_load_sky_layers(&level->store, wanted, material);
}

static bool material_for(face_reader *work, const placed_model *owner, const face_texture *used,
                         bool is_lit, uint32_t *index)
{
    bsp_level *level = work->level;
    unsigned variant = 2 * used->kind.substance + is_lit;
    if ((*index = level_material(level, owner, used->id, variant)) != NO_INDEX) {
        return true;
    }
    g_autofree char *number = g_strdup_printf("number %u", used->id);
    clv_material material = material_of_surface(owner->material, used->kind, &work->liquids);
    material.name = *used->name ? used->name : number;
    material.two_sided = false; // the file holds a face for each side that shows
    material.unlit |= work->light.samples.size > 0 && !is_lit;
    material.overbright = work->light.samples.size == 0;
    material.lightmap = is_lit ? LIGHTMAP_TO_COME : NO_INDEX;
    map_image picture;
    if (!load_texture(work, used, &material, &picture) ||
        !level_add_material(level, owner, used->id, variant, material, index)) {
        return false;
    }
    if (!ARRAY_RESIZE(work->images, *index + 1U)) {
        return FAIL_MEMORY(level->in->error);
    }
    work->images.items[*index] = picture;
    return true;
}

// The file's edges run clockwise, so they are taken backwards.
static bool add_corners(face_reader *work, uint32_t first_edge, uint32_t count)
{
    bsp_file *file = &work->level->file;
    clv_source *source = work->level->in->source;
    if (count > LIMIT_FACE_CORNERS) {
        return FAIL(file->error, CLV_ERROR_LIMIT, "a face has more than %u corners",
                    LIMIT_FACE_CORNERS);
    }
    bool done = bsp_holds(file, LUMP_FACE_CORNERS, first_edge, count) &&
                (ARRAY_RESIZE(work->corners, (size_t)count) || FAIL_MEMORY(file->error));
    for (uint32_t i = 0; done && i < count; i++) {
        int64_t edge =
            (int32_t)u32_at(bsp_record(file, LUMP_FACE_CORNERS, first_edge + count - 1 - i));
        uint32_t end = bsp_index(file, bsp_record(file, LUMP_EDGES, (uint64_t)ABS(edge)), edge < 0);
        vertex corner = vertex_at(point_at(bsp_record(file, LUMP_VERTICES, end)));
        work->corners.items[i] = (uint32_t)source->mesh.vertices.count;
        done = mesh_add_vertices(&source->mesh, &corner, 1, file->error);
    }
    return done && !file->is_damaged;
}

static void place_corners(vertex *corners, size_t count, const uint8_t *texinfo,
                          const map_image *picture, clv_vec3 origin)
{
    for (size_t k = 0; k < 2; k++) {
        const uint8_t *row = texinfo + k * ROW_BYTES;
        double texels = k == 0 ? picture->width : picture->height, repeats = 0;
        for (size_t i = 0; i < count; i++) {
            double at = (vec3_dot(point_at(row), corners[i].position) + f32_at(row + 12)) / texels;
            // Whole ripples are taken away, so that floats hold the rest well.
            repeats = i == 0 ? 2 * floor(at / 2) : repeats;
            corners[i].uv[k] = (float)(at - repeats);
        }
    }
    for (size_t i = 0; i < count; i++) {
        corners[i].position = vec3_add(corners[i].position, origin);
    }
}

static bool add_face(void *context, const placed_model *owner, uint32_t index)
{
    face_reader *work = context;
    // Plane and side; first edge; edge count and texinfo; styles and the light's offset.
    bsp_file *file = &work->level->file;
    clv_source *source = work->level->in->source;
    const uint8_t *record = bsp_record(file, LUMP_FACES, index);
    size_t pair_bytes = file->is_wide ? 8 : 4, first = source->mesh.vertices.count;
    const uint8_t *middle = record + pair_bytes + 4;
    uint32_t count = bsp_index(file, middle, 0), texinfo_index = bsp_index(file, middle, 1);
    lit_face face = {index, bsp_record(file, LUMP_TEXINFO, texinfo_index), middle + pair_bytes};
    face_texture used = file->game == GAME_QUAKE_2 ? quake_2_texture(face.texinfo, texinfo_index)
                                                   : quake_texture(file, face.texinfo);
    if (used.kind.is_hidden || count < 3) {
        return true;
    }
    if (!add_corners(work, u32_at(record + pair_bytes), count)) {
        return false;
    }
    bool is_unnamed = !*used.name && !used.takes_light, is_passable = owner->is_passable;
    if (file->game != GAME_QUAKE_2 && (is_unnamed || !owner->thing)) {
        clv_contents beside =
            contents_beside(file, source, first, bsp_plane(file, bsp_index(file, record, 0)));
        used.kind.substance = is_unnamed ? substance_beside(beside) : used.kind.substance;
        // A face of the world with no solid behind it is illusionary detail.
        is_passable |= !owner->thing && beside < CLV_CONTENTS_SKY;
    }
    // Some compilers light liquids too.
    bool is_lit = work->light.samples.size > 0 && used.kind.substance != SUBSTANCE_SKY &&
                  owner->material.blend != CLV_BLEND_ADDITIVE &&
                  (face_has_samples(&work->light, face) ||
                   (used.takes_light && !substance_is_liquid(used.kind.substance)));
    polygon shape = {.corner_count = count,
                     .collision = collision_of_surface(is_passable, used.kind)};
    shape.collision.thin = true; // the level's brushes give the solid behind it
    if (!material_for(work, owner, &used, is_lit, &shape.material) ||
        (is_lit && !face_light_add(&work->light, work->level, face, first))) {
        return false;
    }
    place_corners(source->mesh.vertices.items + first, count, face.texinfo,
                  &work->images.items[shape.material], owner->origin);
    return mesh_add_indexed_face(&source->mesh, shape, work->corners.items, file->error);
}

bool level_add_faces(bsp_level *level)
{
    // Quake II has flags for what can be seen through.
    face_reader work = {.level = level,
                        .liquids = level->file.game == GAME_QUAKE_2
                                       ? (liquid_opacities){1, 1, 1, 1}
                                       : liquid_opacities_of(&level->world)};
    face_light_open(&work.light, level);
    bool done = level_add_models(level, add_face, &work);
    face_light_close(&work.light);
    ARRAY_FREE(work.images);
    ARRAY_FREE(work.corners);
    return done;
}
