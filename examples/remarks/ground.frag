#version 450
// A colour map, modulated by a detail map that repeats eight times as often.
layout(binding = 0) uniform sampler2D colourMap;
layout(binding = 1) uniform sampler2D detailMap;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec2 detailUv; // uv * 8, from the vertex shader
layout(location = 0) out vec4 colour;

void main() {
  colour = texture(colourMap, uv);
  colour.rgb *= texture(detailMap, uv * 8).r;
}
