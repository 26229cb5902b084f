// The game passes over much that it does not know, and scripts rely on that. So here any word that
// is no keyword is skipped, and a number that is missing is 0.
#include "formats/quake/shader_script.h"

#include "formats/archive/archive.h"
#include "formats/common/files.h"
#include "source/stages.h"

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

// The picture has no alpha, so the factors that use it are constants.
static clv_factor factor_of(word name)
{
    static const clv_factor factors[] = {CLV_FACTOR_ZERO,
                                         CLV_FACTOR_ZERO,
                                         CLV_FACTOR_ZERO,
                                         CLV_FACTOR_SRC_COLOR,
                                         CLV_FACTOR_ONE_MINUS_SRC_COLOR,
                                         CLV_FACTOR_SRC_ALPHA,
                                         CLV_FACTOR_ONE_MINUS_SRC_ALPHA,
                                         CLV_FACTOR_DST_COLOR,
                                         CLV_FACTOR_ONE_MINUS_DST_COLOR};
    int index =
        word_index(name, "gl_zero gl_one_minus_dst_alpha gl_src_alpha_saturate gl_src_color "
                         "gl_one_minus_src_color gl_src_alpha gl_one_minus_src_alpha "
                         "gl_dst_color gl_one_minus_dst_color");
    return index < 0 ? CLV_FACTOR_ONE : factors[index];
}

static stage_blend nearest_blend(clv_factor source, clv_factor destination)
{
    if (source == CLV_FACTOR_ZERO) {
        return destination == CLV_FACTOR_ONE_MINUS_SRC_COLOR ? STAGE_DARKEN
               : destination == CLV_FACTOR_SRC_COLOR         ? STAGE_MULTIPLY
                                                             : STAGE_KEEP;
    }
    if (source == CLV_FACTOR_DST_COLOR) {
        return destination == CLV_FACTOR_SRC_COLOR ? STAGE_DOUBLE
               : destination == CLV_FACTOR_ONE     ? STAGE_BRIGHTEN
                                                   : STAGE_MULTIPLY;
    }
    if (source == CLV_FACTOR_SRC_ALPHA && destination != CLV_FACTOR_ZERO) {
        return destination == CLV_FACTOR_ONE ? STAGE_ADD_BY_ALPHA : STAGE_ALPHA;
    }
    // By the source's alpha, what is behind only adds a shine.
    if (destination == CLV_FACTOR_ZERO || destination == CLV_FACTOR_SRC_ALPHA) {
        return STAGE_REPLACE;
    }
    return destination == CLV_FACTOR_ONE_MINUS_SRC_ALPHA ? STAGE_PREMULTIPLIED : STAGE_ADD;
}

static void parse_blend(scanner *scan, shader_stage *stage)
{
    static const clv_factor named[][2] = {{CLV_FACTOR_ONE, CLV_FACTOR_ONE},
                                          {CLV_FACTOR_DST_COLOR, CLV_FACTOR_ZERO},
                                          {CLV_FACTOR_SRC_ALPHA, CLV_FACTOR_ONE_MINUS_SRC_ALPHA}};
    word first = argument(scan);
    int index = word_index(first, "add filter blend");
    stage->whole.source = index < 0 ? factor_of(first) : named[index][0];
    stage->whole.destination = index < 0 ? factor_of(argument(scan)) : named[index][1];
    stage->blend = nearest_blend(stage->whole.source, stage->whole.destination);
}

static clv_wave parse_wave_values(scanner *scan, clv_wave_shape shape)
{
    clv_wave wave = {.shape = shape};
    wave.base = number(scan);
    wave.amplitude = number(scan);
    wave.phase = number(scan);
    wave.frequency = number(scan);
    return wave;
}

// "function base amplitude phase frequency". A function that is unknown is a sine.
static clv_wave parse_wave(scanner *scan)
{
    int index = word_index(argument(scan), "sin triangle square sawtooth inversesawtooth noise");
    return parse_wave_values(scan, (clv_wave_shape)(CLV_WAVE_SINE + MAX(index, 0)));
}

// The middle of its range after the game's clamping.
static float mean_of(clv_wave wave)
{
    bool is_saw = wave.shape == CLV_WAVE_SAWTOOTH || wave.shape == CLV_WAVE_INVERSE_SAWTOOTH;
    double one_end = is_saw ? wave.base : wave.base - wave.amplitude;
    return (float)(clamp(one_end, 0, 1) + clamp(wave.base + wave.amplitude, 0, 1)) / 2;
}

