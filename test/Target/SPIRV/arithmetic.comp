// RUN: ir3-translate --import-spirv %s | FileCheck %s
#version 450
layout(binding = 0) buffer Data {
  vec2 v;
  mat2 m;
  mat4 big;
  float f;
  mediump float low;
  uint u;
  int i;
  vec4 w;
};

void main() {
  // Vectors are scalars from the start.
  // CHECK:      %[[X:.+]] = nir.fmul %[[V0:.+]], %[[F:.+]] : f32
  // CHECK-NEXT: %[[Y:.+]] = nir.fmul %{{.+}}, %[[F]] : f32
  // CHECK:      nir.vec %[[X]], %[[Y]]
  v = v * f;

  // CHECK:      %[[A:.+]] = nir.fmul
  // CHECK-NEXT: %[[B:.+]] = nir.fmul
  // CHECK-NEXT: nir.fadd %[[A]], %[[B]]
  v = m * v;

  // CHECK: nir.fmul exact
  // CHECK: nir.fadd exact
  precise float kept = f * f + 1.0;
  f = kept;

  // CHECK: nir.fadd relaxed
  low = low + low;

  // CHECK: %[[X:.+]] = nir.ptr_load
  // CHECK: nir.fne exact %[[X]], %[[X]]
  u = uint(isnan(f));

  // CHECK:      nir.iadd
  // CHECK-NEXT: nir.uadd_carry
  uint carry;
  u = uaddCarry(u, u, carry) + carry;

  // CHECK: nir.bfi
  // CHECK: nir.ifind_msb
  i = findMSB(bitfieldInsert(i, i, 3, 4));

  // CHECK: nir.frexp_sig
  // CHECK: nir.frexp_exp
  // CHECK: nir.ldexp
  f = ldexp(frexp(f, i), 2);

  // CHECK: nir.frcp
  big = transpose(inverse(big)) * outerProduct(w, w);
  w = refract(w, normalize(w), determinant(m)) + unpackSnorm4x8(packUnorm4x8(w));
  v = smoothstep(atan(v, v.yx), asin(v), unpackHalf2x16(packHalf2x16(v)));
  w[i] = mix(w, w.wzyx, lessThan(w, vec4(f)))[u];
}
