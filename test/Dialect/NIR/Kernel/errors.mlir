// RUN: ir3-opt %s --split-input-file --verify-diagnostics

func.func @edge(%x: f32) {
  // expected-error @below {{passes ('f32') but the block takes ('i32')}}
  nir.goto ^next(%x : f32)
^next(%y: i32):
  return
}

// -----

func.func @cast(%p: !nir.ptr<workgroup>) {
  // expected-error @below {{must be between the generic space and}}
  %q = nir.ptr_cast %p : !nir.ptr<workgroup> to !nir.ptr<global>
  return
}

// -----

func.func @buffer(%address: i64) {
  // expected-error @below {{must be in the global space}}
  %p = nir.buffer_at %address : !nir.ptr<workgroup>
  return
}

// -----

// expected-error @below {{an argument is outside the block}}
module attributes {nir.kernel = {arguments = [{kind = "value", size = 4}]}} {
}