static void parse_color(scanner *scan, shader_stage *stage)
{
    word kind = argument(scan);
    clv_stage *whole = &stage->whole;
    bool is_wave = word_is(kind, "wave"), is_constant = word_is(kind, "const");
    whole->color_wave = is_wave ? parse_wave(scan) : (clv_wave){.shape = CLV_WAVE_NONE};
    float level = is_wave ? mean_of(whole->color_wave) : 1;
    bool is_dimmed = word_index(kind, "identitylighting vertex oneminusvertex") >= 0;
    for (size_t i = 0; i < 3; i++) {
        stage->color[i] = is_constant ? (float)clamp(number(scan), 0, 1) : level;
        whole->color[i] = is_constant ? stage->color[i] : is_dimmed ? IDENTITY_LIGHT : 1;
    }
    if (whole->color_wave.shape != CLV_WAVE_NOISE) {
        whole->color_wave.base *= IDENTITY_LIGHT;
        whole->color_wave.amplitude *= IDENTITY_LIGHT;
    }
    stage->has_vertex_color = word_index(kind, "vertex exactvertex lightingdiffuse") >= 0;
    whole->color_tint = stage->has_vertex_color           ? CLV_TINT_VERTEX
                        : word_is(kind, "oneminusvertex") ? CLV_TINT_ONE_MINUS_VERTEX
                                                          : CLV_TINT_NONE;
    if (word_is(kind, "vertex") && whole->opacity_tint == CLV_TINT_NONE && whole->opacity == 1 &&
        whole->opacity_wave.shape == CLV_WAVE_NONE) {
        whole->opacity_tint = CLV_TINT_VERTEX;
    }
}

static void parse_alpha(scanner *scan, shader_stage *stage)
{
    word kind = argument(scan);
    clv_stage *whole = &stage->whole;
    whole->opacity_wave =
        word_is(kind, "wave") ? parse_wave(scan) : (clv_wave){.shape = CLV_WAVE_NONE};
    whole->opacity = word_is(kind, "const") ? (float)clamp(number(scan), 0, 1) : 1;
    whole->opacity_tint = word_is(kind, "vertex")             ? CLV_TINT_VERTEX
                          : word_is(kind, "oneminusvertex")   ? CLV_TINT_ONE_MINUS_VERTEX
                          : word_is(kind, "lightingspecular") ? CLV_TINT_SPECULAR
                                                              : CLV_TINT_NONE;
    stage->opacity = word_is(kind, "wave")                      ? mean_of(whole->opacity_wave)
                     : whole->opacity_tint == CLV_TINT_SPECULAR ? 0.1F
                                                                : whole->opacity;
    stage->has_vertex_alpha = word_is(kind, "vertex");
}

static void parse_coordinates(scanner *scan, shader_stage *stage)
{
    word kind = argument(scan);
    stage->is_environment = word_is(kind, "environment");
    stage->whole.coordinates = stage->is_environment       ? CLV_COORDINATES_REFLECTION
                               : word_is(kind, "lightmap") ? CLV_COORDINATES_LIGHTMAP_UV
                               : word_is(kind, "vector")   ? CLV_COORDINATES_POSITION
                                                           : CLV_COORDINATES_UV;
    for (size_t i = 0; word_is(kind, "vector") && i < 6; i++) {
        stage->whole.axes[i / 3][i % 3] = number(scan);
    }
}

static clv_uv_step parse_step(scanner *scan, word kind)
{
    if (word_is(kind, "scale")) {
        float across = number(scan);
        return uv_scaling(across, number(scan));
    }
    if (word_is(kind, "stretch")) {
        return (clv_uv_step){CLV_UV_STRETCH, .wave = parse_wave(scan)};
    }
    if (word_is(kind, "turb")) {
        return (clv_uv_step){CLV_UV_TURBULENCE, .wave = parse_wave_values(scan, CLV_WAVE_SINE)};
    }
    clv_uv_step step = {.kind = word_is(kind, "transform") ? CLV_UV_TRANSFORM
                                : word_is(kind, "scroll")  ? CLV_UV_SCROLL
                                : word_is(kind, "rotate")  ? CLV_UV_ROTATE
                                                           : CLV_UV_NONE};
    static const size_t counts[] = {
        [CLV_UV_TRANSFORM] = 6, [CLV_UV_SCROLL] = 2, [CLV_UV_ROTATE] = 1};
    for (size_t i = 0; i < counts[step.kind]; i++) {
        step.values[i] = number(scan);
    }
    return step;
}

