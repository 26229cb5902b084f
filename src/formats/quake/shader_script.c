// The game passes over much that it does not know, and scripts rely on that. So here any word that
// is no keyword is skipped, and a number that is missing is 0.
#include "formats/quake/shader_script.h"

#include "formats/archive/archive.h"
#include "formats/common/files.h"

// A larger number in a script reads as 0, which keeps products of them finite in a float.
#define LARGEST_NUMBER 1e9

// The next word on the same line. Braces are left for the caller, and quotes and brackets are
// dropped.
static word argument(scanner *scan)
{
    word text = {scan->at, 0};
    while (text.length == 0 && scanner_has_more(scan) && !strchr("{}", *scan->at)) {
        text = scanner_word(scan);
        for (; text.length > 0 && strchr("\"(", *text.start); text.length--) {
            text.start++;
        }
        for (; text.length > 0 && strchr("\")}{", text.start[text.length - 1]); text.length--) {
            scan->at -= text.start[text.length - 1] == '}' || text.start[text.length - 1] == '{';
        }
    }
    return text;
}

// The next word, on any line. It is empty at the end of the text.
static word next_word(scanner *scan)
{
    for (;;) {
        if (!scanner_has_more(scan)) {
            if (!scanner_next_line(scan)) {
                return (word){scan->at, 0};
            }
        } else if (g_str_has_prefix(scan->at, "/*")) {
            const char *end = strstr(scan->at + 2, "*/");
            scan->at = end ? end + 2 : scan->at + strlen(scan->at);
        } else if (strchr("{}", *scan->at)) {
            return (word){scan->at++, 1};
        } else {
            word text = argument(scan);
            if (text.length > 0) {
                return text;
            }
        }
    }
}

static float number(scanner *scan)
{
    word text = argument(scan);
    scanner at_number = *scan;
    at_number.at = text.start;
    (void)(scan->error->code == CLV_OK && scanner_lacks_decimal_comma(&at_number));
    double value = text.length > 0 ? g_ascii_strtod(text.start, NULL) : 0;
    return fabs(value) < LARGEST_NUMBER ? (float)value : 0;
}

static stage_blend parse_blend(scanner *scan)
{
    static const struct {
        const char *source, *destination; // NULL for any
        stage_blend blend;
    } rules[] = {
        {"add", NULL, STAGE_ADD},
        {"filter", NULL, STAGE_MULTIPLY},
        {"blend", NULL, STAGE_ALPHA},
        {"gl_zero", "gl_one", STAGE_KEEP},
        {"gl_zero", "gl_one_minus_src_color", STAGE_DARKEN},
        {"gl_zero", "gl_src_color", STAGE_MULTIPLY},
        {"gl_zero", NULL, STAGE_KEEP},
        {"gl_dst_color", "gl_src_color", STAGE_DOUBLE},
        {"gl_dst_color", "gl_one", STAGE_BRIGHTEN},
        {"gl_dst_color", NULL, STAGE_MULTIPLY},
        {NULL, "gl_zero", STAGE_REPLACE},
        {"gl_one", "gl_one_minus_src_alpha", STAGE_PREMULTIPLIED},
        {"gl_one", "gl_src_alpha", STAGE_REPLACE}, // what is behind only adds a shine
        {"gl_one_minus_src_alpha", "gl_src_alpha", STAGE_REPLACE},
        {"gl_src_alpha", "gl_one", STAGE_ADD_BY_ALPHA},
        {"gl_src_alpha", NULL, STAGE_ALPHA},
    };
    word source = argument(scan);
    word destination = word_index(source, "add filter blend") < 0 ? argument(scan) : source;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if ((!rules[i].source || word_is(source, rules[i].source)) &&
            (!rules[i].destination || word_is(destination, rules[i].destination))) {
            return rules[i].blend;
        }
    }
    return STAGE_ADD;
}

// Reads a wave, "function base amplitude phase frequency", and returns the middle of its range
// after the game's clamping.
static float mean_of_wave(scanner *scan)
{
    bool is_saw = word_index(argument(scan), "sawtooth inversesawtooth") >= 0;
    float base = number(scan), amplitude = number(scan);
    double one_end = is_saw ? base : base - amplitude;
    return (float)(clamp(one_end, 0, 1) + clamp(base + amplitude, 0, 1)) / 2;
}

static void parse_color(scanner *scan, shader_stage *stage)
{
    word kind = argument(scan);
    float level = word_is(kind, "wave") ? mean_of_wave(scan) : 1;
    for (size_t i = 0; i < 3; i++) {
        stage->color[i] = word_is(kind, "const") ? (float)clamp(number(scan), 0, 1) : level;
    }
    stage->has_vertex_color = word_index(kind, "vertex exactvertex lightingdiffuse") >= 0;
}

