#version 450
layout(binding = 0) uniform Camera { mat4 view; };
layout(location = 0) in vec4 position;
layout(location = 0) out vec2 uv;

void main() {
  gl_Position = view * position;
  uv = sin(position.xy);
}
