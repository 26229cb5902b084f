#include "cli/arguments.h"

#include "base/input_limits.h"
#include "document/part_rules.h"
#include "formats/heightmap/lighting.h"
#include "solid/section.h"

#include <getopt.h>
#include <glib.h>
#include <stdio.h>

// The least value of an option that must be above 0. Such values are divided by.
#define LEAST_POSITIVE 1e-9

// Each parser stores a value in `field`, or returns false.
typedef struct option_row option_row;
typedef bool (*value_parser)(const option_row *row, const char *text, void *field);

struct option_row {
    const char *name;
    const char *value; // its name in the help; NULL for a flag
    value_parser parse;
    size_t offset;
    const char *help;
    double least, most;
    const char *const *choices;
};

static bool parse_flag(G_GNUC_UNUSED const option_row *row, G_GNUC_UNUSED const char *text,
                       void *field)
{
    *(bool *)field = true;
    return true;
}

static bool parse_text(G_GNUC_UNUSED const option_row *row, const char *text, void *field)
{
    *(const char **)field = text;
    return text[0] != '\0';
}

static bool parse_data_path(G_GNUC_UNUSED const option_row *row, const char *text, void *field)
{
    arguments *given = field;
    return ARRAY_PUSH(given->data_paths, text);
}

// Exactly `count` numbers within the row's range, parted by one of the separators.
static bool parse_numbers(const option_row *row, const char *text, const char *separators,
                          size_t count, double *values)
{
    g_auto(GStrv) parts = g_strsplit_set(text, separators, -1);
    bool valid = g_strv_length(parts) == count;
    for (size_t i = 0; valid && i < count; i++) {
        char *end;
        values[i] = g_ascii_strtod(g_strstrip(parts[i]), &end);
        valid =
            end != parts[i] && *end == '\0' && values[i] >= row->least && values[i] <= row->most;
    }
    return valid;
}

static bool parse_number(const option_row *row, const char *text, void *field)
{
    return parse_numbers(row, text, "", 1, field);
}

static bool parse_int(const option_row *row, const char *text, void *field)
{
    double value = 0;
    if (!parse_number(row, text, &value) || value != floor(value)) {
        return false;
    }
    *(int *)field = (int)value;
    return true;
}

static bool parse_count(const option_row *row, const char *text, void *field)
{
    int value = 0;
    bool valid = parse_int(row, text, &value);
    *(size_t *)field = (size_t)value;
    return valid;
}

static bool parse_megabytes(const option_row *row, const char *text, void *field)
{
    bool valid = parse_count(row, text, field);
    *(size_t *)field *= 1000000;
    return valid;
}

static bool parse_point(const option_row *row, const char *text, void *field)
{
    double values[3] = {0};
    bool valid = parse_numbers(row, text, ",", 3, values);
    *(clv_vec3 *)field = (clv_vec3){values[0], values[1], values[2]};
    return valid;
}

static bool parse_eye(const option_row *row, const char *text, void *field)
{
    camera_request *request = field;
    request->has_eye = true;
    return parse_point(row, text, &request->eye);
}

static bool parse_target(const option_row *row, const char *text, void *field)
{
    camera_request *request = field;
    request->has_target = true;
    return parse_point(row, text, &request->target);
}

static bool parse_direction(const option_row *row, const char *text, void *field)
{
    return parse_point(row, text, field) && vec3_length(*(clv_vec3 *)field) > 0;
}

static bool parse_scroll(const option_row *row, const char *text, void *field)
{
    oblique_request *request = field;
    request->has_scroll = true;
    return parse_numbers(row, text, ",", 2, request->scroll);
}

static bool parse_lift(const option_row *row, const char *text, void *field)
{
    oblique_request *request = field;
    request->has_lift = true;
    return parse_number(row, text, &request->lift);
}

static bool parse_sides(const option_row *row, const char *text, int *width, int *height)
{
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", -1);
    return g_strv_length(sides) == 2 && parse_int(row, sides[0], width) &&
           parse_int(row, sides[1], height);
}

static bool parse_size(const option_row *row, const char *text, void *field)
{
    frame_settings *frame = field;
    return parse_sides(row, text, &frame->width, &frame->height);
}

