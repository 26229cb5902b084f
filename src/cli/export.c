#include "cli/commands.h"
#include "write/pieces.h"

bool command_export(level *opened, const arguments *given, clv_error *error)
{
    size_t count;
    if (!need_cells(opened, given, error) ||
        !write_pieces(given->output, opened->cells, given->solids, given->cells, &count, error)) {
        return false;
    }
    if (count == 0) {
        print_message("warning: there are no such cells, so the file holds no object");
    }
    return !given->json ||
           print_result(json_pack("{sI}", "pieces", (json_int_t)count), true, error);
}
