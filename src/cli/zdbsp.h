// Under the name cleave-zdbsp, the program takes ZDBSP's options, for the editors that pass those.
#ifndef CLI_ZDBSP_H
#define CLI_ZDBSP_H

#include "cli/arguments.h"

// Any name that ends in "zdbsp" will do, since an editor may ask for just that.
bool is_called_as_zdbsp(const char *program);

// As arguments_parse. Unless it is for the help or the version, the words are "compile" and the
// input.
bool zdbsp_arguments_parse(arguments *given, int argc, char **argv, clv_error *error);
void zdbsp_print_help(void);

#endif
