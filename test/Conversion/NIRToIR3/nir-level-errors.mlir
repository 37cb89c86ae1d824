// RUN: ir3-opt %s --split-input-file --convert-nir-to-ir3 --verify-diagnostics

module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    // expected-error @below {{passes no vertices through memory}}
    ir3.io_begin outputs [] offsets [] stride 0 map 1
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = geometry>} {
  func.func @main() {
    ir3.io_begin outputs [] offsets [] stride 0 map 1
    // expected-error @below {{must stand once}}
    ir3.io_begin outputs [] offsets [] stride 0 map 1
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = geometry>} {
  func.func @main() {
    // expected-error @below {{comes too late}}
    %v = ir3.io_value vertex
    ir3.io_begin outputs [] offsets [] stride 0 map 1
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = geometry>} {
  func.func @main() {
    ir3.io_begin outputs [] offsets [] stride 0 map 1
    // expected-error @below {{has no such value}}
    %p = ir3.io_value patch
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = geometry>} {
  func.func @main() {
    ir3.io_begin outputs [] offsets [] stride 0 map 1
    // expected-error @below {{this much of the map}}
    %s = ir3.io_slot 12
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    // expected-error @below {{before 'ir3.io_begin'}}
    %x = ir3.io_load vertices[%zero + 0] : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    // expected-error @below {{overflows the const file}}
    ir3.copy_tables from 0 bytes 65536
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = tess_control, output_vertices = 3>} {
  // expected-error @below {{the domain of tessellation is unknown}}
  func.func @main() {
    return
  }
}
