// Each case counts the products that are left. A matrix times a vector has 16,
// and a matrix times a matrix 64.
//
// DEFINE: %{case} =
// DEFINE: %{products} = ir3-translate %s -D%{case} --stop-after=nir-propagate-invariant \
// DEFINE:   | ir3-opt --nir-regroup-matrices | grep nir.fmul | count
//
// REDEFINE: %{case} = CHAIN
// RUN: %{products} 48
// REDEFINE: %{case} = ROW_VECTOR
// RUN: %{products} 48
// REDEFINE: %{case} = BOTH_SIDES
// RUN: %{products} 48
// REDEFINE: %{case} = TWO_VECTORS
// RUN: %{products} 64
// REDEFINE: %{case} = SHARED_PRODUCT
// RUN: %{products} 80
// REDEFINE: %{case} = TRANSPOSED
// RUN: %{products} 32
//
// These stay as they are.
// REDEFINE: %{case} = ALREADY_BEST
// RUN: %{products} 32
// REDEFINE: %{case} = PRODUCT_IS_AN_OUTPUT
// RUN: %{products} 80
// REDEFINE: %{case} = INVARIANT
// RUN: %{products} 80
// REDEFINE: %{case} = PRECISE
// RUN: %{products} 80
// REDEFINE: %{case} = OUTSIDE_THE_LOOP
// RUN: %{products} 80

#version 450
layout(binding = 0) uniform Matrices { mat4 a, b, c; int n; };
layout(location = 0) in vec4 v;
layout(location = 1) in vec4 u;
layout(location = 0) out vec4 other;
layout(location = 1) out mat4 product;
#ifdef INVARIANT
invariant gl_Position;
#endif

void main() {
#if defined(CHAIN)
  gl_Position = a * b * c * v;
#elif defined(ROW_VECTOR)
  gl_Position = v * (a * (b * c));
#elif defined(BOTH_SIDES)
  gl_Position = (a * b) * (c * v);
#elif defined(TWO_VECTORS)
  mat4 ab = a * b;
  gl_Position = ab * v;
  other = ab * u;
#elif defined(SHARED_PRODUCT)
  mat4 bc = b * c;
  gl_Position = a * bc * v;
  other = bc * u;
#elif defined(TRANSPOSED)
  gl_Position = transpose(a * b) * v;
#elif defined(ALREADY_BEST)
  gl_Position = a * (b * v);
#elif defined(PRODUCT_IS_AN_OUTPUT)
  mat4 ab = a * b;
  product = ab;
  gl_Position = ab * v;
#elif defined(INVARIANT)
  gl_Position = a * b * v;
#elif defined(PRECISE)
  precise vec4 position = a * b * v;
  gl_Position = position;
#elif defined(OUTSIDE_THE_LOOP)
  mat4 ab = a * b;
  vec4 position = v;
  for (int i = 0; i < n; ++i)
    position = ab * position;
  gl_Position = position;
#endif
}