static bool parse_raw_size(const option_row *row, const char *text, void *field)
{
    int *sides = field;
    return parse_sides(row, text, &sides[0], &sides[1]);
}

static bool parse_color(G_GNUC_UNUSED const option_row *row, const char *text, void *field)
{
    text += text[0] == '#';
    guint64 value = 0;
    bool valid =
        strlen(text) == 6 && g_ascii_string_to_unsigned(text, 16, 0, 0xffffff, &value, NULL);
    memcpy(field, (uint8_t[]){(uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value}, 3);
    return valid;
}

static bool parse_opacity(const option_row *row, const char *text, void *field)
{
    frame_settings *frame = field;
    frame->xray = true;
    return parse_number(row, text, &frame->xray_opacity);
}

static bool parse_time(const option_row *row, const char *text, void *field)
{
    frame_settings *frame = field;
    frame->paused = true;
    return parse_number(row, text, &frame->time);
}

static bool parse_body(G_GNUC_UNUSED const option_row *row, const char *text, void *field)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    bool valid = parts[0] != NULL;
    for (char **part = parts; valid && *part; part++) {
        g_auto(GStrv) pair = g_strsplit(*part, "=", 2);
        const body_key *key = body_keys;
        valid = g_strv_length(pair) == 2;
        while (valid && key->name && g_ascii_strcasecmp(key->name, g_strstrip(pair[0])) != 0) {
            key++;
        }
        valid = valid && key->name &&
                parse_number(&(option_row){.least = LEAST_POSITIVE, .most = key->most}, pair[1],
                             body_value(field, key));
    }
    return valid;
}

// The field is an enum whose values are in the order of the choices.
static bool parse_choice(const option_row *row, const char *text, void *field)
{
    for (unsigned i = 0; row->choices[i]; i++) {
        if (g_ascii_strcasecmp(text, row->choices[i]) == 0) {
            memcpy(field, &i, sizeof i);
            return true;
        }
    }
    return false;
}

// "parallel" is another spelling of "orthographic".
static bool parse_view(const option_row *row, const char *text, void *field)
{
    return parse_choice(row, g_ascii_strcasecmp(text, "parallel") == 0 ? "orthographic" : text,
                        field);
}

static bool parse_visibility(const option_row *row, const char *text, void *field)
{
    arguments *given = field;
    given->has_visibility = true;
    return parse_choice(row, text, &given->visibility);
}

static bool parse_skill(const option_row *row, const char *text, void *field)
{
    play_request *play = field;
    play->has_skill = true;
    return parse_int(row, text, &play->skill);
}

static bool parse_game_mode(const option_row *row, const char *text, void *field)
{
    play_request *play = field;
    play->has_mode = true;
    return parse_choice(row, text, &play->mode);
}

static bool parse_cut(const option_row *row, const char *text, void *field)
{
    annotation_request *request = field;
    request->has_cut = true;
    return parse_number(row, text, &request->cut);
}

static bool parse_section(const option_row *row, const char *text, void *field)
{
    frame_inspection *shown = field;
    double values[4] = {0};
    shown->has_section = parse_numbers(row, text, ",", 4, values);
    shown->section = (clv_plane){{values[0], values[1], values[2]}, values[3]};
    return shown->has_section && section_check_plane(&shown->section, NULL);
}

static bool parse_part_rule(const option_row *row, const char *text, void *field)
{
    arguments *given = field;
    part_rule made = {text, .before = given->reading.part_rules};
    while (strcmp(part_action_names[made.action], row->name) != 0) {
        made.action++;
    }
    given->reading.part_rules = arena_copy(&given->part_rules, &made, sizeof made);
    return given->reading.part_rules && text[0] != '\0';
}

static bool parse_azimuth(const option_row *row, const char *text, void *field)
{
    double azimuth = compass_azimuth(text);
    bool valid = !isnan(azimuth) || parse_number(row, text, &azimuth);
    *(clv_vec3 *)field = light_from(azimuth, 0);
    return valid;
}

static bool parse_sun(const option_row *row, const char *text, void *field)
{
    double angles[2] = {0};
    bool valid = parse_numbers(row, text, ",", 2, angles);
    *(clv_vec3 *)field = light_from(angles[0], angles[1]);
    return valid && angles[1] >= LOWEST_SUN && angles[1] <= HIGHEST_SUN;
}

