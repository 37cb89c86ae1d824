#version 450
// Point lights whose colours come from the cells of an atlas.
layout(binding = 0) uniform sampler2D albedoMap;
layout(binding = 1) uniform sampler2D atlas;
layout(binding = 2) uniform Lights {
  vec4 places[64];
  int count, columns;
};
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 position;
layout(location = 2) in vec3 normal;
layout(location = 0) out vec4 colour;

void main() {
  vec4 albedo = texture(albedoMap, uv * 4);
  if (albedo.a < 0.5)
    discard;
  vec3 sum = vec3(0);
  for (int i = 0; i < count; ++i) {
    ivec2 cell = ivec2(i % columns, i / columns);
    vec3 tint = texelFetch(atlas, cell, 0).rgb;
    vec3 ray = places[i].xyz - position;
    float facing = dot(normal, normalize(ray));
    sum += tint * max(facing, 0);
  }
  colour = vec4(albedo.rgb * sum, 1);
}
