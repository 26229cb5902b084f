// Users' names as words that are safe in a file, and as a file's name.
#include "formats/export/model.h"

enum {
    LONGEST_FILE_NAME = 48 // in letters, each of up to 4 bytes, of a file name's 255
};

char *safe_word(const char *name, int most_letters)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    GString *word = g_string_new(NULL);
    const char *at = valid;
    for (int i = 0; *at && i < most_letters; i++, at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_safe = g_unichar_isalnum(letter) || (i > 0 && (letter == '-' || letter == '.'));
        g_string_append_unichar(word, is_safe ? letter : '_');
    }
    return g_string_free(word, FALSE);
}

// The output's name without its extension. If that had to be changed, it gets a hash of what it
// was, so that two outputs in one folder never share their files.
char *companion_stem(const char *path)
{
    g_autofree char *stem = g_path_get_basename(path);
    char *dot = strrchr(stem, '.');
    *(dot ? dot : stem + strlen(stem)) = '\0';
    g_autofree char *word = safe_word(stem, LONGEST_FILE_NAME);
    return *word && strcmp(word, stem) == 0 ? g_steal_pointer(&word)
                                            : g_strdup_printf("%s_%08x", word, g_str_hash(stem));
}
