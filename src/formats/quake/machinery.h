// Doors, lifts and triggers, from the entities of a .map or a compiled level.
#ifndef FORMATS_QUAKE_MACHINERY_H
#define FORMATS_QUAKE_MACHINERY_H

#include "formats/quake/map_text.h"

typedef struct entity_machinery {
    reader *in;
    GHashTable *by_target_name;
} entity_machinery;

// Gives the source the player's body too, by the source's format. The source must outlive this.
void entity_machinery_open(entity_machinery *work, reader *in, const map_text *parsed);
void entity_machinery_close(entity_machinery *work);

// Adds whatever the entity is to a walker, if anything. `parts` gives its brushes, vertices and
// pivot. An entity without brushes has empty bounds.
bool entity_add_machinery(const entity_machinery *work, const map_entity *thing, clv_box bounds,
                          machine parts);

clv_box machine_parts_bounds(const clv_source *source, const machine *parts);

#endif
