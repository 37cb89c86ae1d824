#version 450
layout(local_size_x = 64) in;
layout(constant_id = 3) const float factor = 3.0;
layout(constant_id = 4) const uint rounds = 1;
layout(binding = 0) buffer Data { float data[]; };

void main() {
  for (uint i = 0; i < rounds; ++i)
    data[gl_GlobalInvocationID.x] *= factor;
}
