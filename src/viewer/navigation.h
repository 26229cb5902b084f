// Moving the camera. Its target is what it orbits, and flying carries the target along.
#ifndef VIEWER_NAVIGATION_H
#define VIEWER_NAVIGATION_H

#include "render/camera.h"

// Drags are in heights of the picture, to the right and downward.
void navigate_orbit(camera *lens, double right, double down);
void navigate_look(camera *lens, double right, double down);
void navigate_pan(camera *lens, double right, double down);

// Multiplies the distance to the target, within bounds that follow the scene's radius.
void navigate_zoom(camera *lens, double factor, double radius);

// In the scene's units: along the line of sight, to the right, and along the scene's up.
void navigate_fly(camera *lens, double forward, double right, double up);

#endif
