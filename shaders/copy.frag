// Copies a texture over the viewport.

uniform sampler2D source;

in vec2 uv;
layout(location = 0) out vec4 result;

#ifdef FACTORS
uniform sampler2D factors;
layout(location = 0, index = 1) out vec4 kept;
#endif

void main()
{
    result = texture(source, uv);
#ifdef FACTORS
    kept = texture(factors, uv);
#endif
}
