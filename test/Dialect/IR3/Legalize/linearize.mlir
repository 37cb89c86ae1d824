// RUN: ir3-opt %s --split-input-file --ir3-linearize | FileCheck %s

// CHECK-LABEL: branchStack = 2
// CHECK:      ir3.brao(not %{{.+}}:p0.x, %{{.+}}:p0.y) <target = 1>
// CHECK:      ir3.stp({{.*}}){{$}}
// CHECK-NEXT: ir3.jump
// CHECK:      ir3.stl({{.*}}) <jp>
// CHECK-NEXT: ir3.edges
// CHECK:      ir3.end() <jp>
ir3.shader allocated info {stage = "vertex"} {
  %x = ir3.input attribute 0 -> r0.x
  %p = ir3.cmps.u(%x:r0.x, %x:r0.x) -> p0.x
  %q = ir3.cmps.s(%x:r0.x, %x:r0.x) -> p0.y
  ir3.branch and(%p:p0.x, not %q:p0.y) ^then, ^else
^then:
  ir3.stp(%x:r0.x, _, %x:r0.x)
  ir3.goto ^join
^else:
  ir3.stl(%x:r0.x, _, %x:r0.x)
  ir3.goto ^join
^join:
  ir3.exit
}

// -----

// A uniform loop parks no lane, and its empty latch goes.
// CHECK-LABEL: ir3.shader linear info {stage = "vertex"}
// CHECK:      ir3.br(%{{.+}}:p0.x){{$}}
// CHECK-NEXT: ir3.edges [^bb1, ^bb2]
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: ir3.end(){{$}}
ir3.shader allocated info {stage = "vertex"} {
  %x = ir3.input attribute 0 -> r0.x
  ir3.goto ^loop
^loop:
  %p = ir3.cmps.u(%x:r0.x, %x:r0.x) -> p0.x
  ir3.branch uniform if(%p:p0.x) ^latch, ^done
^latch:
  ir3.goto ^loop
^done:
  ir3.exit
}

// -----

// CHECK-LABEL: ir3.shader linear info {stage = "vertex"}
// CHECK:      ir3.predf
// CHECK-NEXT: ir3.stp
// CHECK-NEXT: ir3.predt
// CHECK-NEXT: ir3.stl
// CHECK-NEXT: ir3.prede
ir3.shader allocated info {stage = "vertex"} {
  %x = ir3.input attribute 0 -> r0.x
  %p = ir3.cmps.u(%x:r0.x, %x:r0.x) -> p0.x
  ir3.branch predicated if(not %p:p0.x) ^then, ^else
^then:
  ir3.stp(%x:r0.x, _, %x:r0.x)
  ir3.goto ^join
^else:
  ir3.stl(%x:r0.x, _, %x:r0.x)
  ir3.goto ^join
^join:
  ir3.exit
}

// -----

// CHECK-LABEL: earlyPreamble = true
// CHECK:      ir3.shps
// CHECK:      ir3.getone
// CHECK:      ir3.stc
// CHECK-NEXT: ir3.shpe
// CHECK:      ir3.lock() <jp>
// CHECK-NEXT: ir3.unlock
// CHECK-NEXT: ir3.end
ir3.shader allocated {
  ir3.exit
} preamble {
  %zero = ir3.imm 0 -> full
  %a = ir3.mov(%zero) -> r48.x
  ir3.stc(%a:r48.x, %zero)
  ir3.exit
}

// -----

// An early preamble has no general registers.
// CHECK-LABEL: ir3.shader linear info {branchStack = 1, stage = "vertex"}
ir3.shader allocated info {stage = "vertex"} {
  ir3.exit
} preamble {
  %zero = ir3.imm 0 -> full
  %a = ir3.mov(%zero) -> r0.x
  ir3.stc(%a:r0.x, %zero)
  ir3.exit
}

// -----

// CHECK-LABEL: gpu = "a630"
// CHECK-NOT:  earlyPreamble
// CHECK:      ir3.shpe
// CHECK-NOT:  ir3.lock
// CHECK:      ir3.end() <jp>
module attributes {ir3.target = {gpu = "a630"}} {
  ir3.shader allocated {
    ir3.exit
  } preamble {
    %zero = ir3.imm 0 -> full
    %a = ir3.mov(%zero) -> r48.x
    ir3.stc(%a:r48.x, %zero)
    ir3.exit
  }
}