static void parse_motion(scanner *scan, shader_stage *stage)
{
    word kind = argument(scan);
    clv_uv_step step = parse_step(scan, kind);
    if (stage->step_count == STAGE_STEPS) {
        return;
    }
    stage->whole.steps[stage->step_count++] = step;
    for (size_t i = 0; i < 2; i++) {
        float factor = word_is(kind, "scale") ? step.values[3 * i] : 1;
        stage->scale[i] *= factor;
        stage->scroll[i] =
            stage->scroll[i] * factor + (step.kind == CLV_UV_SCROLL ? step.values[i] : 0);
    }
    stage->stretch *= step.kind == CLV_UV_STRETCH ? mean_of(step.wave) : 1;
    stage->moves |= step.kind > CLV_UV_TRANSFORM;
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
    shader_stage stage = {.whole = clv_plain_stage(),
                          .color = {1, 1, 1},
                          .opacity = 1,
                          .scale = {1, 1},
                          .stretch = 1};
    bool has_color = false;
    for (word key; (key = next_word(scan)).length > 0 && !word_is(key, "}");) {
        if (word_is(key, "map") || word_is(key, "clampmap")) {
            stage.is_clamped = word_is(key, "clampmap");
            parse_images(scan, &stage, 1);
        } else if (word_is(key, "animmap")) {
            stage.frames_a_second = number(scan);
            parse_images(scan, &stage, STAGE_FRAMES);
        } else if (word_is(key, "blendfunc")) {
            parse_blend(scan, &stage);
        } else if (word_is(key, "alphafunc")) {
            word test = argument(scan);
            stage.cutoff = word_is(test, "gt0") ? 1.0F / 255 : 0.5F;
            stage.test = word_is(test, "lt128") ? CLV_ALPHA_LESS : CLV_ALPHA_GREATER;
        } else if (word_is(key, "rgbgen")) {
            parse_color(scan, &stage);
            has_color = true;
        } else if (word_is(key, "alphagen")) {
            parse_alpha(scan, &stage);
        } else if (word_is(key, "tcgen") || word_is(key, "texgen")) {
            parse_coordinates(scan, &stage);
        } else if (word_is(key, "depthfunc")) {
            stage.whole.is_masked = word_is(argument(scan), "equal");
        } else if (word_is(key, "tcmod")) {
            parse_motion(scan, &stage);
        }
        stage.is_detail |= word_is(key, "detail");
        stage.writes_depth |= word_is(key, "depthwrite");
    }
    clv_stage *whole = &stage.whole;
    whole->cutoff = stage.cutoff;
    whole->test = stage.test;
    whole->wrap[0] = whole->wrap[1] = stage.is_clamped ? CLV_WRAP_CLAMP : CLV_WRAP_REPEAT;
    if (!has_color && (whole->source == CLV_FACTOR_ONE || whole->source == CLV_FACTOR_SRC_ALPHA)) {
        whole->color[0] = whole->color[1] = whole->color[2] = IDENTITY_LIGHT;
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
    found->is_two_sided |= word_index(kind, "autosprite autosprite2") >= 0;
    clv_wave wave = {.shape = CLV_WAVE_NONE};
    float way[3] = {0}, spread = 0, per_u = 0;
    if (word_is(kind, "move")) {
        for (size_t i = 0; i < 3; i++) {
            way[i] = number(scan);
        }
        wave = parse_wave(scan);
        // Particles differ only in the phase of their waves.
        found->shift = vec3_add_scaled(found->shift, vec3_from_floats(way), wave_at(&wave, 0));
        if (vec3_is_zero(vec3_from_floats(way))) {
            return;
        }
    } else if (word_is(kind, "wave")) {
        float length = number(scan);
        wave = parse_wave(scan);
        spread = wave.frequency == 0 ? 0 : fabsf(length) > 1e-6F ? 1 / length : 100;
    } else if (word_is(kind, "bulge")) {
        per_u = (float)(number(scan) / radians(360));
        wave = (clv_wave){CLV_WAVE_SINE, .amplitude = number(scan)};
        wave.frequency = (float)(number(scan) / radians(360));
    }
    if (wave.shape == CLV_WAVE_NONE || found->sway.shape != CLV_WAVE_NONE) {
        found->has_other_deformation |= !word_is(kind, "autosprite");
        return;
    }
    found->sway = wave;
    memcpy(found->sway_direction, way, sizeof way);
    found->sway_spread = spread;
    found->sway_per_u = per_u;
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
            found.fog_depth = fmaxf(number(scan), 1);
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
