#include "viewer/text.h"

#include "render/gl.h"

#include <glib.h>
#include <math.h>

DECLARE_EMBEDDED(font_ttf);

enum {
    PANEL_ALPHA = 185,
    ERROR_RED = 150,
};

typedef struct glyph {
    gunichar letter;
    uint8_t *coverage;
    int width, height, left, top;
} glyph;

// The font has a fixed width, so text stands on a grid.
typedef struct grid {
    float scale;
    int letter_width, line_height, baseline, margin;
    int most_columns;
    glyph glyphs[128]; // those drawn last, by their letters' low bits
} grid;

bool typeface_open(typeface *font, clv_error *error)
{
    return stbtt_InitFont(&font->info, font_ttf, 0) ||
           FAIL(error, CLV_ERROR_FORMAT, "the font that was built in is not TrueType");
}

static grid grid_for(const typeface *font, int line_height, int most_width)
{
    int ascent, advance;
    stbtt_GetFontVMetrics(&font->info, &ascent, NULL, NULL);
    stbtt_GetCodepointHMetrics(&font->info, 'M', &advance, NULL);
    grid made = {.line_height = line_height, .margin = line_height / 2};
    float rough_scale = stbtt_ScaleForPixelHeight(&font->info, 0.88F * (float)line_height);
    made.letter_width = MAX(1, (int)lroundf((float)advance * rough_scale));
    made.scale = (float)made.letter_width / (float)advance;
    made.baseline = (int)lroundf((float)ascent * made.scale);
    made.most_columns = MAX(1, (most_width - 2 * made.margin) / made.letter_width);
    return made;
}

text_room text_room_in(const typeface *font, int line_height, int width, int height)
{
    grid layout = grid_for(font, line_height, width);
    return (text_room){layout.most_columns,
                       MAX(1, (height - 2 * layout.margin) / layout.line_height)};
}

static void draw_glyph(const typeface *font, grid *layout, gunichar letter, int left, int top,
                       image *panel)
{
    glyph *shape = &layout->glyphs[letter % COUNT_OF(layout->glyphs)];
    if (shape->letter != letter) {
        stbtt_FreeBitmap(shape->coverage, NULL);
        shape->letter = letter;
        shape->coverage =
            stbtt_GetCodepointBitmap(&font->info, layout->scale, layout->scale, (int)letter,
                                     &shape->width, &shape->height, &shape->left, &shape->top);
    }
    const uint8_t *coverage = shape->coverage;
    int width = shape->width, height = shape->height;
    for (int i = 0; coverage && i < width * height; i++) {
        int x = left + shape->left + i % width;
        int y = panel->height - 1 - (top + layout->baseline + shape->top + i / width);
        if (x >= 0 && x < panel->width && y >= 0 && y < panel->height) {
            uint8_t *pixel = panel->pixels + 4 * (y * panel->width + x);
            for (int channel = 0; channel < 4; channel++) {
                pixel[channel] =
                    (uint8_t)(pixel[channel] + (255 - pixel[channel]) * coverage[i] / 255);
            }
        }
    }
}

// Draws the text if the panel has pixels, and else measures the panel.
static void lay_out(const typeface *font, grid *layout, const char *text, image *panel)
{
    int column = 0, row = 0, widest = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        bool word_overflows =
            *at == ' ' && column + 1 + (int)strcspn(at + 1, " \n") > layout->most_columns;
        if (*at == '\n' || word_overflows || column == layout->most_columns) {
            column = 0;
            row++;
        }
        if (*at == '\n' || word_overflows) {
            continue;
        }
        if (panel->pixels) {
            draw_glyph(font, layout, g_utf8_get_char(at),
                       layout->margin + column * layout->letter_width,
                       layout->margin + row * layout->line_height, panel);
        }
        column++;
        widest = MAX(widest, column);
    }
    panel->width = widest * layout->letter_width + 2 * layout->margin;
    panel->height = (row + 1) * layout->line_height + 2 * layout->margin;
}

image text_panel(const typeface *font, const char *text, int line_height, int most_width)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    grid layout = grid_for(font, line_height, most_width);
    image panel = {0};
    lay_out(font, &layout, valid, &panel);
    size_t size = 4 * (size_t)panel.width * (size_t)panel.height;
    panel.pixels = ALLOCATE(uint8_t, size);
    if (panel.pixels) {
        for (size_t i = 3; i < size; i += 4) {
            panel.pixels[i] = PANEL_ALPHA;
        }
        lay_out(font, &layout, valid, &panel);
    }
    for (size_t i = 0; i < COUNT_OF(layout.glyphs); i++) {
        stbtt_FreeBitmap(layout.glyphs[i].coverage, NULL);
    }
    return panel;
}

void text_panel_add_bar(image *panel, int thickness, double share)
{
    static const uint8_t filled[4] = {80, 170, 255, 255}, empty[4] = {70, 70, 70, 255};
    for (int i = 0; panel->pixels && i < panel->width * MIN(thickness, panel->height); i++) {
        memcpy(panel->pixels + 4 * (size_t)i,
               i % panel->width < share * panel->width ? filled : empty, 4);
    }
}

void text_panel_mark_as_error(image *panel)
{
    for (int i = 0; panel->pixels && i < panel->width * panel->height; i++) {
        uint8_t *pixel = panel->pixels + 4 * (size_t)i;
        pixel[0] = MAX(pixel[0], ERROR_RED);
        pixel[3] = UINT8_MAX;
    }
}

void text_panel_keep_letters(image *panel, uint32_t color)
{
    for (int i = 0; panel->pixels && i < panel->width * panel->height; i++) {
        uint8_t *pixel = panel->pixels + 4 * (size_t)i;
        pixel[3] = pixel[0];
        for (int channel = 0; channel < 3; channel++) {
            pixel[channel] =
                (uint8_t)((color >> (16 - 8 * channel) & UINT8_MAX) * pixel[3] / UINT8_MAX);
        }
    }
}
