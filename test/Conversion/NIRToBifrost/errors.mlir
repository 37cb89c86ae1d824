// RUN: ir3-opt %s --split-input-file --convert-nir-to-bifrost --verify-diagnostics

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %x = nir.undef : i32
    // expected-error @+1 {{no pattern selects 'nir.udiv' of type (i32, i32) -> i32}}
    %q = nir.udiv %x, %x : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %x = nir.undef : i64
    // expected-error @+1 {{unsupported on g52: atomics on 64 bits}}
    %old = nir.atomic exchange %x to workgroup[%zero] align 8 : i64
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = geometry>} {
  // expected-error @+1 {{unsupported on g52: tessellation and geometry shaders}}
  func.func @main() {
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<workgroup_memory_size = 32772>} {
  // expected-error @+1 {{it needs 32772 bytes of workgroup memory, and g52 has 32768}}
  func.func @main() {
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<push_constant_size = 260>} {
  // expected-error @+1 {{it needs 260 bytes of push constants, and g52 has 256}}
  func.func @main() {
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<bindings = [
    <set = 4, kind = storage_buffer, count = 0>]>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %i = nir.load workgroup[%zero] : i32
    %h = nir.resource storage_buffer set 4 binding 0 [%i]
    // expected-error @+1 {{more than 2,048 descriptors in a set beyond the fourth}}
    %v = nir.load storage %h[%zero] : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<>} {
  // expected-error @+1 {{only a vertex shader has roles}}
  func.func @main() attributes {bifrost.role = "position"} {
    return
  }
}
