#version 450
// Which of two points is nearer to each of the given ones?

layout(local_size_x = 4) in;

layout(binding = 0) readonly buffer Points { vec2 points[]; };
layout(binding = 1) writeonly buffer Answers { uint answers[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  bool first = distance(points[i], vec2(0, 0)) < distance(points[i], vec2(6, 8));
  answers[i] = first ? 1 : 2;
}
