// The files beside a grid: its world file, its .prj and GDAL's .aux.xml.
#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/common/scanner.h"
#include "formats/heightmap/georeference.h"

static double metres_in(const char *unit)
{
    g_autofree char *name = g_strdelimit(g_strstrip(g_strdup(unit)), " -", '_');
    static const struct {
        const char *names;
        double metres;
    } units[] = {
        {"m metre metres meter meters", 1},
        {"ft foot feet international_foot", 0.3048},
        {"us_survey_foot us_survey_feet us_ft ftus foot_us", 1200.0 / 3937},
        {"dm decimetre decimetres decimeter decimeters", 0.1},
        {"cm centimetre centimetres centimeter centimeters", 0.01},
        {"mm millimetre millimetres millimeter millimeters", 0.001},
        {"km kilometre kilometres kilometer kilometers", 1000},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (word_index((word){name, strlen(name)}, units[i].names) >= 0) {
            return units[i].metres;
        }
    }
    return 0;
}

// Returns how many numbers it has found, which commas or blanks separate.
static size_t parse_numbers(const char *text, double *numbers, size_t most)
{
    size_t count = 0;
    for (char *end = NULL; count < most; text = end + strspn(end, ", "), count++) {
        double value = g_ascii_strtod(text, &end);
        if (end == text) {
            break;
        }
        numbers[count] = value;
    }
    return count;
}

typedef struct xml_reader {
    georeference found;
    char *system_text;
    char *role;   // of the <Item> in hand
    bool is_ours; // the band in hand is the first
} xml_reader;

static void start_element(G_GNUC_UNUSED GMarkupParseContext *parsing, const char *name,
                          const char **names, const char **values, void *context,
                          G_GNUC_UNUSED GError **failure)
{
    xml_reader *xml = context;
    g_clear_pointer(&xml->role, g_free);
    bool is_item = strcmp(name, "Item") == 0;
    if (is_item || strcmp(name, "PAMRasterBand") == 0) {
        xml->is_ours = true;
        for (size_t i = 0; names[i]; i++) {
            if (strcmp(names[i], is_item ? "sample" : "band") == 0) {
                xml->is_ours = strcmp(values[i], is_item ? "0" : "1") == 0;
            } else if (strcmp(names[i], "role") == 0 && !xml->role) {
                xml->role = g_strdup(values[i]);
            }
        }
    }
}

static void take_text(GMarkupParseContext *parsing, const char *start, size_t length, void *context,
                      G_GNUC_UNUSED GError **failure)
{
    xml_reader *xml = context;
    georeference *found = &xml->found;
    g_autofree char *role = g_steal_pointer(&xml->role);
    const char *element = role ? role : g_markup_parse_context_get_element(parsing);
    word name = {element, strlen(element)};
    g_autofree char *text = g_strndup(start, length);
    double given[6];
    if (word_is(name, "SRS") && !xml->system_text) {
        xml->system_text = g_steal_pointer(&text);
    } else if (word_is(name, "GeoTransform") && parse_numbers(text, given, 6) == 6) {
        found->is_placed = true;
        found->corner = (clv_vec3){given[0], given[3], 0};
        found->column_step = (clv_vec3){given[1], given[4], 0};
        found->row_step = (clv_vec3){given[2], given[5], 0};
    } else if (xml->is_ours && word_is(name, "UnitType") && metres_in(text) > 0) {
        found->system.upward = metres_in(text);
    } else if (xml->is_ours) {
        double *numbers[] = {&found->scale, &found->offset, &found->no_data};
        int which = word_index(name, "Scale Offset NoDataValue");
        parse_numbers(text, which < 0 ? given : numbers[which], 1);
    }
}

