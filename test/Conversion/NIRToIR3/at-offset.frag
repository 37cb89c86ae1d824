#version 450
// RUN: ir3-translate %s --check | grep -E 'ds[xy] ' | count 6

// The four components share one pair of moved barycentrics.
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 colour;

void main() { colour = interpolateAtOffset(v, vec2(0.25, 0.125)); }
