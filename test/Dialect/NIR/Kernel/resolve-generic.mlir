// RUN: ir3-opt %s --nir-resolve-generic --split-input-file | FileCheck %s

// CHECK-LABEL: @one_space
// CHECK-NOT: {{generic|nir.if}}
// CHECK: nir.ptr_load {{.*}} : !nir.ptr<workgroup>
func.func @one_space(%c: i1, %p: !nir.ptr<workgroup>, %q: !nir.ptr<workgroup>) -> f32 {
  %a = nir.ptr_cast %p : !nir.ptr<workgroup> to !nir.ptr<generic>
  %b = nir.ptr_cast %q : !nir.ptr<workgroup> to !nir.ptr<generic>
  %r = nir.select %c, %a, %b : !nir.ptr<generic>
  %v = nir.ptr_load %r : !nir.ptr<generic>, f32
  return %v : f32
}

// -----

// The load branches on the tag. No private pointer was made generic.
// CHECK-LABEL: @two_spaces
// CHECK-NOT: {{generic|function}}
// CHECK: nir.if
// CHECK-DAG: nir.ptr_load {{.*}} : !nir.ptr<workgroup>
// CHECK-DAG: nir.ptr_load {{.*}} : !nir.ptr<global>
// CHECK-NOT: {{generic|function}}
// CHECK: return
module attributes {nir.kernel = {}} {
func.func @two_spaces(%c: i1, %p: !nir.ptr<workgroup>, %q: !nir.ptr<global>) -> f32 {
  %a = nir.ptr_cast %p : !nir.ptr<workgroup> to !nir.ptr<generic>
  %b = nir.ptr_cast %q : !nir.ptr<global> to !nir.ptr<generic>
  %r = nir.select %c, %a, %b : !nir.ptr<generic>
  %v = nir.ptr_load %r : !nir.ptr<generic>, f32
  return %v : f32
}
}

// -----

// CHECK-LABEL: @nothing_generic
// CHECK-NEXT: nir.ptr_load %arg0
// CHECK-NEXT: return
func.func @nothing_generic(%p: !nir.ptr<global>) -> f32 {
  %v = nir.ptr_load %p : !nir.ptr<global>, f32
  return %v : f32
}
