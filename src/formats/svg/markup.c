// SVG anti-aliases each polygon alone, so the background shows through where two meet. An opaque
// polygon is therefore stroked in its own colour. A stroke would blend twice on a translucent one,
// so that is drawn with crisp edges, which give each pixel to just one of two neighbours.
#include "formats/svg/markup.h"

#include "formats/common/output_file.h"

enum {
    LONGEST_NAME = 200 // in letters; a material's is repeated many times
};

// XML has no way to write a control character, or U+FFFE and U+FFFF.
static void append_text(GString *text, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autoptr(GString) legal = g_string_new(NULL);
    const char *at = valid;
    for (int i = 0; *at && i < LONGEST_NAME; i++, at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_legal = !g_unichar_iscntrl(letter) && (letter | 1) != 0xffff;
        g_string_append_unichar(legal, is_legal ? letter : 0xfffd);
    }
    g_autofree char *escaped = g_markup_escape_text(legal->str, -1);
    g_string_append(text, escaped);
}

static void append_title(GString *text, const char *name)
{
    append_text(g_string_append(text, "<title>"), name);
    g_string_append(text, "</title>");
}

// To a thousandth, which is finer than rasterisers work. printf would take most of the time.
static void append_number(GString *text, double value)
{
    char digits[32], *end = digits + sizeof digits, *at = end;
    long thousandths = lround(value * 1000), rest = labs(thousandths);
    for (int place = -3; place <= 0 || rest > 0; place++, rest /= 10) {
        if (place == 0 && at < end) {
            *--at = '.';
        }
        if (place >= 0 || at < end || rest % 10 != 0) {
            *--at = (char)('0' + rest % 10);
        }
    }
    if (thousandths < 0) {
        *--at = '-';
    }
    g_string_append_len(text, at, end - at);
}

static void append_pair(GString *text, const char *before, clv_vec3 point)
{
    append_number(g_string_append(text, before), point.x);
    append_number(g_string_append(text, ","), point.y);
}

static void append_color(GString *text, const char *attribute, clv_vec3 color)
{
    g_string_append(g_string_append(text, attribute), "=\"#");
    for (int i = 0; i < 6; i++) {
        unsigned byte = color_byte(vec3_along(color, i / 2));
        g_string_append_c(text, "0123456789abcdef"[i % 2 ? byte % 16 : byte / 16]);
    }
    g_string_append_c(text, '"');
}

void markup_start(markup *made, const char *title, const frame_settings *frame)
{
    *made = (markup){.text = g_string_new(NULL), .is_smooth = frame->samples > 1};
    g_string_printf(made->text,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                    "viewBox=\"0 0 %d %d\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
                    frame->width, frame->height, frame->width, frame->height);
    append_title(made->text, title);
    g_string_append_printf(made->text,
                           "\n<style>polygon{vector-effect:non-scaling-stroke}</style>\n"
                           "<rect width=\"%d\" height=\"%d\" fill=\"#%02x%02x%02x\"/>\n",
                           frame->width, frame->height, frame->background[0], frame->background[1],
                           frame->background[2]);
}

static void close_group(markup *out)
{
    g_string_append(out->text, out->name ? "</g>\n" : "");
}

static void enter_group(markup *out, const char *name, bool is_stroked)
{
    if (out->name && strcmp(name, out->name) == 0 && is_stroked == out->is_stroked) {
        return;
    }
    close_group(out);
    g_string_append(out->text,
                    is_stroked ? "<g stroke-width=\"1.2\">" : "<g shape-rendering=\"crispEdges\">");
    if (*name) {
        append_title(out->text, name);
    }
    g_string_append_c(out->text, '\n');
    out->name = name;
    out->is_stroked = is_stroked;
}

// `mode` is one of CSS's blend modes, or NULL.
static void append_polygon(markup *out, winding shape, rgba color, const char *mode)
{
    GString *text = out->text;
    for (size_t i = 0; i < shape.count; i++) {
        append_pair(text, i == 0 ? "<polygon points=\"" : " ", shape.points[i]);
    }
    append_color(text, "\" fill", color.rgb);
    if (out->is_stroked) {
        append_color(text, " stroke", color.rgb);
    } else if (color.alpha < 1) {
        append_number(g_string_append(text, " fill-opacity=\""), color.alpha);
        g_string_append_c(text, '"');
    }
    if (mode) {
        g_string_append_printf(text, " style=\"mix-blend-mode:%s\"", mode);
    }
    g_string_append(text, "/>\n");
}

