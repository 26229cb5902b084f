#include "formats/doom/entities.h"

#include <stdio.h>

bool map_add_entity(clv_source *source, const char *class_name, size_t index,
                    const clv_vec3 *position, uint32_t line, clv_error *error)
{
    entity added = {class_name, position ? *position : (clv_vec3){0, 0, 0}, position != NULL,
                    .line = line};
    return source_add_entity(source, added, error) &&
           map_add_keys(source, &(numeric_key){"index", (int)index}, 1, error);
}

bool map_add_keys(clv_source *source, const numeric_key *keys, size_t count, clv_error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        char digits[sizeof "-2147483648"];
        snprintf(digits, sizeof digits, "%d", keys[i].value);
        done = source_add_key(source, keys[i].name, digits, error);
    }
    return done;
}
