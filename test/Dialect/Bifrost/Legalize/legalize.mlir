// RUN: ir3-opt %s --split-input-file --bifrost-legalize | FileCheck %s

// CHECK-LABEL: module @registers
// CHECK:       bifrost.clause{{$}}
// CHECK:       bifrost.clause <waits = 1>
// CHECK:       bifrost.clause <osrb>
// CHECK:       bifrost.clause <end>
module @registers {
  bifrost.shader packed main {
    %x = bifrost.preload r60 -> r60
    bifrost.clause
    bifrost.tuple
    %v = bifrost.LOAD.i32(%x:r60, %x:r60) on add -> r0
    bifrost.clause
    bifrost.tuple
    %unrelated = bifrost.MOV.i32(%x:r60) on fma -> r1
    bifrost.clause
    bifrost.tuple
    bifrost.STORE.i32(%x:r60, %x:r60) staging [%v:r0] on add
    bifrost.clause
    bifrost.tuple
    %reused = bifrost.MOV.i32(%x:r60) on fma -> r0
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @loads_in_turn
// CHECK:       bifrost.clause <waits = 1>
// CHECK:       bifrost.clause <waits = 63>
// CHECK:       bifrost.clause <end, slot = 7, waits = 128>
module @loads_in_turn {
  bifrost.shader packed main {
    %x = bifrost.preload r60 -> r60
    bifrost.clause
    bifrost.tuple
    %a = bifrost.LOAD.i32(%x:r60, %x:r60) on add -> r0
    bifrost.clause
    bifrost.tuple
    %b = bifrost.LOAD.i32(%x:r60, %x:r60) on add -> r1
    bifrost.clause
    bifrost.tuple
    bifrost.BARRIER() on add
    bifrost.exit
  }
}

// -----

// Loads overlap, but not across a fence. A store waits for the loads of its own
// memory.
// CHECK-LABEL: module @loads_at_once
// CHECK:       bifrost.clause <slot = 1>
// CHECK:       bifrost.clause <slot = 2, waits = 2>
// CHECK:       bifrost.clause <slot = 3, waits = 12>
// CHECK:       bifrost.clause <end, slot = 4>
module @loads_at_once attributes {ir3.target = {features = "+inferred_forms"}} {
  bifrost.shader packed main {
    %x = bifrost.preload r60 -> r60
    bifrost.clause
    bifrost.tuple
    %a = bifrost.LOAD.i32(%x:r60, %x:r60) <wls> on add -> r0
    bifrost.clause
    bifrost.tuple
    %b = bifrost.LOAD.i32(%x:r60, %x:r60) on add -> r1
    bifrost.clause
    bifrost.tuple
    bifrost.STORE.i32(%x:r60, %x:r60) staging [%x:r60] <wls> on add
    bifrost.fence
    bifrost.clause
    bifrost.tuple
    %c = bifrost.LOAD.i32(%x:r60, %x:r60) on add -> r2
    bifrost.exit
  }
}

// -----

// The load of one trip is read at the top of the next.
// CHECK-LABEL: module @loop
// CHECK:       bifrost.clause <reconverge, waits = 1>
// CHECK:       ^bb1({{.*}}):
// CHECK-NEXT:  bifrost.clause <reconverge>
// CHECK:       ^bb2:
// CHECK-NEXT:  bifrost.clause <reconverge, waits = 1>
module @loop {
  bifrost.shader packed main {
    %x = bifrost.preload r60 -> r60
    bifrost.clause
    bifrost.tuple
    %first = bifrost.MOV.i32(%x:r60) on fma -> r0
    bifrost.goto ^loop(%first:r0)
  ^loop(%v: !bifrost.r0):
    bifrost.clause
    bifrost.tuple
    bifrost.branch BRANCHZ.i16(h0 %v:r0) <eq> ^end, ^body
  ^body:
    bifrost.clause
    bifrost.tuple
    %next = bifrost.LD_ATTR_IMM(%v:r0, %x:r60) on add -> r0
    bifrost.tuple
    bifrost.goto ^loop(%next:r0)
  ^end:
    bifrost.exit
  }
}

// -----

// The first sample steers the second, so the helpers need its result.
// CHECK-LABEL: module @helpers
// CHECK:       needsHelpers = true
// CHECK:       bifrost.clause <waits = 1>
// CHECK:       bifrost.TEXS_2D.f32({{.*}}) <computed_lod,
// CHECK:       bifrost.clause <waits = 65>
// CHECK:       bifrost.TEXS_2D.f32({{.*}}) <skip, computed_lod,
// CHECK:       bifrost.clause <end, td>
module @helpers {
  bifrost.shader packed info {stage = "fragment"} main {
    %mask = bifrost.preload r60 -> r60
    %x = bifrost.preload r59 -> r59
    bifrost.clause
    bifrost.tuple
    %a:4 = bifrost.TEXS_2D.f32(%x:r59, %x:r59) <computed_lod> on add -> r0, r1, r2, r3
    bifrost.clause
    bifrost.tuple
    %b:4 = bifrost.TEXS_2D.f32(%a#0:r0, %a#1:r1) <computed_lod> on add -> r0, r1, r2, r3
    bifrost.clause
    bifrost.tuple
    %left = bifrost.ATEST(%mask:r60, %b#3:r3) on add -> r60
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @driver_waits
// CHECK:       firstClauseWaits = [6]
// CHECK:       bifrost.clause <end, td>
module @driver_waits {
  bifrost.shader packed info {stage = "fragment"} main {
    %mask = bifrost.preload r60 -> r60
    bifrost.clause
    bifrost.tuple
    %left = bifrost.ATEST(%mask:r60, %mask:r60) on add -> r60
    bifrost.exit
  }
}

// -----

// CHECK-LABEL: module @empty_clause_waits
// CHECK:       bifrost.clause <waits = 64>
// CHECK-NEXT:  bifrost.tuple
// CHECK-NEXT:  bifrost.clause <end, td>
module @empty_clause_waits attributes {ir3.target = {gpu = "g72"}} {
  bifrost.shader packed info {stage = "fragment"} main {
    %mask = bifrost.preload r60 -> r60
    bifrost.clause
    bifrost.tuple
    %left = bifrost.ATEST(%mask:r60, %mask:r60) on add -> r60
    bifrost.exit
  }
}
