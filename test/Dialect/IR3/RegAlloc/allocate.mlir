// RUN: ir3-opt %s --split-input-file --ir3-allocate --ir3-check-allocation | FileCheck %s

// A run is computed in place, and a copy whose source dies is no copy.
// CHECK-LABEL: ir3.shader allocated
// CHECK-NOT:  ir3.mov
// CHECK:      ir3.ldg([%{{.+}}:r0.y, %{{.+}}:r0.z])
// CHECK-NOT:  ir3.mov
ir3.shader pinned {
  %x = ir3.input attribute 0 -> r0.x
  %hi = ir3.not.b(%x:r0.x) -> full
  %lo = ir3.add.u(%x:r0.x, %x:r0.x) -> full
  %v = ir3.ldg([%lo, %hi]) -> full
  %copy = ir3.mov(%v) -> full
  ir3.stp(%x:r0.x, _, %copy)
  ir3.exit
}

// -----

// Values that change places on a back edge are swapped.
// CHECK-LABEL: ir3.shader allocated
// CHECK:      ir3.swz
// CHECK-NEXT: ir3.goto ^bb1
ir3.shader pinned {
  %x:2 = ir3.input attribute 0 -> full, full
  ir3.goto ^loop(%x#0, %x#1)
^loop(%a: !ir3.full, %b: !ir3.full):
  %p = ir3.cmps.u(%a, %b) -> p0.x
  ir3.branch if(%p:p0.x) ^latch, ^done
^latch:
  ir3.goto ^loop(%b, %a)
^done:
  ir3.exit
}

// -----

// The wave runs both arms, so a shared value that `else` wants survives `then`.
// Two halves share a full register's room.
// CHECK-LABEL: ir3.shader allocated
// CHECK:      ir3.input {{.*}} -> hr0.x
// CHECK:      ir3.input {{.*}} -> hr0.y
// CHECK:      ir3.mov({{.*}}) -> r48.x
// CHECK:      ir3.mov({{.*}}) -> r48.y
ir3.shader pinned {
  %x = ir3.input attribute 0 -> half
  %y = ir3.input attribute 1 -> half
  %c = ir3.const c0.x -> full
  %s = ir3.mov(%c) -> shared
  %p = ir3.cmps.u(%x:half, %y:half) -> p0.x
  ir3.branch if(%p:p0.x) ^then, ^else
^then:
  %t = ir3.mov(%c) -> shared
  %u = ir3.mov(%t:shared) -> full
  ir3.goto ^join
^else:
  %v = ir3.mov(%s:shared) -> full
  ir3.goto ^join
^join:
  ir3.exit
}

// -----

// The preamble spares the inputs.
// CHECK-LABEL: ir3.shader allocated
// CHECK:      ir3.input {{.*}} -> r0.x
// CHECK:      preamble
// CHECK:      ir3.mov({{.*}}) -> r0.y
ir3.shader pinned {
  %x = ir3.input attribute 0 -> full
  ir3.stp(%x, _, %x)
  ir3.exit
} preamble {
  %zero = ir3.imm 0 -> full
  %a = ir3.mov(%zero) -> full
  ir3.stc(%a, %zero)
  ir3.exit
}

// -----

// A cycle through every shared register has no spare, so its values leave that
// file.
// CHECK-LABEL: ir3.shader allocated
// CHECK:      ir3.swz
ir3.shader pinned {
  %x = ir3.input attribute 0 -> full
  %c = ir3.const c0.x -> full
  %s = ir3.mov(%c) -> shared
  ir3.goto ^loop(
      %s:shared, %s:shared, %s:shared, %s:shared,
      %s:shared, %s:shared, %s:shared, %s:shared,
      %s:shared, %s:shared, %s:shared, %s:shared,
      %s:shared, %s:shared, %s:shared, %s:shared,
      %s:shared, %s:shared, %s:shared, %s:shared,
      %s:shared, %s:shared, %s:shared, %s:shared,
      %s:shared, %s:shared, %s:shared, %s:shared,
      %s:shared, %s:shared, %s:shared, %s:shared)
^loop(%v0: !ir3.shared, %v1: !ir3.shared, %v2: !ir3.shared, %v3: !ir3.shared,
      %v4: !ir3.shared, %v5: !ir3.shared, %v6: !ir3.shared, %v7: !ir3.shared,
      %v8: !ir3.shared, %v9: !ir3.shared, %v10: !ir3.shared, %v11: !ir3.shared,
      %v12: !ir3.shared, %v13: !ir3.shared, %v14: !ir3.shared, %v15: !ir3.shared,
      %v16: !ir3.shared, %v17: !ir3.shared, %v18: !ir3.shared, %v19: !ir3.shared,
      %v20: !ir3.shared, %v21: !ir3.shared, %v22: !ir3.shared, %v23: !ir3.shared,
      %v24: !ir3.shared, %v25: !ir3.shared, %v26: !ir3.shared, %v27: !ir3.shared,
      %v28: !ir3.shared, %v29: !ir3.shared, %v30: !ir3.shared, %v31: !ir3.shared):
  %p = ir3.cmps.u(%x, %c) -> p0.x
  ir3.branch if(%p:p0.x) ^latch, ^done
^latch:
  ir3.goto ^loop(
      %v1:shared, %v2:shared, %v3:shared, %v4:shared,
      %v5:shared, %v6:shared, %v7:shared, %v8:shared,
      %v9:shared, %v10:shared, %v11:shared, %v12:shared,
      %v13:shared, %v14:shared, %v15:shared, %v16:shared,
      %v17:shared, %v18:shared, %v19:shared, %v20:shared,
      %v21:shared, %v22:shared, %v23:shared, %v24:shared,
      %v25:shared, %v26:shared, %v27:shared, %v28:shared,
      %v29:shared, %v30:shared, %v31:shared, %v0:shared)
^done:
  ir3.exit
}
