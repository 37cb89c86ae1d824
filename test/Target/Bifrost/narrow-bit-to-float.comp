// RUN: ir3-run %s --gpu=g52 --against=nir --check | FileCheck %s
// CHECK: results agree

// The rules that run after lowering may not make a comparison of 16 bits, which
// selection does not take.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { uint word; float a, b; };
void main() {
  a = float(uint16_t(word) & uint16_t(4));
  b = float(int16_t(word) & int16_t(8));
}
