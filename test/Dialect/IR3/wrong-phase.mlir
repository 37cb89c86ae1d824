// RUN: not ir3-opt %s --ir3-materialize 2>&1 | FileCheck %s --check-prefix=LATE
// RUN: not ir3-opt %s --ir3-legalize 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: not ir3-opt %s --ir3-schedule 2>&1 | FileCheck %s --check-prefix=RANGE

// LATE:  ir3-materialize requires a shader in phase 'selected', not 'materialized'
// EARLY: ir3-legalize requires a shader in phase 'linear', not 'materialized'
// RANGE: ir3-schedule requires a shader in phase 'pinned', not 'materialized'
ir3.shader materialized {
  ir3.exit
}