static void parse_alpha(scanner *scan, shader_stage *stage)
{
    word kind = argument(scan);
    stage->opacity = word_is(kind, "wave")               ? mean_of_wave(scan)
                     : word_is(kind, "const")            ? (float)clamp(number(scan), 0, 1)
                     : word_is(kind, "lightingspecular") ? 0.1F
                                                         : 1;
    stage->has_vertex_alpha = word_is(kind, "vertex");
}

static void parse_motion(scanner *scan, shader_stage *stage)
{
    word kind = argument(scan);
    for (size_t i = 0; i < 2; i++) {
        if (word_is(kind, "scroll")) {
            stage->scroll[i] += number(scan);
        } else if (word_is(kind, "scale")) {
            float factor = number(scan);
            stage->scale[i] *= factor;
            stage->scroll[i] *= factor;
        }
    }
    stage->stretch *= word_is(kind, "stretch") ? mean_of_wave(scan) : 1;
    stage->warps |= word_index(kind, "turb rotate stretch transform") >= 0;
    stage->moves |= word_index(kind, "scroll turb rotate stretch") >= 0;
}

static void parse_images(scanner *scan, shader_stage *stage, size_t most)
{
    stage->frame_count = 0;
    for (word name; stage->frame_count < most && (name = argument(scan)).length > 0;) {
        if (strchr("$*", *name.start)) {
            stage->is_lightmap = word_is(name, "$lightmap");
            return;
        }
        stage->frames[stage->frame_count++] = name;
    }
}

static shader_stage parse_stage(scanner *scan)
{
    shader_stage stage = {.color = {1, 1, 1}, .opacity = 1, .scale = {1, 1}, .stretch = 1};
    for (word key; (key = next_word(scan)).length > 0 && !word_is(key, "}");) {
        if (word_is(key, "map") || word_is(key, "clampmap")) {
            stage.is_clamped = word_is(key, "clampmap");
            parse_images(scan, &stage, 1);
        } else if (word_is(key, "animmap")) {
            stage.frames_a_second = number(scan);
            parse_images(scan, &stage, STAGE_FRAMES);
        } else if (word_is(key, "blendfunc")) {
            stage.blend = parse_blend(scan);
        } else if (word_is(key, "alphafunc")) {
            word test = argument(scan);
            stage.cutoff = word_is(test, "gt0") ? 1.0F / 255 : 0.5F;
            stage.test = word_is(test, "lt128") ? CLV_ALPHA_LESS : CLV_ALPHA_GREATER;
        } else if (word_is(key, "rgbgen")) {
            parse_color(scan, &stage);
        } else if (word_is(key, "alphagen")) {
            parse_alpha(scan, &stage);
        } else if (word_is(key, "tcgen") || word_is(key, "texgen")) {
            stage.is_environment = word_is(argument(scan), "environment");
        } else if (word_is(key, "tcmod")) {
            parse_motion(scan, &stage);
        }
        stage.is_detail |= word_is(key, "detail");
        stage.writes_depth |= word_is(key, "depthwrite");
    }
    return stage;
}

static void parse_surface(scanner *scan, shader *found)
{
    static const struct {
        const char *names;
        substance substance;
    } kinds[] = {
        // Each wins over those above it.
        {"nonsolid fog", SUBSTANCE_MIST},
        {"monsterclip botclip donotenter nodrop clusterportal lightgrid", SUBSTANCE_NOTHING},
        {"playerclip", SUBSTANCE_CLIP},
        {"hint areaportal", SUBSTANCE_HINT},
        {"origin", SUBSTANCE_ORIGIN},
        {"sky", SUBSTANCE_SKY},
        {"water", SUBSTANCE_WATER},
        {"slime", SUBSTANCE_SLIME},
        {"lava", SUBSTANCE_LAVA},
    };
    word name = argument(scan);
    for (size_t i = COUNT_OF(kinds); i-- > 0 && kinds[i].substance != found->kind.substance;) {
        if (word_index(name, kinds[i].names) >= 0) {
            found->kind.substance = kinds[i].substance;
        }
    }
    if (word_is(name, "trans") && found->kind.substance == SUBSTANCE_SOLID) {
        found->kind.substance = SUBSTANCE_WINDOW;
    }
    found->kind.is_hidden |= word_is(name, "nodraw");
    found->kind.is_detail |= word_is(name, "detail");
    found->kind.is_splitter |= word_index(name, "hint areaportal") >= 0;
}

