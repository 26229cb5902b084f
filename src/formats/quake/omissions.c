#include "formats/quake/omissions.h"

void warn_of_undrawn_entities(clv_source *source, const map_text *parsed, bool bakes_models)
{
    size_t count = 0;
    const map_entity *first = NULL;
    for (size_t i = 0; bakes_models && i < parsed->entities.count; i++) {
        if (entity_is(&parsed->entities.items[i], "misc_model") && count++ == 0) {
            first = &parsed->entities.items[i];
        }
    }
    if (first) {
        source_warn(source, WARNING_UNKNOWN_NAME, "left out %zu misc_model%s (%sline %u)", count,
                    count == 1 ? "" : "s", count == 1 ? "" : "the first: ", first->line);
    }
}
