// RUN: not ir3-opt %s --ir3-fold 2>&1 | FileCheck %s -DPASS=ir3-fold
// RUN: not ir3-opt %s --ir3-cse 2>&1 | FileCheck %s -DPASS=ir3-cse
// RUN: not ir3-opt %s --ir3-dce 2>&1 | FileCheck %s -DPASS=ir3-dce
// RUN: not ir3-opt %s --ir3-pool-immediates 2>&1 | FileCheck %s -DPASS=ir3-pool-immediates

// CHECK: error: [[PASS]] requires a shader in phase 'selected', not 'allocated'
ir3.shader allocated {
  ir3.exit
}