static const char *const thoroughness[] = {"none", "fast", "full", NULL};
static const char *const bsp_versions[] = {"auto", "29", "2", NULL};
static const char *const efforts[] = {"normal", "fast", "best", NULL};
static const char *const node_formats[] = {"auto", "vanilla", "extended", "gl", "keep", NULL};
static const char *const reject_modes[] = {"full", "empty", "keep", NULL};
static const char *const blockmap_modes[] = {"build", "keep", "empty", NULL};
static const char *const views[] = {"perspective", "top", "oblique", "orthographic", "map", NULL};
static const char *const byte_orders[] = {"assumed", "little", "big", NULL};
static const char *const encodings[] = {"recognised", "grey", "terrarium", "terrain-rgb", NULL};

#define AT(field) offsetof(arguments, field)
#define ANYWHERE .least = -LIMIT_COORDINATE, .most = LIMIT_COORDINATE
#define ABOVE_0 .least = LEAST_POSITIVE, .most = 1e9

// clang-format off
static const option_row rows[] = {
    {"output", "FILE", parse_text, AT(output), .help = "the file to write; also -o"},
    {"json", NULL, parse_flag, AT(json), .help = "print the result as JSON"},
    {"solids", NULL, parse_flag, AT(solids), .help = "export the solid cells, a convex decomposition"},
    {"cells", NULL, parse_flag, AT(cells), .help = "export the open cells"},
    {"colliders", NULL, parse_flag, AT(wants_colliders), .help = "export, or show, all that stops a player as convex hulls"},
    {"pieces", "N", parse_count, AT(colliders.pieces), "merge the colliders into this many", .least = 1, .most = INT32_MAX},
    {"error", "E", parse_number, AT(colliders.error), "merge them while none stands out further than this", .least = 1e-30, .most = LIMIT_COORDINATE},
    {"corners", "N", parse_count, AT(colliders.corners), "the most in one collider; default 255", .least = 4, .most = INT32_MAX},
    {"thickness", "T", parse_number, AT(colliders.thickness), "of thin surfaces, as colliders or brushes", .least = 1e-30, .most = LIMIT_COORDINATE},
    {"engine", "NAME", parse_choice, AT(engine), "whose names colliders get", .choices = engine_names},
    {"with-surfaces", NULL, parse_flag, AT(with_surfaces), .help = "export the visible surfaces beside the colliders"},
    {"grid", "G", parse_number, AT(grid), "put the corners of a .map's brushes on this grid", ABOVE_0},
    {"hide", "NAME", parse_part_rule, 0, .help = "leave out a part or a group; * and ? match; repeatable"},
    {"isolate", "NAME", parse_part_rule, 0, .help = "leave out all the others"},
    {"ghost", "NAME", parse_part_rule, 0, .help = "make it faint and transparent"},
    {"scale", "K", parse_number, AT(scale), "multiply exported coordinates; default 1", ABOVE_0},
    {"map", "NAME", parse_text, AT(reading.map), .help = "which map of a file that holds several"},
    {"data", "PATH", parse_data_path, 0, .help = "a WAD, archive or folder of textures; repeatable"},
    {"threads", "N", parse_int, AT(compiling.threads), "default: all cores",
     .least = 1, .most = 256},
    {"splitter", "NAME", parse_choice, AT(compiling.splitter), "how planes are chosen",
     .choices = splitter_names},
    {"effort", "NAME", parse_choice, AT(compiling.effort), "how many planes are tried",
     .choices = efforts},
    {"max-fragments", "N", parse_count, AT(compiling.max_fragments),
     "default: 2 million, and 4 for each polygon", .least = 1, .most = INT32_MAX},
    {"tolerance", "T", parse_number, AT(reading.tolerance),
     "what is nearer than this coincides; default: from the level's size", .least = 1e-30, .most = LIMIT_COORDINATE},
    {"no-cells", NULL, parse_flag, AT(skips_cells), .help = "info: leave out the cells, which take longest"},
    {"nodes", "NAME", parse_choice, AT(rebuilding.nodes), "a WAD's nodes", .choices = node_formats},
    {"with-gl", NULL, parse_flag, AT(rebuilding.adds_gl_nodes), .help = "add GL nodes beside those"},
    {"compress", NULL, parse_flag, AT(rebuilding.compresses), .help = "compress extended or GL nodes"},
    {"reject", "NAME", parse_choice, AT(rebuilding.reject), "a WAD's REJECT",
     .choices = reject_modes},
    {"blockmap", "NAME", parse_choice, AT(rebuilding.blockmap), "a WAD's BLOCKMAP",
     .choices = blockmap_modes},
    {"in-place", NULL, parse_flag, AT(in_place), .help = "build a WAD's nodes into the same file"},
    {"vis", "NAME", parse_visibility, 0, "the PVS; default: full in a .bsp, else none",
     .choices = thoroughness},
    {"light", "NAME", parse_choice, AT(light), "baking; default: full", .choices = thoroughness},
    {"bsp", "NAME", parse_choice, AT(bsp), "a .bsp's format", .choices = bsp_versions},
    {"only-entities", NULL, parse_flag, AT(only_entities), .help = "replace a .bsp's entities, and keep the rest"},
    {"prt", NULL, parse_flag, AT(writes_portals), .help = "write a .bsp's portals beside it, for an editor"},
    {"strict", NULL, parse_flag, AT(strict), .help = "a leak or an error fails; the walker obeys locks and switches"},
    {"skill", "N", parse_skill, AT(reading.play), "default: 3 in Doom, 1 in Quake", .least = 0, .most = 5},
    {"game-mode", "NAME", parse_game_mode, AT(reading.play), "which entities are there", .choices = game_mode_names},
    {"problems", NULL, parse_flag, AT(annotations.shows_problems), .help = "mark the problems, and the way to the exit"},
    {"entities", NULL, parse_flag, AT(reading.shows_entities), .help = "draw entities, triggers, clip brushes and targets"},
    {"heat", NULL, parse_flag, AT(annotations.shows_heat), .help = "what the game pays to draw, from every place"},
    {"cut", "Z", parse_cut, AT(annotations), "--view map: leave out all that is higher", ANYWHERE},
    {"chunk-size", "S", parse_number, AT(chunk_size),
     "compile: divide the level into chunks this wide, which are streamed", .least = 1e-30, .most = LIMIT_COORDINATE},
    {"memory", "MB", parse_megabytes, AT(reading.memory_budget),
     "for streaming a world's levels; default: 500", .least = 1, .most = 1e9},
    {"mode", "MODE", parse_choice, AT(frame.mode), "how to draw", .choices = draw_mode_names},
    {"eye", "X,Y,Z", parse_eye, AT(camera), "default: the level's start, else all of it framed",
     ANYWHERE},
    {"target", "X,Y,Z", parse_target, AT(camera), "the point looked at", ANYWHERE},
    {"up", "X,Y,Z", parse_direction, AT(camera.up), "default: the format's up axis", ANYWHERE},
    {"fov", "DEGREES", parse_number, AT(camera.fov), "vertical field of view; default 60",
     .least = 0.01, .most = 179},
    {"far", "D", parse_number, AT(frame.greatest_distance), "draw nothing further ahead than this",
     .least = 1e-30, .most = LIMIT_COORDINATE},
    {"pixel-aspect", "A", parse_number, AT(camera.pixel_aspect),
     "stretches the picture vertically; default 1, or 1.2 in the window for Doom", .least = 0.1, .most = 10},
    {"view", "NAME", parse_view, AT(camera.view), "projection", .choices = views},
    {"scroll", "X,Y", parse_scroll, AT(camera.oblique), "oblique: the picture's top left corner",
     ANYWHERE},
    {"zoom", "Z", parse_number, AT(camera.oblique.zoom), "oblique: pixels to a unit", ABOVE_0},
    {"lift", "K", parse_lift, AT(camera.oblique), "oblique: how far height lifts; default 0.5",
     .least = 0, .most = 100},
    {"size", "WxH", parse_size, AT(frame), "default 1280x720",
     .least = 1, .most = LIMIT_IMAGE_SIDE},
    {"background", "RRGGBB", parse_color, AT(frame.background), .help = "in hexadecimal"},
    {"samples", "N", parse_int, AT(frame.samples), "default 4; 1 turns anti-aliasing off",
     .least = 1, .most = 32},
    {"opacity", "A", parse_opacity, AT(frame), "X-ray: every surface two-sided and blended at A",
     .least = 0, .most = 1},
    {"time", "SECONDS", parse_time, AT(frame), "the moment of an animated level",
     .least = -1e9, .most = 1e9},
    {"unlit", NULL, parse_flag, AT(frame.unlit), .help = "colours and textures as stored"},
    {"light-alone", NULL, parse_flag, AT(frame.light_alone), .help = "the light, on white surfaces"},
    {"gamma", "G", parse_number, AT(frame.gamma), "above 1 brightens the picture; default 1", .least = 0.1, .most = 10},
    {"section", "NX,NY,NZ,D", parse_section, AT(frame.inspection), "take away all with n . p > D, and cap the cut", ANYWHERE},
    {"lines", NULL, parse_flag, AT(frame.lines.is_on), .help = "a line drawing"},
    {"dashed", NULL, parse_flag, AT(frame.lines.shows_hidden), .help = "a line drawing with its hidden lines dashed"},
    {"crease", "DEGREES", parse_number, AT(frame.lines.crease_degrees), "faces that meet at more have a line; default 30", .least = 0.01, .most = 180},
    {"wireframe", NULL, parse_flag, AT(frame.wireframe), .help = "draw the fragments' edges"},
    {"outlines", NULL, parse_flag, AT(frame.wireframe), .help = "the same as --wireframe"},
    {"no-cull", NULL, parse_flag, AT(frame.no_cull), .help = "no frustum or occlusion culling"},
    {"no-occlusion", NULL, parse_flag, AT(frame.no_occlusion),
     .help = "no occlusion culling"},
    {"walk", NULL, parse_flag, AT(walks), .help = "the window starts walking, as after G"},
    {"body", "KEY=N,...", parse_body, AT(body),
     .help = "height, width, eye, step, slope, speed, jump, gravity"},
    {"terrain-light", "NAME", parse_choice, AT(frame.terrain_light), "which colours",
     .choices = terrain_light_names},
    {"height-scale", "K", parse_number, AT(reading.terrain.height_scale),
     "exaggerate a terrain's heights", ABOVE_0},
    {"tile-size", "S", parse_number, AT(reading.terrain.tile_size),
     "default: the file's, else to suit the relief", ABOVE_0},
    {"light-range", "R", parse_number, AT(reading.terrain.light_range),
     "the rise to the south, in one tile, at which terrain is black", ABOVE_0},
    {"light-direction", "AZIMUTH", parse_azimuth, AT(reading.terrain.light_direction),
     "where a terrain's light comes from, as west or 270", .least = 0, .most = 360},
    {"sun", "AZIMUTH,ELEVATION", parse_sun, AT(reading.terrain.sun),
     "a sun with cast shadows on terrain, in degrees", .least = -360, .most = 360},
    {"sky", NULL, parse_flag, AT(reading.terrain.has_sky), .help = "a sky behind the terrain"},
    {"drape", "IMAGE", parse_text, AT(reading.terrain.drape), .help = "lay it on the terrain, by its georeference"},
    {"neighbours", NULL, parse_flag, AT(reading.terrain.has_neighbours), .help = "join the elevation files round this one"},
    {"survey", NULL, parse_flag, AT(camera.is_surveyed), .help = "--eye and --target are in the elevation file's coordinates"},
    {"raw-size", "WxH", parse_raw_size, AT(reading.terrain.raw_size),
     "of a RAW heightmap; default: square", .least = 2, .most = LIMIT_TERRAIN_SIDE},
    {"byte-order", "NAME", parse_choice, AT(reading.terrain.byte_order), "of a RAW heightmap",
     .choices = byte_orders},
    {"encoding", "NAME", parse_choice, AT(reading.terrain.encoding), "of a PNG heightmap",
     .choices = encodings},
    {"help", NULL, parse_flag, AT(help), .help = "print this; also -h"},
    {"version", NULL, parse_flag, AT(version), .help = "print the version"},
};
// clang-format on