static void parse_deformation(scanner *scan, shader *found)
{
    word kind = argument(scan);
    found->is_billboard |= word_is(kind, "autosprite");
    found->deforms |= !word_is(kind, "autosprite");
    found->is_two_sided |= word_index(kind, "autosprite autosprite2") >= 0;
    if (word_is(kind, "move")) {
        float way[3];
        for (size_t i = 0; i < 3; i++) {
            way[i] = number(scan);
        }
        // Particles differ only in the phase of a sawtooth.
        bool is_saw = word_is(argument(scan), "sawtooth");
        double base = number(scan), amplitude = number(scan), phase = number(scan);
        found->shift = vec3_add_scaled(found->shift, vec3_from_floats(way),
                                       base + (is_saw ? amplitude * (phase - floor(phase)) : 0));
    }
}

static shader parse_shader(scanner *scan)
{
    shader found = {.kind.opacity = 1};
    for (word key; (key = next_word(scan)).length > 0 && !word_is(key, "}");) {
        if (word_is(key, "{")) {
            shader_stage stage = parse_stage(scan);
            if (found.stage_count < SHADER_STAGES) {
                found.stages[found.stage_count++] = stage;
            }
        } else if (word_is(key, "surfaceparm")) {
            parse_surface(scan, &found);
        } else if (word_is(key, "cull")) {
            word side = argument(scan);
            found.is_two_sided = word_index(side, "none disable twosided") >= 0;
            found.is_inside_out = word_index(side, "back backside backsided") >= 0;
        } else if (word_is(key, "skyparms")) {
            found.kind.substance = SUBSTANCE_SKY;
            found.sky_box = argument(scan);
            found.cloud_height = number(scan);
        } else if (word_is(key, "fogparms")) {
            found.is_fog = true;
            for (size_t i = 0; i < 3; i++) {
                found.fog_color[i] = (float)clamp(number(scan), 0, 1);
            }
        } else if (word_is(key, "deformvertexes")) {
            parse_deformation(scan, &found);
        }
        found.is_decal |= word_is(key, "polygonoffset");
        found.is_portal |= word_is(key, "portal");
    }
    if (found.kind.is_hidden && found.kind.substance == SUBSTANCE_MIST) {
        found.kind.substance = SUBSTANCE_NOTHING;
    }
    return found;
}

static char *key_of(const char *name)
{
    char *key = archive_key(name), *dot = strrchr(key, '.');
    if (dot && !strchr(dot, '/')) {
        *dot = '\0';
    }
    return key;
}

// Within one file the first of a name counts. Returns whether the braces match.
static bool index_script(shader_scripts *scripts, GBytes *text)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    scanner scan = scanner_start(text, (scanner_syntax){.comment = "//"}, NULL);
    size_t depth = 0;
    for (word name = {"", 0}, next; (next = next_word(&scan)).length > 0; name = next) {
        if (word_is(next, "{") && depth++ == 0) {
            g_autofree char *given = g_strndup(name.start, name.length);
            if (g_hash_table_add(seen, key_of(given))) {
                g_hash_table_insert(scripts->starts, key_of(given), g_memdup2(&scan, sizeof scan));
            }
        }
        depth -= depth > 0 && word_is(next, "}");
    }
    return depth == 0;
}

void shader_scripts_open(shader_scripts *scripts, search_path *places, clv_source *source)
{
    *scripts =
        (shader_scripts){source, g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_auto(GStrv) names = search_path_list(places, "scripts", ".shader");
    for (char **name = names; *name; name++) {
        g_autoptr(GBytes) bytes = search_path_read(places, *name);
        clv_error cause = {0};
        GBytes *text = bytes_as_text(bytes, &cause);
        if (text) {
            g_ptr_array_add(scripts->texts, text);
        }
        if (bytes && (!text || !index_script(scripts, text))) {
            source_warn(source, WARNING_MISSING_FILE, "cannot use all of %s: %s", *name,
                        text ? "a brace is never closed" : cause.message);
        }
    }
}

void shader_scripts_close(shader_scripts *scripts)
{
    g_ptr_array_unref(scripts->texts);
    g_hash_table_unref(scripts->starts);
}

bool shader_scripts_find(const shader_scripts *scripts, const char *name, shader *found)
{
    g_autofree char *key = key_of(name);
    const scanner *start = g_hash_table_lookup(scripts->starts, key);
    if (start) {
        scanner scan = *start;
        clv_error fault = {0};
        scan.error = &fault;
        *found = parse_shader(&scan);
        if (fault.code != CLV_OK) {
            source_warn(scripts->source, WARNING_ASSUMED, "shader \"%s\": %s", name, fault.message);
        }
    }
    return start != NULL;
}
