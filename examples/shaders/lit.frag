#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out float shade;
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Light { float power, ambient; };

void main() {
  float albedo = texture(image, uv).r;
  shade = albedo * exp2(power) + ambient;
}
