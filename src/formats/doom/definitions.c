#include "formats/doom/definitions.h"

#include "base/input_limits.h"
#include "formats/doom/script.h"

typedef struct definition_reader {
    definition_set *set;
    unsigned rank;
} definition_reader;

static bool take_name(definition_set *set, scanner *scan, const char **name)
{
    word text;
    if (!script_word(scan, &text, "the name of a picture")) {
        return false;
    }
    g_autofree char *upper = g_ascii_strup(text.start, (gssize)text.length);
    *name = g_string_chunk_insert_const(set->names, upper);
    return true;
}

// Two whole numbers with a comma between them.
static bool take_pair(scanner *scan, int *first, int *second)
{
    double pair[2];
    if (!script_number(scan, &pair[0]) || !script_mark(scan, ',') ||
        !script_number(scan, &pair[1])) {
        return false;
    }
    *first = (int)clamp(pair[0], INT16_MIN, INT16_MAX);
    *second = (int)clamp(pair[1], INT16_MIN, INT16_MAX);
    return true;
}

static bool take_scale(scanner *scan, double *scale)
{
    return script_fraction(scan, scale) &&
           (fabs(*scale) * LIMIT_PLAN_NUMBER >= 1 || SCANNER_FAIL(scan, "a scale must not be 0"));
}

// A colour, or three numbers, and then perhaps how much of it is mixed in.
static bool take_tint(scanner *scan, patch_placement *patch)
{
    word text;
    int rgb[3];
    double blue, share = 1;
    scanner ahead = *scan;
    if (script_is_at_number(&ahead) && take_pair(&ahead, &rgb[0], &rgb[1]) &&
        script_take(&ahead, ',') && script_number(&ahead, &blue)) {
        *scan = ahead;
        rgb[2] = (int)blue;
        patch->tint = 0;
        for (size_t k = 0; k < 3; k++) {
            patch->tint = patch->tint << 8 | (uint32_t)CLAMP(rgb[k], 0, UINT8_MAX);
        }
    } else if (!script_word(scan, &text, "a colour") ||
               !(script_color_of(text, &patch->tint) ||
                 SCANNER_FAIL(scan, "write the colour '%.*s' as \"rr gg bb\"",
                              WORD_ARGUMENTS(text)))) {
        return false;
    }
    bool is_mixed = script_take(scan, ',');
    if (is_mixed && !script_fraction(scan, &share)) {
        return false;
    }
    patch->tinting = is_mixed ? TINT_MIXED : TINT_MULTIPLIED;
    patch->tint_share = clamp(share, 0, 1);
    return true;
}

static bool skip_list(scanner *scan)
{
    word value;
    do {
        if (!script_word(scan, &value, "a value")) {
            return false;
        }
    } while (script_take(scan, ','));
    return true;
}

static bool take_turn(scanner *scan, patch_placement *patch)
{
    double degrees;
    if (!script_number(scan, &degrees)) {
        return false;
    }
    patch->quarter_turns = (unsigned)(int)(degrees / 90) % 4;
    return fmod(degrees, 90) == 0 || SCANNER_FAIL(scan, "a patch turns by multiples of 90 degrees");
}

static bool take_style(scanner *scan, patch_placement *patch)
{
    word name;
    if (!script_word(scan, &name, "a style")) {
        return false;
    }
    int style = word_index(name, PATCH_STYLE_NAMES);
    patch->style = style < 0 ? STYLE_COPY : (patch_style)style;
    return style >= 0 || SCANNER_FAIL(scan, "'%.*s' is no style of a patch", WORD_ARGUMENTS(name));
}

// As in ZDoom, a key that is not known is skipped, and so are its values.
static bool read_patch_key(scanner *scan, texture_definition *made, patch_placement *patch)
{
    word key;
    script_take(scan, ',');
    if (!script_word(scan, &key, "a key or '}'")) {
        return false;
    }
    patch->flips[0] |= word_is(key, "flipx");
    patch->flips[1] |= word_is(key, "flipy");
    patch->uses_origin |= word_is(key, "useoffsets");
    bool is_translation = word_index(key, "translation colormap") >= 0;
    made->has_translations |= is_translation;
    return is_translation           ? skip_list(scan)
           : word_is(key, "rotate") ? take_turn(scan, patch)
           : word_is(key, "blend")  ? take_tint(scan, patch)
           : word_is(key, "alpha")  ? script_fraction(scan, &patch->alpha)
                                    : !word_is(key, "style") || take_style(scan, patch);
}

static bool read_patch(definition_set *set, scanner *scan, texture_definition *made,
                       lump_space space)
{
    patch_placement patch = {.space = space, .alpha = 1};
    bool done = take_name(set, scan, &patch.name) && script_mark(scan, ',') &&
                take_pair(scan, &patch.x, &patch.y);
    for (bool has_keys = done && script_take(scan, '{');
         has_keys && done && !script_take(scan, '}');) {
        done = read_patch_key(scan, made, &patch);
    }
    if (done && *patch.name) {
        g_array_append_val(set->patches, patch);
        made->patch_count++;
    }
    return done;
}

