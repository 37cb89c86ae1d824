// RUN: not ir3-opt %s --bifrost-materialize 2>&1 | FileCheck %s --check-prefix=LATE
// RUN: not ir3-opt %s --bifrost-legalize 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: not ir3-opt %s --bifrost-schedule 2>&1 | FileCheck %s --check-prefix=FALSE

// LATE:  bifrost-materialize requires a shader in phase 'selected', not 'materialized'
// EARLY: bifrost-legalize requires a shader in phase 'packed', not 'materialized'
// FALSE: 'bifrost.IADD.u32' op has sources that fit no tuple
bifrost.shader materialized main {
  %u = bifrost.uniform u0.w0
  %one = bifrost.imm 1
  %sum = bifrost.IADD.u32(%u, %one) -> reg
  bifrost.exit
}
