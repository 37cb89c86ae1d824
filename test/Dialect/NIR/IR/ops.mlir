// RUN: ir3-opt %s | ir3-opt | FileCheck %s
// RUN: ir3-opt %s --mlir-print-op-generic | ir3-opt | FileCheck %s
// RUN: ir3-opt %s --emit-bytecode | ir3-opt | FileCheck %s

// CHECK-LABEL: @values
// CHECK-NEXT:    nir.constant 5.000000e-01 : f32
// CHECK-NEXT:    nir.constant 0x7FC00001 : f32
// CHECK-NEXT:    nir.constant -1 : i64
// CHECK-NEXT:    nir.constant true
// CHECK-NEXT:    nir.undef : f32
// CHECK-NEXT:    nir.vec %{{.+}}, %{{.+}} : vector<2xf32>
// CHECK-NEXT:    nir.extract %{{.+}}[1] : vector<2xf32>
// CHECK-NEXT:    nir.extract_dynamic %{{.+}}[%{{.+}}] : vector<2xf32>
// CHECK-NEXT:    nir.insert_dynamic %{{.+}} into %{{.+}}[%{{.+}}] : vector<2xf32>
func.func @values(%i: i32) {
  %half = nir.constant 0.5 : f32
  %nan = nir.constant 0x7FC00001 : f32
  %ones = nir.constant -1 : i64
  %true = nir.constant true
  %any = nir.undef : f32
  %v = nir.vec %half, %any : vector<2xf32>
  %y = nir.extract %v[1] : vector<2xf32>
  %x = nir.extract_dynamic %v[%i] : vector<2xf32>
  %w = nir.insert_dynamic %y into %v[%i] : vector<2xf32>
  return
}

// CHECK-LABEL: @alu
// CHECK-NEXT:    nir.fadd exact relaxed %{{.+}}, %{{.+}} : f32
// CHECK-NEXT:    nir.ffma %{{.+}} : vector<2xf16>
// CHECK-NEXT:    nir.flt %{{.+}} : vector<2xf16>
// CHECK-NEXT:    nir.select %{{.+}} : vector<2xf16>
// CHECK-NEXT:    nir.f2f rtz %{{.+}} : f32 to f16
// CHECK-NEXT:    nir.udot_4x8 sat %{{.+}} : i32
// CHECK-NEXT:    nir.pack %{{.+}} : i32 to i64
// CHECK-NEXT:    nir.ldexp %{{.+}} : f32
func.func @alu(%x: f32, %v: vector<2xf16>, %i: i32) {
  %sum = nir.fadd relaxed exact %x, %x : f32
  %fma = nir.ffma %v, %v, %v : vector<2xf16>
  %less = nir.flt %v, %fma : vector<2xf16>
  %least = nir.select %less, %v, %fma : vector<2xf16>
  %half = nir.f2f rtz %x : f32 to f16
  %dot = nir.udot_4x8 sat %i, %i, %i : i32
  %wide = nir.pack %i, %dot : i32 to i64
  %scaled = nir.ldexp %x, %i : f32
  return
}

// CHECK-LABEL: @control_flow
// CHECK-NEXT:    nir.loop hint flatten (%[[I:.+]] = %{{.+}} : i32) -> i32 {
// CHECK-NEXT:      nir.if %{{.+}} {
// CHECK-NEXT:        nir.break %[[I]] : i32
// CHECK-NEXT:      }{{$}}
// CHECK-NEXT:      %[[NEXT:.+]] = nir.if %{{.+}} hint keep -> i32 {
// CHECK-NEXT:        nir.yield %[[I]] : i32
// CHECK-NEXT:      } else {
// CHECK-NEXT:        nir.continue %{{.+}} : i32
// CHECK-NEXT:      }
// CHECK-NEXT:      nir.continue %[[NEXT]] : i32
func.func @control_flow(%c: i1, %n: i32) {
  %r = nir.loop hint flatten (%i = %n : i32) -> i32 {
    nir.if %c {
      nir.break %i : i32
    } else {
      nir.yield
    }
    %next = nir.if %c hint keep -> i32 {
      nir.yield %i : i32
    } else {
      nir.continue %n : i32
    }
    nir.continue %next : i32
  }
  return
}

// CHECK-LABEL: @pointers
// CHECK-NEXT:    nir.resource storage_buffer set 1 binding 2 [%{{.+}}] non_uniform
// CHECK-NEXT:    nir.buffer_ptr %{{.+}} : !nir.ptr<storage>
// CHECK-NEXT:    nir.deref %{{.+}}[%{{.+}} : i32] signed stride 16 count 8 offset -4 :
// CHECK-NEXT:    nir.ptr_load readonly %{{.+}} align 16 : !nir.ptr<storage>, f32
// CHECK-NEXT:    nir.variable size 16 align 4 : !nir.ptr<function>
// CHECK-NEXT:    nir.ptr_store volatile %{{.+}}, %{{.+}} : !nir.ptr<function>, f32
// CHECK-NEXT:    nir.global 3 size 4 align 4 : !nir.ptr<workgroup>
// CHECK-NEXT:    nir.ptr_atomic compare_exchange %{{.+}}, %{{.+}} if %{{.+}} :
// CHECK-NEXT:    nir.barrier execution workgroup memory device acquire shared
func.func @pointers(%i: i32) {
  %h = nir.resource storage_buffer set 1 binding 2 [%i] non_uniform
  %p = nir.buffer_ptr %h : !nir.ptr<storage>
  %q = nir.deref %p[%i : i32] signed stride 16 count 8 offset -4 : !nir.ptr<storage>
  %x = nir.ptr_load readonly %q align 16 : !nir.ptr<storage>, f32
  %local = nir.variable size 16 align 4 : !nir.ptr<function>
  nir.ptr_store volatile %local, %x : !nir.ptr<function>, f32
  %shared = nir.global 3 size 4 align 4 : !nir.ptr<workgroup>
  %old = nir.ptr_atomic compare_exchange %shared, %i if %i : !nir.ptr<workgroup>, i32
  nir.barrier execution workgroup memory device acquire shared
  return
}

