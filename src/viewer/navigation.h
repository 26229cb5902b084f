// Moving the camera. Its target is what it orbits, and flying carries the target along.
#ifndef VIEWER_NAVIGATION_H
#define VIEWER_NAVIGATION_H

#include "view/camera.h"

// Drags are in heights of the picture, to the right and downward.
void navigate_orbit(clv_camera *camera, double right, double down);
void navigate_look(clv_camera *camera, double right, double down);
void navigate_pan(clv_camera *camera, double right, double down);

// Multiplies the distance to the target, within bounds that follow the scene's radius.
void navigate_zoom(clv_camera *camera, double factor, double radius);

// In the scene's units: along the line of sight, to the right, and along the scene's up.
void navigate_fly(clv_camera *camera, double forward, double right, double up);

#endif
