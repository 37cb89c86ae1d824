// RUN: ir3-opt %s --split-input-file --convert-nir-to-ir3 --ir3-dce --ir3-fold | FileCheck %s

// CHECK-LABEL: module @empty_then
// CHECK:      %[[P:.+]] = ir3.cmps.f(%[[IN:.+]]#0, %[[IN]]#1) <cond = lt> -> pred
// CHECK-NEXT: ir3.branch if(not %[[P]]:pred) ^[[ELSE:.+]], ^[[JOIN:.+]](%[[IN]]#0)
// CHECK-NEXT: ^[[ELSE]]:
// CHECK-NEXT: %[[R:.+]] = ir3.rcp
// CHECK-NEXT: ir3.goto ^[[JOIN]](%[[R]])
module @empty_then attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %a = nir.load_input : f32
    %b = nir.load_input component 1 : f32
    %less = nir.flt %a, %b : f32
    %r = nir.if %less -> f32 {
      nir.yield %a : f32
    } else {
      %rcp = nir.frcp %b : f32
      nir.yield %rcp : f32
    }
    nir.store_output %r : f32
    return
  }
}

// -----

// CHECK-LABEL: module @counted_loop
// CHECK:      ir3.goto ^[[HEADER:.+]](
// CHECK-NEXT: ^[[HEADER]](%[[I:.+]]: !ir3.full):
// CHECK-NEXT: %[[DONE:.+]] = ir3.cmps.u(%[[I]], %{{.+}}) <cond = ge> -> pred
// CHECK-NEXT: ir3.branch uniform if(%[[DONE]]:pred) ^[[EXIT:.+]](%[[I]]), ^[[BODY:.+]]
// CHECK-NEXT: ^[[BODY]]:
// CHECK-NEXT: %[[NEXT:.+]] = ir3.add.u(%[[I]],
// CHECK-NEXT: ir3.goto ^[[HEADER]](%[[NEXT]])
// CHECK-NEXT: ^[[EXIT]](
module @counted_loop attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %n = nir.system_value draw_index : i32
    %one = nir.constant 1 : i32
    %r = nir.loop (%i = %one : i32) -> i32 {
      %done = nir.uge %i, %n : i32
      nir.if %done {
        nir.break %i : i32
      }
      %next = nir.iadd %i, %one : i32
      nir.continue %next : i32
    }
    nir.store_output %r : i32
    return
  }
}

// -----

// Lanes that continue early wait in the block with the only back edge.
// CHECK-LABEL: module @two_continues
// CHECK:      ir3.goto ^[[HEADER:.+]](
// CHECK:      ir3.branch and(%{{.+}}:pred, not %{{.+}}:pred) ^[[LATCH:[a-z0-9]+]](
// CHECK:      ir3.goto ^[[LATCH]](
// CHECK-NEXT: ^[[LATCH]](%[[NEXT:.+]]: !ir3.full):
// CHECK-NEXT: ir3.goto ^[[HEADER]](%[[NEXT]])
module @two_continues attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %a = nir.load_input : f32
    %b = nir.load_input component 1 : f32
    nir.loop (%x = %a : f32) {
      %low = nir.flt %x, %a : f32
      %high = nir.fge %x, %b : f32
      %notHigh = nir.inot %high : i1
      %both = nir.iand %low, %notHigh : i1
      nir.if %both {
        nir.continue %b : f32
      }
      %done = nir.feq %x, %b : f32
      nir.if %done {
        nir.break
      }
      %next = nir.fadd %x, %a : f32
      nir.continue %next : f32
    }
    return
  }
}

// -----

// CHECK-LABEL: module @without_braa
// CHECK:      %[[P:.+]] = ir3.and.b(%{{.+}}:half, %{{.+}}:half) -> pred
// CHECK-NEXT: ir3.branch if(%[[P]]:pred)
module @without_braa attributes {
    nir.shader = #nir.shader<stage = vertex>,
    ir3.target = {features = "-branch_and_or"}} {
  func.func @main() {
    %a = nir.load_input : i32
    %b = nir.load_input component 1 : i32
    %less = nir.ult %a, %b : i32
    %signed = nir.ilt %b, %a : i32
    %both = nir.iand %less, %signed : i1
    nir.if %both {
      nir.store %a to private[%b] : i32
    }
    return
  }
}

// -----

// CHECK-LABEL: module @endless
// CHECK:      ir3.goto ^[[HEADER:.+]]
// CHECK:      ir3.branch uniform if(%{{.+}}:pred) ^[[EXIT:.+]], ^[[HEADER]]
// CHECK-NEXT: ^[[EXIT]]:
// CHECK-NEXT: ir3.exit
module @endless attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    nir.loop {
      nir.continue
    }
    return
  }
}