// What getopt_long returns for rows[0].
enum {
    FIRST_ROW = 256
};

static char *choices_of(const option_row *row)
{
    return g_strjoinv(", ", (char **)row->choices);
}

static bool apply(arguments *given, const option_row *row, const char *text, clv_error *error)
{
    if (row->parse(row, text, (char *)given + row->offset)) {
        return true;
    }
    if (row->parse == parse_body) {
        return FAIL(error, CLV_ERROR_ARGUMENT,
                    "--body takes a list such as height=1.8,step=0.3, not '%s'; each is above 0, a "
                    "slope is at most 89, and the keys are %s",
                    text, row->help);
    }
    g_autofree char *wanted =
        row->choices ? choices_of(row)
        : row->least >= 0 && row->most > 0
            ? g_strdup_printf("%s, from %.10g to %.10g", row->value, row->least, row->most)
            : g_strdup_printf("%s%s", row->value,
                              row->parse == parse_direction ? ", not all 0"
                              : row->parse == parse_section ? ", with a normal that is not 0"
                              : row->parse == parse_sun     ? ", with an elevation from 0.1 to 90"
                                                            : "");
    return FAIL(error, CLV_ERROR_ARGUMENT, "--%s takes %s%s, not '%s'", row->name,
                row->choices ? "one of " : "", wanted, text);
}

