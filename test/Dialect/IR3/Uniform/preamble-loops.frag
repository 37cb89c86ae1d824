#version 450
// RUN: ir3-translate %s --check | FileCheck %s
// RUN: ir3-translate %s --check -DVARYING | FileCheck %s --check-prefix=STAYS
// RUN: ir3-translate %s --check -DGUARDED | FileCheck %s --check-prefix=STAYS
// RUN: ir3-translate %s --check -DDISCARD | FileCheck %s --check-prefix=STAYS

// CHECK:     exp2
// CHECK:     {{(br|jump) .*}}#-
// CHECK:     rcp
// CHECK:     shpe
// CHECK-NOT: {{br |exp2|rcp}}
// CHECK:     end

// STAYS:     shpe
// STAYS:     exp2
// STAYS:     {{(br|jump) .*}}#-

layout(location = 0) in float v;
layout(location = 0) out float colour;
layout(binding = 0) uniform U { int n; float s; };

void main() {
  float sum = 0;
#ifdef VARYING
  sum = v;
#elif defined DISCARD
  if (v < 0)
    discard;
#elif defined GUARDED
  if (v < 0)
#endif
  for (int i = 0; i < n; i++)
    sum += exp2(float(i) * s);
  colour = v / sum;
}
