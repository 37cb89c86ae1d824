// RUN: ir3-opt %s --split-input-file --cse --canonicalize=region-simplify=aggressive | FileCheck %s

// CHECK-LABEL: module @equal_instructions
// CHECK:       %[[SUM:.+]] = ir3.add.u
// CHECK-NEXT:  %[[A:.+]] = ir3.ldl
// CHECK-NEXT:  %[[B:.+]] = ir3.ldl
// CHECK-NEXT:  ir3.stl(%[[SUM]], {{.*}}[%[[A]], %[[B]]])
module @equal_instructions {
  ir3.shader selected {
    %x = ir3.input attribute 0 -> full
    %zero = ir3.imm 0 -> full
    %sum = ir3.add.u(%x, %x) -> full
    %same = ir3.add.u(%x, %x) -> full
    // Either may be volatile, but nothing reads the third.
    %a = ir3.ldl(%sum) <count = 1> -> full
    %b = ir3.ldl(%sum) <count = 1> -> full
    %c = ir3.ldl(%sum) <count = 1> -> full
    ir3.stl(%same, %zero, [%a, %b]) <count = 2>
    ir3.exit
  }
}

// -----

// The second write has displaced the first.
// CHECK-LABEL:   module @address
// CHECK-COUNT-3: -> a0.x
module @address {
  ir3.shader pinned {
    %i:2 = ir3.input attribute 0 -> half, half
    %first = ir3.mov(%i#0:half) <from = s16, type = s16> -> a0.x
    %second = ir3.mov(%i#1:half) <from = s16, type = s16> -> a0.x
    %third = ir3.mov(%i#0:half) <from = s16, type = s16> -> a0.x
    ir3.exit
  }
}

// -----

// Each arm has its own first lane, and keeps its own block.
// CHECK-LABEL: module @equal_arms
// CHECK:       ir3.branch if(%{{.+}}) ^bb1, ^bb2
// CHECK:       ^bb1:
// CHECK-NEXT:  -> shared
// CHECK:       ^bb2:
// CHECK-NEXT:  -> shared
module @equal_arms {
  ir3.shader selected {
    %x:2 = ir3.input attribute 0 -> full, full
    %zero = ir3.imm 0 -> full
    %p = ir3.cmps.u(%x#0, %x#1) <cond = eq> -> pred
    ir3.branch if(%p:pred) ^then, ^else
  ^then:
    %a = ir3.mov(%x#0) -> shared
    ir3.goto ^join(%a:shared)
  ^else:
    %b = ir3.mov(%x#0) -> shared
    ir3.goto ^join(%b:shared)
  ^join(%first: !ir3.full):
    ir3.stl(%x#1, %zero, %first) <count = 1>
    ir3.exit
  }
}

// -----

// The copy of the shared register stays, which keeps it for the lanes that have
// left. The other arguments are needless and unused.
// CHECK-LABEL: module @arguments
// CHECK:       %[[X:.+]]:2 = ir3.input
// CHECK:       ^bb2(%[[KEPT:[^:]+]]: !ir3.full):
// CHECK-NEXT:  ir3.stl(%[[X]]#1, %{{.+}}, %[[KEPT]])
module @arguments {
  ir3.shader selected {
    %x:2 = ir3.input attribute 0 -> full, full
    %zero = ir3.imm 0 -> full
    ir3.goto ^loop
  ^loop:
    %first = ir3.mov(%x#0) -> shared
    %p = ir3.cmps.u(%x#0, %first:shared) <cond = eq> -> pred
    ir3.branch if(%p:pred) ^exit(%first:shared, %x#1, %x#0), ^loop
  ^exit(%kept: !ir3.full, %needless: !ir3.full, %unused: !ir3.full):
    ir3.stl(%needless, %zero, %kept) <count = 1>
    ir3.exit
  }
}

// -----

// CHECK-LABEL: module @constant_branch
// CHECK-NOT:   {{ir3.branch|ir3.stl}}
// CHECK:       ir3.stp
// CHECK-NOT:   ir3.stl
// CHECK:       ir3.exit
module @constant_branch {
  ir3.shader selected {
    %zero = ir3.imm 0 -> full
    %minus_one = ir3.imm 0xFFFFFFFF -> full
    %p = ir3.cmps.s(%minus_one, %zero) <cond = lt> -> pred
    ir3.branch if(not %p:pred) ^then, ^else
  ^then:
    ir3.stl(%zero, %zero, %zero) <count = 1>
    ir3.goto ^join
  ^else:
    ir3.stp(%zero, %zero, %zero) <count = 1>
    ir3.goto ^join
  ^join:
    ir3.exit
  }
}

// -----

// The exit must remain.
// CHECK-LABEL: module @endless_loop
// CHECK:       ir3.branch
module @endless_loop {
  ir3.shader selected {
    %zero = ir3.imm 0 -> full
    ir3.goto ^loop
  ^loop:
    %p = ir3.cmps.s(%zero, %zero) <cond = eq> -> pred
    ir3.branch if(%p:pred) ^loop, ^exit
  ^exit:
    ir3.exit
  }
}
