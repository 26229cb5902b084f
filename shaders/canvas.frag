// Draws a line with round ends, anti-aliased by its distance from the pixel.

in vec4 stroke; // in pixels: along and across from its middle, its half length, and its radius
flat in vec4 ink;

out vec4 result;

void main()
{
    float away = length(vec2(max(abs(stroke.x) - stroke.z, 0.0), stroke.y));
    result = ink * clamp(stroke.w + 0.5 - away, 0.0, 1.0);
}
