#include "viewer/help.h"

#include <glib.h>

#define SMALLEST_SHARE 0.7 // of the usual line height
#define MOST_COLUMNS 3
#define COLUMN_GAP 3 // letters
#define NARROWEST_COLUMN 40
#define FEWEST_ROWS_OF_GROUP 3 // at the foot of a column, with its heading

static int letters_in(const char *text)
{
    return (int)g_utf8_strlen(text, -1);
}

// Wraps what the keys do, and indents the rest to match.
static void wrap_line(const char *line, int width, GPtrArray *rows)
{
    const char *gap = strstr(line, "  ");
    int indent = gap ? (int)(gap - line) + (int)strspn(gap, " ") : 0;
    g_autoptr(GString) row = g_string_new_len(line, indent);
    g_auto(GStrv) words = g_strsplit(line + indent, " ", -1);
    for (char **word = words; *word; word++) {
        if (word > words && letters_in(row->str) + 1 + letters_in(*word) > width) {
            g_ptr_array_add(rows, g_strdup(row->str));
            g_string_printf(row, "%*s", MIN(indent, width / 2), "");
        } else if (word > words) {
            g_string_append_c(row, ' ');
        }
        g_string_append(row, *word);
    }
    g_ptr_array_add(rows, g_strdup(row->str));
}

typedef struct columns {
    GPtrArray *rows;
    GArray *starts; // the first row of each column, and last the number of rows
    int across;     // how many stand side by side on a page
} columns;

static int rows_in_group(char **first, int width)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    for (char **line = first; *line && **line; line++) {
        wrap_line(*line, width, rows);
    }
    return (int)rows->len;
}

// An entry's rows stay in one column, and so does a group that a column can hold.
static columns fill_columns(char **lines, int width, int height, int across)
{
    columns made = {g_ptr_array_new_with_free_func(g_free), g_array_new(false, false, sizeof(int)),
                    across};
    int start = 0;
    g_array_append_val(made.starts, start);
    for (char **line = lines; *line; line++) {
        int first = (int)made.rows->len, needed = 0;
        if (**line) {
            wrap_line(*line, width, made.rows);
        } else {
            int group = rows_in_group(line + 1, width);
            needed = 1 + (group <= height ? group : FEWEST_ROWS_OF_GROUP);
        }
        if ((int)made.rows->len + needed - start > height && first > start) {
            start = first;
            g_array_append_val(made.starts, start);
        } else if (!**line) {
            g_ptr_array_add(made.rows, g_strdup(""));
        }
    }
    g_array_append_val(made.starts, made.rows->len);
    return made;
}

static void columns_free(columns *filled)
{
    g_ptr_array_unref(filled->rows);
    g_array_unref(filled->starts);
}

static int page_count(const columns *filled)
{
    return ((int)filled->starts->len - 2) / filled->across + 1;
}

// As few columns as hold it all, else as many as there is room for.
static columns arrange(char **lines, text_room room)
{
    int most =
        CLAMP((room.columns + COLUMN_GAP) / (NARROWEST_COLUMN + COLUMN_GAP), 1, MOST_COLUMNS);
    for (int across = 1;; across++) {
        int width = (room.columns + COLUMN_GAP) / across - COLUMN_GAP;
        columns filled = fill_columns(lines, width, room.rows, across);
        if (page_count(&filled) == 1 || across == most) {
            return filled;
        }
        columns_free(&filled);
    }
}

static GString *page_text(const columns *filled, int page)
{
    const int *starts = (const void *)filled->starts->data;
    int first = page * filled->across;
    int end = MIN(first + filled->across, (int)filled->starts->len - 1), width = 0, height = 0;
    for (int column = first; column < end; column++) {
        height = MAX(height, starts[column + 1] - starts[column]);
    }
    for (int row = starts[first]; row < starts[end]; row++) {
        width = MAX(width, letters_in(filled->rows->pdata[row]));
    }
    GString *text = g_string_new(NULL);
    for (int y = 0; y < height; y++) {
        g_string_append(text, y > 0 ? "\n" : "");
        for (int column = first; column < end; column++) {
            int at = starts[column] + y;
            const char *row = at < starts[column + 1] ? filled->rows->pdata[at] : "";
            int padding = column + 1 < end ? width + COLUMN_GAP - letters_in(row) : 0;
            g_string_append_printf(text, "%s%*s", row, padding, "");
        }
    }
    return text;
}

help_layout help_lay_out(const typeface *font, const char *help, int line_height, int width,
                         int height, int page)
{
    g_auto(GStrv) lines = g_strsplit(help, "\n", -1);
    int smallest = (int)(SMALLEST_SHARE * line_height + 0.5);
    text_room room = text_room_in(font, line_height, width, height);
    columns filled = arrange(lines, room);
    while (page_count(&filled) > 1 && line_height > smallest) {
        columns_free(&filled);
        room = text_room_in(font, --line_height, width, height);
        filled = arrange(lines, room);
    }
    if (page_count(&filled) > 1) {
        room.rows--; // for the page's number
        columns_free(&filled);
        filled = arrange(lines, room);
    }
    int count = page_count(&filled), shown = MIN(page, count - 1);
    GString *text = page_text(&filled, shown);
    if (count > 1) {
        g_string_append_printf(text, "\npage %d of %d; the wheel turns it", shown + 1, count);
    }
    columns_free(&filled);
    return (help_layout){g_string_free(text, false), line_height, count};
}