static const option_row *row_of(int code)
{
    const char *name = code == 'o' ? "output" : code == 'h' ? "help" : NULL;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (name ? strcmp(rows[i].name, name) == 0 : code == FIRST_ROW + (int)i) {
            return &rows[i];
        }
    }
    return NULL;
}

// getopt_long takes abbreviations, which a later option could make ambiguous under a script.
static bool is_spelled_out(const char *word, const option_row *row)
{
    return word[1] != '-' || strcspn(word + 2, "=") == strlen(row->name);
}

static bool parse_all(arguments *given, int argc, char **argv, clv_error *error)
{
    struct option known[COUNT_OF(rows) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        known[i] = (struct option){rows[i].name, rows[i].value != NULL, NULL, FIRST_ROW + (int)i};
    }
    for (bool done = true; done;) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, "-:o:h", known, NULL);
        const option_row *row = row_of(code);
        if (code == -1) {
            return ARRAY_APPEND(given->words, argv + optind, (size_t)(argc - optind)) ||
                   FAIL_MEMORY(error);
        }
        if (code == 1) {
            done = ARRAY_PUSH(given->words, word) || FAIL_MEMORY(error);
        } else if (row && is_spelled_out(word, row)) {
            done = apply(given, row, optarg, error);
        } else {
            done = FAIL(error, CLV_ERROR_ARGUMENT,
                        code == ':' ? "%s needs a value" : "unknown option %s", word);
        }
    }
    return false;
}