static bool read_texture_key(definition_set *set, scanner *scan, texture_definition *made)
{
    word key;
    if (!script_word(scan, &key, "a key or '}'")) {
        return false;
    }
    int unused, axis = word_index(key, "xscale yscale"),
                kind = word_index(key, "patch graphic sprite");
    made->size.pans_in_world_units |= word_is(key, "worldpanning");
    made->size.is_null |= word_is(key, "nulltexture");
    return axis >= 0   ? take_scale(scan, &made->size.scale[axis])
           : kind >= 0 ? read_patch(set, scan, made, kind == 2 ? SPACE_SPRITES : SPACE_PATCHES)
           : word_is(key, "offset") ? take_pair(scan, &made->size.left, &made->size.top)
           : word_is(key, "offset2")
               ? take_pair(scan, &unused, &unused)
               : word_index(key, "worldpanning nulltexture nodecals notrim") >= 0 ||
                     SCANNER_FAIL(scan, "'%.*s' is no key of a texture", WORD_ARGUMENTS(key));
}

static bool read_texture(const definition_reader *work, scanner *scan, lump_space space)
{
    definition_set *set = work->set;
    texture_definition made = {
        .space = space, .rank = work->rank, .size = NO_PICTURE, .first_patch = set->patches->len};
    if (!take_name(set, scan, &made.name)) {
        return false;
    }
    made.is_optional = strcmp(made.name, "OPTIONAL") == 0 && script_peek(scan) != ',';
    bool done = (!made.is_optional || take_name(set, scan, &made.name)) && script_mark(scan, ',') &&
                take_pair(scan, &made.size.width, &made.size.height);
    for (bool has_keys = done && script_take(scan, '{');
         has_keys && done && !script_take(scan, '}');) {
        done = read_texture_key(set, scan, &made);
    }
    if (done) {
        g_hash_table_insert(set->by_name[space], (void *)made.name, g_memdup2(&made, sizeof made));
    }
    return done;
}

static bool omit_next_name(definition_set *set, scanner *scan, omission_kind kind)
{
    const char *name;
    if (!take_name(set, scan, &name)) {
        return false;
    }
    // A word that says which kind of picture is meant may come first.
    if (word_index((word){name, strlen(name)}, "optional wall texture flat sprite") >= 0 &&
        !take_name(set, scan, &name)) {
        return false;
    }
    g_hash_table_insert(set->omitted, (void *)name, g_memdup2(&kind, sizeof kind));
    return true;
}

static bool read_textures_statement(void *context, scanner *scan, word first)
{
    static const lump_space spaces[] = {SPACE_TEXTURES, SPACE_GLOBAL, SPACE_FLATS, SPACE_SPRITES,
                                        SPACE_PATCHES};
    const definition_reader *work = context;
    int kind = word_index(first, "texture walltexture flat sprite graphic");
    if (kind >= 0) {
        return read_texture(work, scan, spaces[kind]);
    }
    int other = word_index(first, "remap define notrim");
    if (other < 0) {
        return SCANNER_FAIL(scan, "expected the definition of a texture, not '%.*s'",
                            WORD_ARGUMENTS(first));
    }
    bool done = other == 2 || omit_next_name(work->set, scan, OMIT_REPLACEMENTS);
    word value = {0};
    do {
        done = done && script_word(scan, &value, "a value");
    } while (done && (word_is(value, "force32bit") || script_is_at_number(scan)));
    return done;
}

static bool read_animation_statement(void *set, scanner *scan, word first)
{
    return word_index(first, "texture flat warp warp2 cameratexture canvastexture firetexture") <
               0 ||
           omit_next_name(set, scan, OMIT_ANIMATIONS);
}

static bool read_effect_statement(void *set, scanner *scan, word first)
{
    return !word_is(first, "skybox") || omit_next_name(set, scan, OMIT_SKY_BOXES);
}

static void read_all(lump_stack *lumps, const char *name, statement_reader read, void *context)
{
    g_autoptr(GPtrArray) named = lumps_named(lumps, name);
    for (guint i = 0; i < named->len; i++) {
        script_read(lumps, named->pdata[i], read, context);
    }
}

void definitions_read(definition_set *set, lump_stack *lumps)
{
    *set =
        (definition_set){.names = g_string_chunk_new(1024),
                         .patches = g_array_new(FALSE, FALSE, sizeof(patch_placement)),
                         .omitted = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    for (lump_space space = SPACE_GLOBAL; space < SPACE_COUNT; space++) {
        set->by_name[space] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    }
    g_autoptr(GPtrArray) named = lumps_named(lumps, "TEXTURES");
    for (guint i = 0; i < named->len; i++) {
        const lump *text = named->pdata[i];
        script_read(lumps, text, read_textures_statement, &(definition_reader){set, text->rank});
    }
    read_all(lumps, "ANIMDEFS", read_animation_statement, set);
    read_all(lumps, "GLDEFS", read_effect_statement, set);
}

void definitions_free(definition_set *set)
{
    if (!set->names) {
        return;
    }
    for (lump_space space = SPACE_GLOBAL; space < SPACE_COUNT; space++) {
        g_hash_table_unref(set->by_name[space]);
    }
    g_hash_table_unref(set->omitted);
    g_array_unref(set->patches);
    g_string_chunk_free(set->names);
}

omission_kind definitions_omit(const definition_set *set, const char *name)
{
    const omission_kind *kind = g_hash_table_lookup(set->omitted, name);
    return kind ? *kind : OMISSION_KINDS;
}
