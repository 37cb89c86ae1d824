// RUN: ir3-opt %s --nir-structurize --split-input-file | FileCheck %s

// CHECK-LABEL: @already_structured
// CHECK-NEXT: nir.fmul
// CHECK-NEXT: return
func.func @already_structured(%x: f32) -> f32 {
  %y = nir.fmul %x, %x : f32
  return %y : f32
}

// -----

// A join follows the branch, with no flag and no copy.
// CHECK-LABEL: @diamond
// CHECK: %[[Z:.*]] = nir.if %arg0 -> f32
// CHECK-NEXT: nir.fmul
// CHECK: } else {
// CHECK-NEXT: nir.fadd
// CHECK-NOT: nir.if
// CHECK: nir.fexp2 %[[Z]]
func.func @diamond(%c: i1, %x: f32) -> f32 {
  nir.goto_if %c, ^left, ^right
^join(%z: f32):
  %e = nir.fexp2 %z : f32
  return %e : f32
^left:
  %a = nir.fmul %x, %x : f32
  nir.goto ^join(%a : f32)
^right:
  %b = nir.fadd %x, %x : f32
  nir.goto ^join(%b : f32)
}

// -----

// The block that two conditions share appears once.
// CHECK-LABEL: @short_circuit
// CHECK: nir.if %arg0
// CHECK: nir.if %arg1
// CHECK: nir.fexp2
// CHECK: nir.flog2
// CHECK-NOT: nir.flog2
func.func @short_circuit(%a: i1, %b: i1, %x: f32) -> f32 {
  nir.goto_if %a, ^second, ^otherwise
^second:
  nir.goto_if %b, ^both, ^otherwise
^both:
  %y = nir.fexp2 %x : f32
  nir.goto ^end(%y : f32)
^otherwise:
  %z = nir.flog2 %x : f32
  nir.goto ^end(%z : f32)
^end(%r: f32):
  return %r : f32
}

// -----

// What follows a loop runs once, with every lane that has left it.
// CHECK-LABEL: @exit_follows_loop
// CHECK: nir.loop
// CHECK: nir.break
// CHECK: nir.continue
// CHECK-NEXT: }
// CHECK-NEXT: nir.fexp2
func.func @exit_follows_loop(%x: f32, %limit: f32) -> f32 {
  nir.goto ^head(%x : f32)
^head(%v: f32):
  %w = nir.fmul %v, %v : f32
  %c = nir.flt %w, %limit : f32
  nir.goto_if %c, ^head(%w : f32), ^exit
^exit:
  %e = nir.fexp2 %w : f32
  return %e : f32
}

// -----

// A cycle with two entries is one loop, and each block is still there once.
// CHECK-LABEL: @irreducible
// CHECK: nir.loop
// CHECK-NOT: nir.loop
// CHECK-COUNT-2: nir.f{{exp2|log2}}
// CHECK-NOT: nir.f{{exp2|log2}}
// CHECK-NOT: nir.goto
func.func @irreducible(%c: i1, %x: f32) -> f32 {
  nir.goto_if %c, ^one(%x : f32), ^two(%x : f32)
^one(%a: f32):
  %b = nir.fexp2 %a : f32
  nir.goto ^two(%b : f32)
^two(%d: f32):
  %e = nir.flog2 %d : f32
  %more = nir.flt %e, %x : f32
  nir.goto_if %more, ^one(%e : f32), ^exit
^exit:
  return %e : f32
}

// -----

// CHECK-LABEL: @unreachable_block
// CHECK-NEXT: return %arg0
func.func @unreachable_block(%x: f32) -> f32 {
  return %x : f32
^dead:
  %y = nir.fexp2 %x : f32
  nir.goto ^dead
}