bool arguments_parse(arguments *given, int argc, char **argv, clv_error *error)
{
    *given = (arguments){.scale = 1,
                         .light = CLV_LIGHT_FULL,
                         .frame = {.width = 1280,
                                   .height = 720,
                                   .samples = 4,
                                   .background = {0x1c, 0x20, 0x28},
                                   .xray_opacity = 0.3}};
    if (!parse_all(given, argc, argv, error)) {
        return false;
    }
    given->camera.oblique.pixel_rows = given->frame.height;
    given->frame.lines.is_on |= given->frame.lines.shows_hidden;
    given->wants_colliders |= given->colliders.pieces > 0 || given->colliders.error > 0;
    given->reading.data_paths = given->data_paths.items;
    given->reading.data_path_count = given->data_paths.count;
    const camera_request *camera = &given->camera;
    return !(camera->has_eye && camera->has_target && vec3_equal(camera->eye, camera->target)) ||
           FAIL(error, CLV_ERROR_ARGUMENT, "--eye and --target are the same point");
}

void arguments_free(arguments *given)
{
    ARRAY_FREE(given->words);
    ARRAY_FREE(given->data_paths);
    arena_free(&given->part_rules);
}

bool output_ends_in(const arguments *given, const char *extension)
{
    g_autofree char *lower = g_ascii_strdown(given->output, -1);
    return g_str_has_suffix(lower, extension);
}

void arguments_print_help(void)
{
    for (const option_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        g_autofree char *usage = g_strjoin(" ", row->name, row->value, NULL);
        g_autofree char *choices = row->choices ? choices_of(row) : NULL;
        printf("  --%-19s %s%s%s\n", usage, row->help, choices ? ": " : "", choices ? choices : "");
    }
}
