// RUN: ir3-opt %s --nir-reduce-strength --nir-dce | FileCheck %s

// CHECK-LABEL: @linear
// CHECK-SAME:    (%[[START:.+]]: i32, %[[STEP:.+]]: i32, %[[PITCH:.+]]: i32, %[[COLUMN:.+]]: i32)
// CHECK-NEXT:    %[[ROW:.+]] = nir.imul %[[START]], %[[PITCH]]
// CHECK-NEXT:    %[[STRIDE:.+]] = nir.imul %[[STEP]], %[[PITCH]]
// CHECK-NEXT:    %[[FIRST:.+]] = nir.iadd %[[ROW]], %[[COLUMN]]
// CHECK-NEXT:    nir.loop ({{.+}}, %[[AT:.+]] = %[[FIRST]] : i32)
// CHECK-NEXT:      nir.store %{{.+}} to workgroup[%[[AT]]]
// CHECK:           %[[FURTHER:.+]] = nir.iadd %[[AT]], %[[STRIDE]]
// CHECK-NEXT:      nir.continue %{{.+}}, %[[FURTHER]]
func.func @linear(%start: i32, %step: i32, %pitch: i32, %column: i32) {
  nir.loop (%i = %start : i32) {
    %row = nir.imul %i, %pitch : i32
    %at = nir.iadd %row, %column : i32
    nir.store %i to workgroup[%at] : i32
    %next = nir.iadd %i, %step : i32
    nir.continue %next : i32
  }
  return
}

// CHECK-LABEL: @quadratic
// CHECK-NEXT:    nir.loop (%{{[^ ]+}} = %{{[^ ]+}} : i32)
func.func @quadratic(%start: i32, %step: i32, %pitch: i32, %column: i32) {
  nir.loop (%i = %start : i32) {
    %row = nir.imul %i, %i : i32
    %at = nir.iadd %row, %column : i32
    nir.store %i to workgroup[%at] : i32
    %next = nir.iadd %i, %step : i32
    nir.continue %next : i32
  }
  return
}

// CHECK-LABEL: @nothing_to_save
// CHECK-NEXT:    nir.loop (%{{[^ ]+}} = %{{[^ ]+}} : i32)
func.func @nothing_to_save(%start: i32, %step: i32, %pitch: i32, %column: i32) {
  nir.loop (%i = %start : i32) {
    %at = nir.iadd %i, %column : i32
    nir.store %i to workgroup[%at] : i32
    %next = nir.iadd %i, %step : i32
    nir.continue %next : i32
  }
  return
}

// CHECK-LABEL: @guarded_load_from_an_address
// CHECK:         nir.loop ({{.+}}, %[[AT:.+]] = %{{.+}} : i32)
// CHECK-NEXT:      nir.if
// CHECK-NEXT:        nir.load global at %{{.+}}[%[[AT]]]
func.func @guarded_load_from_an_address(%start: i32, %step: i32, %pitch: i32,
                                        %c: i1, %address: i64) {
  nir.loop (%i = %start : i32) {
    nir.if %c {
      %row = nir.imul %i, %pitch : i32
      %at = nir.iadd %row, %start : i32
      %x = nir.load global at %address[%at] : i32
      nir.store %x to workgroup[%i] : i32
    }
    %next = nir.iadd %i, %step : i32
    nir.continue %next : i32
  }
  return
}

// CHECK-LABEL: @other_branch_may_be_rare
// CHECK-NEXT:    nir.loop (%{{[^ ]+}} = %{{[^ ]+}} : i32)
func.func @other_branch_may_be_rare(%start: i32, %step: i32, %pitch: i32, %c: i1) {
  nir.loop (%i = %start : i32) {
    nir.if %c {
      %row = nir.imul %i, %pitch : i32
      %at = nir.iadd %row, %start : i32
      nir.store %i to workgroup[%at] : i32
    }
    %next = nir.iadd %i, %step : i32
    nir.continue %next : i32
  }
  return
}
