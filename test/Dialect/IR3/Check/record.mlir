// RUN: ir3-opt %s --split-input-file --ir3-check --verify-diagnostics

// Without a record there is nothing to hold a fragment to.
ir3.shader selected {
  %x = ir3.input system "facing" -> full
  %c = ir3.const c400.x -> full
  ir3.stp(%x, _, %c)
  ir3.exit
}

// -----

ir3.shader selected info {compute = {workgroupSize = [4, 1, 1]}} {
  // expected-error @+1 {{frag-coord-xy does not exist in a compute shader}}
  %c:2 = ir3.input system "frag-coord-xy" -> full, full
  ir3.exit
}

// -----

ir3.shader selected info {compute = {workgroupSize = [4, 1, 1]}} {
  // expected-error @+1 {{attribute does not exist in a compute shader}}
  %x = ir3.input attribute 0 -> full
  ir3.exit
}

// -----

ir3.shader selected info {stage = "fragment"} {
  // expected-error @+1 {{must be half}}
  %x = ir3.input system "facing" -> full
  ir3.exit
}

// -----

ir3.shader selected info {stage = "vertex"} {
  // expected-error @+1 {{cannot be shared}}
  %x = ir3.input system "vertex-index" -> shared
  ir3.exit
}

// -----

ir3.shader selected info {stage = "vertex"} {
  %z = ir3.imm 0 -> full
  // expected-error @+1 {{does not exist in a vertex shader}}
  %v = ir3.bary.f(%z, [%z, %z]) -> full
  ir3.exit
}

// -----

ir3.shader selected info {compute = {workgroupSize = [4, 1, 1]}} {
  %z = ir3.imm 0 -> full
  %p = ir3.cmps.u(%z, %z) -> pred
  // expected-error @+1 {{does not exist in a compute shader}}
  ir3.kill(%p:pred)
  ir3.exit
}

// -----

ir3.shader selected info {stage = "fragment"} {
  %z = ir3.imm 0 -> full
  %p = ir3.cmps.u(%z, %z) -> pred
  // expected-error @+1 {{needs 'fragment.hasKill' in the record}}
  ir3.kill(%p:pred)
  ir3.exit
}

// -----

ir3.shader selected info {compute = {workgroupSize = [4, 1, 1]}} {
  %z = ir3.imm 0 -> full
  // expected-error @+1 {{needs 'compute.sharedBytes'}}
  ir3.stl(%z, _, %z)
  ir3.exit
}

// -----

ir3.shader selected info {compute = {workgroupSize = [4, 1, 1]}} {
  %z = ir3.imm 0 -> full
  // expected-error @+1 {{needs 'privateBytes'}}
  ir3.stp(%z, _, %z)
  ir3.exit
}

// -----

ir3.shader selected info {compute = {workgroupSize = [4, 1, 1]}} {
  %z = ir3.imm 0 -> full
  // expected-error @+1 {{needs 'writesMemory'}}
  ir3.stg([%z, %z], _, %z)
  ir3.exit
}

// -----

ir3.shader selected info {compute = {workgroupSize = [4, 1, 1]}} {
  // expected-error @+1 {{needs 'hasBarrier'}}
  ir3.bar()
  ir3.exit
}

// -----

ir3.shader selected info {consts = {allocatedVec4 = 2}} {
  %last = ir3.const c1.w -> full
  // expected-error @+1 {{reaches c2, but the record allocates 2 vec4s}}
  %beyond = ir3.const c2.x -> full
  %sum = ir3.add.u(%last, %beyond) -> full
  ir3.exit
}

// -----

ir3.shader selected info {consts = {allocatedVec4 = 2}} {
  %any = ir3.undef -> full
  ir3.exit
} preamble {
  %seven = ir3.imm 7 -> full
  ir3.stc(%seven, %seven)
  // expected-error @+1 {{reaches c2}}
  ir3.stc([%seven, %seven], %seven) <count = 2>
  ir3.exit
}

// -----

ir3.shader selected info {writesMemory = true, descriptors = [{binding = 0, kind = "sampler"}]} {
  %z = ir3.imm 0 -> full
  // expected-error @+1 {{takes slot 0 of set 0 for a storage buffer or image, but the record has binding 0 there}}
  ir3.stib.b(%z, _, %z, %z) <bindless>
  ir3.exit
}

// -----

ir3.shader selected info {writesMemory = true, descriptors = [{binding = 0, kind = "storage-buffer"}]} {
  %z = ir3.imm 0 -> full
  ir3.stib.b(%z, _, %z, %z) <bindless>
  // expected-error @+1 {{the record has no descriptor there}}
  ir3.stib.b(%z, _, %z, %z) <bindless, base = 1>
  ir3.exit
}

// -----

ir3.shader selected info {writesMemory = true, descriptors = [{binding = 0, kind = "storage-buffer"}]} {
  %z = ir3.imm 0 -> full
  // expected-error @+1 {{for a uniform buffer}}
  %v = ir3.ldc(%z, _, %z) <bindless> -> full
  ir3.exit
}

// -----

ir3.shader selected info {writesMemory = true, descriptors = [{binding = 0, kind = "sampled-image"}]} {
  %z = ir3.imm 0 -> full
  // expected-error @+1 {{for a sampler}}
  %v = ir3.saml([%z, %z], %z, %z, %z) <bindless> -> full
  ir3.exit
}

// -----

module attributes {ir3.target = {gpu = "a630"}} {
  ir3.shader selected info {stage = "vertex"} {
    // expected-error @+1 {{does not exist on a630}}
    ir3.ccinv()
    ir3.exit
  }
}
