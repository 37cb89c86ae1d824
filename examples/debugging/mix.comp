#version 450
// Stirs each word for long enough to make a shader of over 2,000 ops.

layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint data[]; };

uint stir(uint x) {
  x = x * 747796405u + 2891336453u;
  return x ^ min(x >> 20, x & 0xFFFu);
}

#define FOUR(x) stir(stir(stir(stir(x))))
#define SIXTEEN(x) FOUR(FOUR(FOUR(FOUR(x))))
#define MANY(x) SIXTEEN(SIXTEEN(SIXTEEN(SIXTEEN(x))))

void main() {
  uint seed = data[gl_LocalInvocationIndex];
  uint x = MANY(MANY(MANY(seed)));
  x = min(x, seed);
  data[gl_LocalInvocationIndex] = MANY(MANY(MANY(x)));
}