// SVG has no sum of colours, but min(behind + c, 1) = 1 - |min(behind, 1 - c) - (1 - c)|.
static void append_light(markup *out, winding shape, clv_vec3 color)
{
    const clv_vec3 white = {1, 1, 1};
    rgba opposite = {vec3_sub(white, color), 1};
    append_polygon(out, shape, opposite, "darken");
    append_polygon(out, shape, opposite, "difference");
    append_polygon(out, shape, (rgba){white, 1}, "difference");
}

void markup_polygon(markup *out, const char *name, winding shape, paint fill)
{
    enter_group(out, name, out->is_smooth && fill.blend == CLV_BLEND_OPAQUE);
    rgba color = fill.color, blended = as_alpha_blended(fill.blend, color);
    if (fill.blend == CLV_BLEND_ADDITIVE) {
        append_light(out, shape, vec3_scale(color.rgb, color.alpha));
    } else if (fill.blend == CLV_BLEND_MULTIPLY) {
        append_polygon(out, shape, color, "multiply");
    } else if (blended.alpha > color.alpha) {
        // Premultiplied, and brighter than its opacity allows.
        append_polygon(out, shape, (rgba){{0, 0, 0}, color.alpha}, NULL);
        append_light(out, shape, color.rgb);
    } else {
        append_polygon(out, shape, blended, NULL);
    }
}

void markup_lines(markup *out, winding ends)
{
    for (size_t i = 0; i < ends.count; i += 2) {
        if (i == 0 || !vec3_equal(ends.points[i], ends.points[i - 1])) {
            append_pair(out->text, i == 0 ? "<path d=\"M" : "M", ends.points[i]);
        }
        append_pair(out->text, "L", ends.points[i + 1]);
    }
    if (ends.count > 0) {
        g_string_append(out->text, "\" fill=\"none\" stroke=\"#ffd933\"");
        g_string_append(out->text, out->is_smooth && !out->is_stroked
                                       ? " shape-rendering=\"auto\"/>\n"
                                       : "/>\n");
    }
}

// A letter of a monospaced font is 0.6 of its size wide, and its middle 0.35 above its base.
static void markup_shape(markup *out, winding points, const drawn_shape *style)
{
    GString *text = out->text;
    if (style->text) {
        double size = style->size * LETTER_WIDTH / 0.6;
        append_number(
            g_string_append(text, "<text font-family=\"DejaVu Sans Mono, monospace\" font-size=\""),
            size);
        append_number(g_string_append(text, "\" x=\""), points.points->x);
        append_number(g_string_append(text, "\" y=\""), points.points->y + 0.35 * size);
        g_string_append_printf(text, "\" fill=\"#%06x\">", style->color);
        append_text(text, style->text);
        g_string_append(text, "</text>\n");
        return;
    }
    for (size_t i = 0; i < MAX(points.count, 2); i++) {
        append_pair(text,
                    i > 0             ? " "
                    : style->size > 0 ? "<polyline points=\""
                                      : "<polygon points=\"",
                    points.points[i % points.count]);
    }
    if (style->size > 0) {
        append_number(g_string_append(text, "\" fill=\"none\" stroke-width=\""), style->size);
    } else {
        g_string_append_printf(text, "\" shape-rendering=\"crispEdges\" fill=\"#%06x",
                               style->color);
    }
    if (style->is_dashed) {
        g_string_append(
            text, "\" stroke-dasharray=\"" G_STRINGIFY(DASH_LENGTH) " " G_STRINGIFY(DASH_GAP));
    }
    if (style->opacity < 1) {
        append_number(g_string_append(text, "\" opacity=\""), style->opacity);
    }
    g_string_append_printf(text, style->size > 0 ? "\" stroke=\"#%06x\"/>\n" : "\"/>\n",
                           style->color);
}

void markup_drawing(markup *out, const flat_drawing *sheet)
{
    close_group(out);
    out->name = NULL;
    for (size_t i = 0; i < sheet->shapes.count; i++) {
        markup_shape(out, shape_points(sheet, &sheet->shapes.items[i]), &sheet->shapes.items[i]);
    }
}

GString *markup_finish(markup *out)
{
    close_group(out);
    return g_string_append(g_steal_pointer(&out->text), "</svg>\n");
}

bool drawing_write_svg(const flat_drawing *sheet, const char *path, const char *title,
                       clv_error *error)
{
    markup out;
    markup_start(&out, title,
                 &(frame_settings){.width = sheet->width,
                                   .height = sheet->height,
                                   .background = {255, 255, 255}});
    markup_drawing(&out, sheet);
    g_autoptr(GString) text = markup_finish(&out);
    return write_file(path, text->str, text->len, error);
}
