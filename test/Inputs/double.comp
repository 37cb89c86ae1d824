#version 450
layout(binding = 0) buffer Data { double x; };

void main() { x = sqrt(x); }
