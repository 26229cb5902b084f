// The skies and the fog of Quake, Half-Life and Quake II.
#ifndef FORMATS_QUAKE_AIR_H
#define FORMATS_QUAKE_AIR_H

#include "formats/quake/entity.h"
#include "formats/quake/game.h"
#include "formats/quake/images.h"

// Makes a sky the box that the world names, or the game's usual one, if its images are there.
bool air_load_sky_box(image_store *store, const map_entity *world, quake_game game,
                      clv_material *sky);

// Gives a sky the two scrolling layers of its texture, if that has them.
bool air_load_sky_layers(image_store *store, image_request wanted, clv_material *sky);

// Adds the world's fog, and the tint of each liquid. Call it when the faces and brushes are there.
bool air_add_fog(const map_entity *world, quake_game game, reader *in);

#endif
