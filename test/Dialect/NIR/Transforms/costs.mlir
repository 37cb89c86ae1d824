// RUN: ir3-opt %s --nir-if-convert --nir-fuse-floats | FileCheck %s --check-prefix=USUAL
// RUN: ir3-opt %s --nir-if-convert=costs=special:30 \
// RUN:   --nir-fuse-floats=costs=modifier-elsewhere:0 | FileCheck %s --check-prefix=OTHER
// RUN: not ir3-opt %s --nir-sink=costs=load:1,wings:2 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not ir3-opt %s --nir-sink=costs=load:256 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: expected NAME:COST with a cost of at most 255

// USUAL-LABEL: @root
// USUAL:       nir.select
// OTHER-LABEL: @root
// OTHER:       nir.if
func.func @root(%c: i1, %x: f32) -> f32 {
  %r = nir.if %c -> f32 {
    %root = nir.fsqrt %x : f32
    nir.yield %root : f32
  } else {
    nir.yield %x : f32
  }
  return %r : f32
}

// The negation moves to the product unless the selection takes it for nothing.
// USUAL-LABEL: @negated
// USUAL:       nir.fneg %arg1
// OTHER-LABEL: @negated
// OTHER:       %[[PRODUCT:.+]] = nir.fmul %arg1, %arg2
// OTHER:       nir.fneg %[[PRODUCT]]
func.func @negated(%c: i1, %x: f32, %y: f32) -> f32 {
  %product = nir.fmul %x, %y : f32
  %opposite = nir.fneg %product : f32
  %r = nir.select %c, %opposite, %y : f32
  return %r : f32
}
