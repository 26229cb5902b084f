// The wireframe's colour, premultiplied.

layout(location = 0) out vec4 result;

void main()
{
    result = vec4(vec3(1.0, 0.85, 0.2), 1.0) * 0.8;
}
