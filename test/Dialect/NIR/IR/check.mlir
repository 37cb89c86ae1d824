// RUN: ir3-opt %s --split-input-file --ir3-check --verify-diagnostics

// Without shader info there is nothing to hold a fragment to.
func.func @fragment(%i: i32) {
  %c = nir.system_value frag_coord : f32
  nir.store %c to workgroup[%i] base 64 : f32
  return
}

// -----

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    // expected-error @+1 {{frag_coord does not exist in a compute shader}}
    %c = nir.system_value frag_coord : f32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    // expected-error @+1 {{workgroup_id does not exist in a fragment shader}}
    %c = nir.system_value workgroup_id : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    // expected-error @+1 {{does not exist in a compute shader}}
    %c = nir.load_input : f32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    // expected-error @+1 {{frag_depth does not exist in a vertex shader}}
    nir.store_output %z builtin frag_depth : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    // expected-error @+1 {{with a vertex does not exist}}
    %c = nir.load_input vertex(%z) : f32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    // expected-error @+1 {{does not exist in a vertex shader}}
    %c = nir.load_output : f32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %t = nir.constant true
    // expected-error @+1 {{does not exist in a vertex shader}}
    nir.terminate %t
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    // expected-error @+1 {{does not exist in a fragment shader}}
    nir.emit_vertex
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %f = nir.constant 1.0 : f32
    // expected-error @+1 {{without a derivative group}}
    %d = nir.derivative x %f : f32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    // expected-error @+1 {{for a workgroup does not exist}}
    nir.barrier execution workgroup memory none
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = vertex, workgroup_memory_size = 4>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    // expected-error @+1 {{workgroup memory does not exist in a vertex shader}}
    nir.store %z to workgroup[%z] : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    // expected-error @+1 {{uses workgroup memory, but 'nir.shader' declares none}}
    nir.store %z to workgroup[%z] base 64 : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    // expected-error @+1 {{uses push_constant memory}}
    %v = nir.load push_constant[%z] : i32
    return
  }
}

// -----

// Under a guard, a store out of range may be one that never runs.
module attributes {nir.shader = #nir.shader<private_size = 64>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    nir.store %z to private[%z] base 60 : i32
    %t = nir.constant false
    nir.if %t {
      nir.store %z to private[%z] base 64 : i32
    }
    // expected-error @+1 {{needs 68 bytes of private memory, but 'nir.shader' declares 64}}
    nir.store %z to private[%z] base 64 : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<bindings = [<kind = sampler>]>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    // expected-error @+1 {{names set 0, binding 1, where 'nir.shader' declares no sampler}}
    %h = nir.resource sampler set 0 binding 1 [%z]
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<bindings = [<kind = sampler>]>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    // expected-error @+1 {{declares no storage_buffer}}
    %h = nir.resource storage_buffer set 0 binding 0 [%z]
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<bindings = [<kind = sampler>]>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    // expected-note @+1 {{the handle is made here}}
    %h = nir.resource sampler set 0 binding 0 [%z]
    // expected-error @+1 {{needs a handle of kind storage_buffer, not sampler}}
    nir.store %z to storage %h[%z] : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<bindings = [<kind = combined_image_sampler>]>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    %s = nir.resource sampler set 0 binding 0 [%z]
    // expected-note @+1 {{the handle is made here}}
    %t = nir.resource sampled_image set 0 binding 0 [%z]
    %f = nir.constant 1.0 : f32
    %good = nir.tex sample_lod dim_1d %t sampler(%s) coord(%f : f32) lod(%f : f32) : f32
    %c = nir.constant true
    %h = nir.select %c, %s, %t : !nir.handle
    // expected-error @+1 {{needs a handle of kind sampler, not sampled_image}}
    %bad = nir.tex sample_lod dim_1d %t sampler(%h) coord(%f : f32) lod(%f : f32) : f32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<bindings = [<kind = sampled_image>]>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    // expected-note @+1 {{the handle is made here}}
    %h = nir.resource sampled_image set 0 binding 0 [%z]
    // expected-error @+1 {{needs a handle of kind storage_image}}
    nir.image_store %z to dim_1d %h[%z : i32] : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<bindings = [<kind = storage_buffer, count = 2>]>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    %two = nir.constant 2 : i32
    %h = nir.resource storage_buffer set 0 binding 0 [%two]
    // expected-error @+1 {{uses element 2, which its binding lacks}}
    nir.store %z to storage %h[%z] : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<bindings = [<kind = storage_buffer, count = 4>], workgroup_size = [4, 1, 1]>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    %i = nir.system_value local_invocation_index : i32
    %good = nir.resource storage_buffer set 0 binding 0 [%i] non_uniform
    nir.store %z to storage %good[%z] : i32
    %bad = nir.resource storage_buffer set 0 binding 0 [%i]
    // expected-error @+1 {{has a handle without 'non_uniform' that differs between lanes}}
    nir.store %z to storage %bad[%z] : i32
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    %z = nir.constant 0 : i32
    %i = nir.system_value subgroup_invocation : i32
    // expected-error @+1 {{has a lane to broadcast that differs}}
    %v = nir.shuffle broadcast %z, %i : i32
    return
  }
}
