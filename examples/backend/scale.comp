#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() { data[gl_LocalInvocationID.x] *= 3 * 7; }
