#version 450
layout(binding = 1) uniform sampler2D image;
layout(binding = 2) uniform Blur { vec2 stride; int taps; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  colour = texture(image, uv);
  if (colour.a < 0.5)
    discard;
  for (int i = 1; i < taps; ++i)
    colour += texture(image, uv + i * stride) / taps;
}
