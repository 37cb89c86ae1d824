// RUN: ir3-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @below {{must widen its operand}}
  %r = nir.zext %a : i32 to i16
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{must narrow its operand}}
  %r = nir.trunc %a : i32 to i32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{must change the width}}
  %r = nir.f2f %a : f32 to f32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{must keep the width}}
  %r = nir.bitcast %a : f32 to i16
  return
}

// -----

func.func @f(%a: i16) {
  // expected-error @below {{must double the width}}
  %r = nir.pack %a, %a : i16 to i64
  return
}

// -----

func.func @f(%a: i64) {
  // expected-error @below {{must halve the width}}
  %r = nir.unpack_high %a : i64 to i16
  return
}

// -----

func.func @f(%a: i16) {
  // expected-error @below {{works on i32 only}}
  %r = nir.imul24 %a, %a : i16
  return
}

// -----

func.func @f(%a: vector<2xi32>) {
  // expected-error @below {{must keep the number of elements}}
  %r = nir.i2f %a : vector<2xi32> to f32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{cannot be 'rtz'}}
  %r = nir.fadd rtz %a, %a : f32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{has more than one rounding mode}}
  %r = nir.f2f rte rtz %a : f32 to f16
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{must be 8- to 64-bit integer}}
  %r = nir.iadd %a, %a : f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected a scalar literal}}
  %r = nir.constant 1 : i7
  return
}

// -----

func.func @f() {
  // expected-error @below {{has bits that do not fit in 'i8'}}
  %r = "nir.constant"() <{bits = 256 : i64}> : () -> i8
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @below {{index is out of range}}
  %r = nir.extract %v[2] : vector<2xf32>
  return
}

// -----

func.func @f(%c: i1, %a: f32) {
  %r = nir.if %c -> i32 {
    // expected-error @below {{passes ('f32') but the 'nir.if' gives ('i32')}}
    nir.yield %a : f32
  } else {
    nir.yield %a : f32
  }
  return
}

// -----

func.func @f(%c: i1) {
  nir.if %c {
    // expected-error @below {{must be inside a 'nir.loop'}}
    nir.break
  }
  return
}

// -----

func.func @f(%a: f32) {
  nir.loop {
    // expected-error @below {{passes ('f32') but the loop gives ()}}
    nir.break %a : f32
  }
  return
}

// -----

func.func @f(%a: f32) {
  nir.loop (%x = %a : f32) {
    // expected-error @below {{passes () but the loop carries ('f32')}}
    nir.continue
  }
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{must name the image or the sampler of the pair}}
  %h = nir.resource combined_image_sampler set 0 binding 0 [%i]
  return
}

// -----

func.func @f(%p: !nir.ptr<private>) {
  // expected-error @below {{needs a pointer into a uniform or storage buffer}}
  %n = nir.buffer_size %p : !nir.ptr<private>
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be in the function space}}
  %p = nir.variable size 4 align 4 : !nir.ptr<private>
  return
}

// -----

func.func @f() {
  // expected-error @below {{alignment must be a power of two}}
  %p = nir.variable size 4 align 3 : !nir.ptr<function>
  return
}

// -----

func.func @f() {
  // expected-error @below {{cannot be in the storage space}}
  %p = nir.global 0 size 4 align 4 : !nir.ptr<storage>
  return
}

// -----

func.func @f(%h: !nir.handle) {
  // expected-error @below {{must be in the uniform or storage space}}
  %p = nir.buffer_ptr %h : !nir.ptr<global>
  return
}

// -----

func.func @f(%a: i64) {
  // expected-error @below {{can only make a null pointer outside the global space}}
  %p = nir.address_to_ptr %a : !nir.ptr<storage>
  return
}

// -----

func.func @f(%p: !nir.ptr<uniform>, %a: f32) {
  // expected-error @below {{cannot write to the uniform space}}
  nir.ptr_store %p, %a : !nir.ptr<uniform>, f32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{in the storage space needs a handle}}
  %r = nir.load storage[%i] : f32
  return
}

// -----

func.func @f(%a: i64, %i: i32) {
  // expected-error @below {{in the workgroup space cannot have an address}}
  %r = nir.load workgroup at %a[%i] : f32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{shift must be less than 32}}
  %r = nir.load workgroup[%i] shift 32 : f32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{cannot apply fadd to 'i32'}}
  %r = nir.atomic fadd %i to workgroup[%i] : i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{compare_exchange needs a comparator}}
  %r = nir.atomic compare_exchange %i to workgroup[%i] : i32
  return
}

// -----

func.func @f(%h: !nir.handle, %u: f32) {
  // expected-error @below {{sample needs a sampler}}
  %r = nir.tex sample dim_1d %h coord(%u : f32) : f32
  return
}

// -----

func.func @f(%h: !nir.handle, %u: f32) {
  // expected-error @below {{sample_lod needs a lod}}
  %r = nir.tex sample_lod dim_1d %h sampler(%h) coord(%u : f32) : f32
  return
}

// -----

func.func @f(%h: !nir.handle, %i: i32) {
  // expected-error @below {{needs a coordinate of 3 elements}}
  %r = nir.image_load dim_2d array %h[%i : i32] : f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{frag_coord cannot have the type 'i32'}}
  %r = nir.system_value frag_coord : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{component must be less than 4}}
  %r = nir.load_input component 4 : f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{has at most four components}}
  %r = nir.load_input : vector<8xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{sampling at_offset needs a position}}
  %r = nir.load_input interpolation smooth sampling at_offset : f32
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{must give an i64, or one to four i32}}
  %r = nir.ballot %c : i16
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{any takes an i1}}
  %r = nir.vote any %i : i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{of this kind has no cluster}}
  %r = nir.shuffle xor %i, %i cluster 4 : i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{cluster size must be a power of two}}
  %r = nir.scan reduce add %i cluster 3 : i32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{cannot apply xor to 'f32'}}
  %r = nir.scan reduce xor %a : f32
  return
}

// -----

// expected-error @below {{unknown field 'colour'}}
module attributes {nir.shader = #nir.shader<colour = 1>} {}

// -----

// expected-error @below {{expected three sizes}}
module attributes {nir.shader = #nir.shader<workgroup_size = [1, 1]>} {}

// -----

// expected-error @below {{expected hexadecimal bytes}}
module attributes {nir.shader = #nir.shader<constant_data = "xy">} {}

// -----

// expected-error @below {{'nir.shader' must be a #nir.shader on a module}}
module attributes {nir.shader = 1} {}
