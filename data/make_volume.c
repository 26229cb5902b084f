// Writes gyroid.raw: a ball of one side of Schoen's gyroid, as little-endian floats that are above
// zero inside it.
#include "geometry/vec3.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    SIDE = 28 // samples
};

#define PERIOD 13.0   // in samples
#define THINNING 0.55 // the value of the gyroid's function at the surface

static float depth_at(clv_vec3 point)
{
    clv_vec3 at = vec3_scale(point, 2 * PI / PERIOD);
    double gyroid = sin(at.x) * cos(at.y) + sin(at.y) * cos(at.z) + sin(at.z) * cos(at.x);
    double in_gyroid = gyroid - THINNING;
    double in_ball = 0.6 * ((SIDE - 1) / 2.0 - vec3_length(point));
    // A smooth minimum, which rounds the rim.
    return (float)((in_gyroid + in_ball - hypot(in_gyroid - in_ball, 0.8)) / 2);
}

int main(void)
{
    const double middle = (SIDE - 1) / 2.0;
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE % SIDE, z = i / (SIDE * SIDE);
        float depth = depth_at((clv_vec3){x - middle, y - middle, z - middle});
        uint32_t bits;
        memcpy(&bits, &depth, sizeof bits);
        for (int shift = 0; shift < 32; shift += 8) {
            putchar((int)(bits >> shift & 255));
        }
    }
    return fflush(stdout) != 0;
}
