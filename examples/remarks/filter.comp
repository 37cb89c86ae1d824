#version 450
// An eight-tap filter that raises a flag if its result is out of range.
layout(local_size_x = 64) in;
layout(binding = 0) restrict buffer Signal { uint clipped; float x[]; } signal;
layout(binding = 1) restrict buffer Result { uint clipped; float y[]; } result;

void main() {
  uint i = gl_GlobalInvocationID.x;
  float sum = 0;
  for (uint tap = 0; tap < 8; ++tap)
    sum += signal.x[i + 64 * tap] * (tap + 1);
  result.y[i] = sum;
  if (sum > 1)
    signal.clipped = 1;
}
