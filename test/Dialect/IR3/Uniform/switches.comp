// Each feature can be taken away.

// DEFINE: %{asm} = ir3-translate %s --emit=json
// RUN: %{asm} | FileCheck %s --check-prefix=EARLY
// RUN: %{asm} --gpu=a660 | FileCheck %s --check-prefix=LATE
// RUN: %{asm} --ir3-debug=noearlypreamble | FileCheck %s --check-prefix=LATE
// RUN: %{asm} --gpu-feature=-scalar_alu | FileCheck %s --check-prefix=LATE
// RUN: %{asm} --ir3-debug=nopreamble | FileCheck %s --check-prefix=NONE
// RUN: %{asm} --gpu-feature=-preamble | FileCheck %s --check-prefix=NONE
// RUN: %{asm} -O0 | FileCheck %s --check-prefix=NONE

// EARLY-DAG: "earlyPreamble": true
// EARLY-DAG: "preambleVec4": 1
// LATE-NOT:  "earlyPreamble"
// LATE:      "preambleVec4": 1
// LATE-NOT:  "earlyPreamble"
// NONE-NOT:  "preambleVec4"

#version 450
layout(local_size_x = 64) in;
layout(binding = 0) uniform Params { float a, b, c; };
layout(binding = 1) buffer Data { float data[]; };
void main() { data[gl_LocalInvocationID.x] *= sqrt(a * b + c); }
