// RUN: ir3-opt %s --nir-vars-to-ssa=max-indexed=4 | FileCheck %s

// CHECK-LABEL: @branches_meet
// CHECK-SAME:    (%[[C:.+]]: i1, %[[A:.+]]: f32, %[[B:.+]]: f32)
// CHECK-NEXT:    %[[R:.+]] = nir.if %[[C]] -> f32 {
// CHECK-NEXT:      nir.yield %[[B]]
// CHECK-NEXT:    } else {
// CHECK-NEXT:      nir.yield %[[A]]
// CHECK-NEXT:    }
// CHECK-NEXT:    return %[[R]]
func.func @branches_meet(%c: i1, %a: f32, %b: f32) -> f32 {
  %p = nir.variable size 4 align 4 : !nir.ptr<function>
  nir.ptr_store %p, %a : !nir.ptr<function>, f32
  nir.if %c {
    nir.ptr_store %p, %b : !nir.ptr<function>, f32
  }
  %r = nir.ptr_load %p : !nir.ptr<function>, f32
  return %r : f32
}

// The temporary is written before it is read, so the loop does not carry it.
// CHECK-LABEL: @loop_carries_only_what_is_live
// CHECK-SAME:    (%{{.+}}: i1, %[[A:.+]]: f32)
// CHECK:         %[[R:.+]] = nir.loop (%[[X:[^ ]+]] = %[[A]] : f32) -> f32 {
// CHECK:           nir.break %[[X]] : f32
// CHECK:           %[[NEXT:.+]] = nir.fsqrt %[[X]]
// CHECK-NEXT:      nir.continue %[[NEXT]] : f32
// CHECK:         return %[[R]]
func.func @loop_carries_only_what_is_live(%c: i1, %a: f32) -> f32 {
  %p = nir.variable size 4 align 4 : !nir.ptr<function>
  %temporary = nir.variable size 4 align 4 : !nir.ptr<function>
  nir.ptr_store %p, %a : !nir.ptr<function>, f32
  nir.loop {
    nir.if %c {
      nir.break
    }
    %x = nir.ptr_load %p : !nir.ptr<function>, f32
    nir.ptr_store %temporary, %x : !nir.ptr<function>, f32
    %y = nir.ptr_load %temporary : !nir.ptr<function>, f32
    %next = nir.fsqrt %y : f32
    nir.ptr_store %p, %next : !nir.ptr<function>, f32
    nir.continue
  }
  %r = nir.ptr_load %p : !nir.ptr<function>, f32
  return %r : f32
}

// CHECK-LABEL: @read_as_another_type
// CHECK-NEXT:    %[[R:.+]] = nir.bitcast %{{.+}} : f32 to i32
// CHECK-NEXT:    return %[[R]]
func.func @read_as_another_type(%a: f32) -> i32 {
  %p = nir.variable size 4 align 4 : !nir.ptr<function>
  nir.ptr_store %p, %a : !nir.ptr<function>, f32
  %r = nir.ptr_load %p : !nir.ptr<function>, i32
  return %r : i32
}

// CHECK-LABEL: @small_array
// CHECK-NOT:     nir.variable
// CHECK:         %[[ARRAY:.+]] = nir.insert_dynamic %{{.+}} : vector<4xf32>
// CHECK-NEXT:    nir.extract %[[ARRAY]][0]
func.func @small_array(%i: i32, %a: f32) -> f32 {
  %p = nir.variable size 16 align 4 : !nir.ptr<function>
  %q = nir.deref %p[%i : i32] stride 4 count 4 : !nir.ptr<function>
  nir.ptr_store %q, %a : !nir.ptr<function>, f32
  %r = nir.ptr_load %p : !nir.ptr<function>, f32
  return %r : f32
}

// CHECK-LABEL: @large_array_stays
// CHECK:         nir.ptr_store
// CHECK-NEXT:    nir.ptr_load
func.func @large_array_stays(%i: i32, %a: f32) -> f32 {
  %p = nir.variable size 20 align 4 : !nir.ptr<function>
  %q = nir.deref %p[%i : i32] stride 4 count 5 : !nir.ptr<function>
  nir.ptr_store %q, %a : !nir.ptr<function>, f32
  %r = nir.ptr_load %p : !nir.ptr<function>, f32
  return %r : f32
}

func.func private @change(!nir.ptr<function>)

// CHECK-LABEL: @escaping_address_stays
// CHECK:         nir.ptr_store
// CHECK:         nir.ptr_load
func.func @escaping_address_stays(%a: f32) -> f32 {
  %p = nir.variable size 4 align 4 : !nir.ptr<function>
  nir.ptr_store %p, %a : !nir.ptr<function>, f32
  call @change(%p) : (!nir.ptr<function>) -> ()
  %r = nir.ptr_load %p : !nir.ptr<function>, f32
  return %r : f32
}
