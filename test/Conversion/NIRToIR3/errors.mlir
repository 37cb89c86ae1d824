// RUN: ir3-opt %s --split-input-file --convert-nir-to-ir3 --verify-diagnostics

// expected-error @below {{selection requires a nir entry point}}
module {}

// -----

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %x = nir.undef : f32
    // expected-error @below {{no pattern selects 'nir.fdiv' of type (f32, f32) -> f32; selection requires}}
    %r = nir.fdiv %x, %x : f32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<bindings = [<kind = storage_buffer>]>,
                   ir3.target = {gpu = "a630"}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %h = nir.resource storage_buffer set 0 binding 0 [%zero]
    // expected-error @below {{unsupported on a630: 8-bit storage buffer access}}
    %x = nir.load storage %h[%zero] align 1 : i8
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<>, ir3.target = {bindings = []}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    // expected-error @below {{set 1, binding 2 is not in the pipeline layout}}
    %h = nir.resource storage_buffer set 1 binding 2 [%zero]
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<>,
                   ir3.target = {bindings = [[0, 0, "sampler", 1]]}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    // expected-error @below {{is used as storage_buffer, but its kind in the pipeline layout is sampler}}
    %h = nir.resource storage_buffer set 0 binding 0 [%zero]
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<bindings = [<set = 5>]>,
                   ir3.target = {gpu = "a630"}} {
  // expected-error @below {{set 5, binding 0 is beyond the 5 descriptor sets of a630}}
  func.func @main() {
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<workgroup_memory_size = 40000>} {
  // expected-error @below {{it needs 40000 bytes of workgroup memory, and a750 has 32768}}
  func.func @main() {
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<>, ir3.target = {push_constant_bytes = 16}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    // expected-error @below {{reads push constants beyond the 16 bytes of the pipeline layout}}
    %x = nir.load push_constant[%zero] base 16 : i32
    return
  }
}