// CHECK-LABEL: @accesses
// CHECK-NEXT:    nir.load uniform %{{.+}}[%{{.+}}] shift 4 base 16 from 16 within 64 : f32
// CHECK-NEXT:    nir.load global at %{{.+}}[%{{.+}}] base -8 align 8 bound %{{.+}} : vector<2xi32>
// CHECK-NEXT:    nir.store %{{.+}} to workgroup coherent[%{{.+}}] : f32
// CHECK-NEXT:    nir.atomic umax %{{.+}} to storage %{{.+}}[%{{.+}}] : i32
func.func @accesses(%h: !nir.handle, %address: i64, %i: i32) {
  %x = nir.load uniform %h[%i] shift 4 base 16 from 16 within 64 : f32
  %v = nir.load global at %address[%i] base -8 align 8 bound %i : vector<2xi32>
  nir.store %x to workgroup coherent[%i] align 4 : f32
  %old = nir.atomic umax %i to storage %h[%i] : i32
  return
}

// CHECK-LABEL: @images
// CHECK-NEXT:    nir.tex sample_lod dim_2d relaxed %{{.+}} sampler(%{{.+}}) coord(%{{.+}} : vector<2xf32>) lod(%{{.+}} : f32) : vector<4xf32>
// CHECK-NEXT:    nir.image_load buffer %{{.+}}[%{{.+}} : i32] format r32f : f32
// CHECK-NEXT:    nir.image_store %{{.+}} to buffer %{{.+}}[%{{.+}} : i32] coherent : f32
// CHECK-NEXT:    nir.image_atomic add %{{.+}} to dim_1d signed %{{.+}}[%{{.+}} : i32] : i32
func.func @images(%h: !nir.handle, %uv: vector<2xf32>, %lod: f32, %i: i32) {
  %texel = nir.tex sample_lod dim_2d relaxed %h sampler(%h)
      coord(%uv : vector<2xf32>) lod(%lod : f32) : vector<4xf32>
  %x = nir.image_load buffer %h[%i : i32] format r32f : f32
  nir.image_store %x to buffer %h[%i : i32] coherent : f32
  %old = nir.image_atomic add %i to dim_1d signed %h[%i : i32] : i32
  return
}

// CHECK-LABEL: @stages
// CHECK-NEXT:    nir.system_value front_facing : i1
// CHECK-NEXT:    nir.load_input location 1 component 2 interpolation smooth sampling at_sample(%{{.+}} : i32) : f32
// CHECK-NEXT:    nir.load_output patch location 2 offset(%{{.+}}) of 3 : f32
// CHECK-NEXT:    nir.store_output %{{.+}} invariant builtin position vertex(%{{.+}}) stream 1 : f32
// CHECK-NEXT:    nir.derivative x_fine %{{.+}} : f32
// CHECK-NEXT:    nir.demote
// CHECK-NEXT:    nir.emit_vertex stream 1
func.func @stages(%i: i32) {
  %front = nir.system_value front_facing : i1
  %x = nir.load_input location 1 component 2 interpolation smooth
      sampling at_sample(%i : i32) : f32
  %y = nir.load_output patch location 2 offset(%i) of 3 : f32
  nir.store_output %y invariant builtin position vertex(%i) stream 1 : f32
  %dx = nir.derivative x_fine %x : f32
  nir.demote %front
  nir.emit_vertex stream 1
  return
}

// CHECK-LABEL: @subgroups
// CHECK-NEXT:    nir.elect
// CHECK-NEXT:    nir.ballot %{{.+}} : vector<4xi32>
// CHECK-NEXT:    nir.vote equal %{{.+}} : i32
// CHECK-NEXT:    nir.read_where %{{.+}}, %{{.+}} : i32
// CHECK-NEXT:    nir.shuffle rotate %{{.+}}, %{{.+}} cluster 8 : i32
// CHECK-NEXT:    nir.scan exclusive add %{{.+}} : i32
func.func @subgroups(%i: i32) {
  %first = nir.elect
  %mask = nir.ballot %first : vector<4xi32>
  %same = nir.vote equal %i : i32
  %next = nir.read_where %same, %i : i32
  %turned = nir.shuffle rotate %i, %next cluster 8 : i32
  %before = nir.scan exclusive add %i : i32
  return
}

// Fields that have their default value are not printed.
// CHECK: #nir.shader<stage = fragment, float_controls = flush32, bindings = [<binding = 1, kind = sampler, name = "a\22b">], constant_data = "00FF", early_fragment_tests = true>
module attributes {nir.shader = #nir.shader<
    stage = fragment, entry = "main", float_controls = flush32,
    bindings = [<set = 0, binding = 1, kind = sampler, name = "a\"b">],
    constant_data = "00ff", early_fragment_tests = true>} {}
