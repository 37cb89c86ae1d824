// RUN: not ir3-opt %s --ir3-form-preamble 2>&1 | FileCheck %s -DPASS=ir3-form-preamble
// RUN: not ir3-opt %s --ir3-prefetch-descriptors 2>&1 | FileCheck %s -DPASS=ir3-prefetch-descriptors
// RUN: not ir3-opt %s --ir3-prefetch-textures 2>&1 | FileCheck %s -DPASS=ir3-prefetch-textures
// RUN: not ir3-opt %s --ir3-use-scalar-alu 2>&1 | FileCheck %s -DPASS=ir3-use-scalar-alu

// CHECK: error: [[PASS]] requires a shader in {{.*}}'selected', not 'allocated'
ir3.shader allocated {
  ir3.exit
}
