// A clear sky: a gradient by elevation, and the terrain's sun.

uniform mat3 to_direction; // from the picture's x and y, each from -1 to 1, and 1
uniform vec3 zenith, horizon;
uniform vec3 to_sun; // or zero
uniform float gamma;

in vec2 uv;
out vec4 result;

void main()
{
    vec3 direction = normalize(to_direction * vec3(2.0 * uv - 1.0, 1.0));
    // The air is thickest along the horizon. Below it lies land that is lost in the haze.
    float haze = exp(-4.0 * abs(direction.z));
    vec3 color = mix(direction.z > 0.0 ? zenith : 0.75 * horizon, horizon, haze);
    float from_sun = length(direction - to_sun); // in radians, while it is small
    float shine = 0.6 * exp(-9.0 * from_sun) + 1.0 - smoothstep(0.011, 0.016, from_sun);
    color = mix(color, vec3(1.0, 0.98, 0.92), min(shine, 1.0) * dot(to_sun, to_sun));
    result = vec4(pow(color, vec3(1.0 / gamma)), 1.0);
}