bool georeference_read_xml(reader *in, const char *name, const char *xml, georeference *known)
{
    xml_reader work = {.found = *known};
    GMarkupParser parser = {.start_element = start_element, .text = take_text};
    g_autoptr(GMarkupParseContext) parsing = g_markup_parse_context_new(&parser, 0, &work, NULL);
    g_autoptr(GError) failure = NULL;
    g_autofree char *valid = g_utf8_make_valid(xml, -1);
    bool done = true;
    if (g_markup_parse_context_parse(parsing, valid, -1, &failure) &&
        g_markup_parse_context_end_parse(parsing, &failure)) {
        *known = work.found;
        done = !work.system_text ||
               coordinate_system_from_text(in, name, work.system_text, &known->system);
    } else {
        source_warn(in->source, WARNING_ASSUMED, "%s is not used: %s", name, failure->message);
    }
    g_free(work.system_text);
    g_free(work.role);
    return done;
}

// Six numbers: the step to the next column, that to the next row, and the first cell's centre.
static void read_world_file(reader *in, const char *name, GBytes *text, georeference *known)
{
    clv_error fault = {0};
    scanner scan =
        scanner_start(text, (scanner_syntax){.comment = "#", .takes_decimal_comma = true}, &fault);
    double given[6];
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        scanner_find_word(&scan);
        if (!scanner_number(&scan, &given[i])) {
            source_warn(in->source, WARNING_ASSUMED, "%s is not used: %s", name, fault.message);
            return;
        }
    }
    known->is_placed = true;
    known->column_step = (clv_vec3){given[0], given[1], 0};
    known->row_step = (clv_vec3){given[2], given[3], 0};
    known->corner = vec3_add_scaled((clv_vec3){given[4], given[5], 0},
                                    vec3_add(known->column_step, known->row_step), -0.5);
}

// The text of the file whose name is the grid's, less so many letters and with this ending. NULL
// if there is none, or with a warning if it cannot be read.
static GBytes *side_file(reader *in, const char *path, size_t dropped, const char *ending,
                         char **name)
{
    g_autofree char *folder = g_path_get_dirname(path), *own = g_path_get_basename(path);
    own[strlen(own) - dropped] = '\0';
    g_free(*name);
    *name = g_strconcat(own, ending, NULL);
    g_autofree char *found = file_find_under(folder, *name);
    clv_error fault = {0};
    GBytes *text = found ? file_read_text(found, &fault) : NULL;
    if (text && (g_bytes_get_size(text) == 0 || g_bytes_get_size(text) > LIMIT_SIDE_FILE_BYTES)) {
        error_set(&fault, CLV_ERROR_LIMIT, "it is empty, or passes the limit of %d MB",
                  LIMIT_SIDE_FILE_BYTES / 1000000);
        g_clear_pointer(&text, g_bytes_unref);
    }
    if (found && !text) {
        source_warn(in->source, WARNING_ASSUMED, "%s is not used: %s", *name, fault.message);
    }
    return text;
}

bool georeference_read_side_files(reader *in, const char *path, georeference *known)
{
    const char *extension = strrchr(path, '.');
    size_t length = strlen(extension);
    g_autofree char *name = NULL;
    g_autoptr(GBytes) xml = side_file(in, path, 0, ".aux.xml", &name);
    if (xml && !georeference_read_xml(in, name, g_bytes_get_data(xml, NULL), known)) {
        return false;
    }
    // For a.tif: a.tfw, a.tifw and a.wld.
    char short_ending[] = {'.', extension[1], extension[length - 1], 'w', '\0'};
    const char *endings[] = {short_ending, "w", ".wld"};
    for (size_t i = 0; !known->is_placed && i < COUNT_OF(endings); i++) {
        g_autoptr(GBytes) world = side_file(in, path, i == 1 ? 0 : length, endings[i], &name);
        if (world) {
            read_world_file(in, name, world, known);
        }
    }
    g_autoptr(GBytes) text = known->is_placed && known->system.space == SPACE_UNKNOWN
                                 ? side_file(in, path, length, ".prj", &name)
                                 : NULL;
    return !text ||
           coordinate_system_from_text(in, name, g_bytes_get_data(text, NULL), &known->system);
}
