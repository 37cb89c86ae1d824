// RUN: ir3-opt %s --nir-hoist=max-values=1 | FileCheck %s

// CHECK-LABEL: @dearest_value_first
// CHECK-NEXT:    nir.fsin
// CHECK-NEXT:    nir.fmul
// CHECK-NEXT:    nir.loop
// CHECK-NEXT:      nir.fadd
func.func @dearest_value_first(%x: f32) {
  nir.loop {
    %cheap = nir.fadd %x, %x : f32
    %sine = nir.fsin %x : f32
    %dear = nir.fmul %sine, %x : f32
    nir.store_output %cheap : f32
    nir.store_output %dear location 1 : f32
    nir.continue
  }
  return
}

// CHECK-LABEL: @varying_or_unsafe
// CHECK-NEXT:    nir.loop
func.func @varying_or_unsafe(%c: i1, %a: f32, %address: i64, %i: i32) {
  nir.loop (%x = %a : f32) {
    nir.if %c {
      nir.break
    }
    %varying = nir.fsin %x : f32
    %unsafe = nir.load global readonly at %address[%i] : f32
    %convergent = nir.derivative x %a : f32
    %next = nir.ffma %varying, %unsafe, %convergent : f32
    nir.continue %next : f32
  }
  return
}

// CHECK-LABEL: @read_before_every_exit
// CHECK-NEXT:    nir.load {{.*}} base 4
// CHECK-NEXT:    nir.loop
// CHECK:           nir.break
// CHECK:           nir.load {{.*}} base 8
func.func @read_before_every_exit(%h: !nir.handle, %at: i32) {
  nir.loop (%i = %at : i32) {
    %limit = nir.load storage readonly %h[%at] base 4 : i32
    %done = nir.uge %i, %limit : i32
    nir.if %done {
      nir.break
    }
    %step = nir.load storage readonly %h[%at] base 8 : i32
    %again = nir.udiv %step, %at : i32
    %next = nir.iadd %i, %again : i32
    nir.continue %next : i32
  }
  return
}

// CHECK-LABEL: @sum_in_memory
// CHECK-NEXT:    %[[START:.+]] = nir.load workgroup
// CHECK-NEXT:    %[[R:.+]] = nir.loop (%[[SUM:.+]] = %[[START]] : f32)
// CHECK-NEXT:      %[[MORE:.+]] = nir.fadd %[[SUM]]
// CHECK:             nir.break %[[MORE]]
// CHECK:           nir.continue %[[MORE]]
// CHECK:         nir.store %[[R]]
func.func @sum_in_memory(%at: i32, %x: f32) {
  nir.loop {
    %sum = nir.load workgroup[%at] : f32
    %more = nir.fadd %sum, %x : f32
    nir.store %more to workgroup[%at] : f32
    %done = nir.flt %x, %more : f32
    nir.if %done {
      nir.break
    }
    nir.continue
  }
  return
}

// CHECK-LABEL: @sum_that_others_see
// CHECK-NEXT:    nir.loop
// CHECK-NEXT:      nir.load
func.func @sum_that_others_see(%at: i32, %x: f32, %done: i1) {
  nir.loop {
    %sum = nir.load workgroup[%at] : f32
    %more = nir.fadd %sum, %x : f32
    nir.store %more to workgroup[%at] : f32
    nir.barrier execution workgroup memory workgroup acquire release shared
    nir.if %done {
      nir.break
    }
    nir.continue
  }
  return
}
