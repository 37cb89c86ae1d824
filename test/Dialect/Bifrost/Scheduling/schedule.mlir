// RUN: ir3-opt %s --split-input-file --bifrost-schedule | FileCheck %s

// CHECK-LABEL: module @independent_work_is_paired
// CHECK:       bifrost.IMUL.i32({{.*}}) on fma
// CHECK-NEXT:  bifrost.FRCP.f32({{.*}}) on add
// CHECK-NEXT:  bifrost.IMUL.i32({{.*}}) on fma
// CHECK-NEXT:  bifrost.FRSQ.f32({{.*}}) on add
module @independent_work_is_paired {
  bifrost.shader materialized main {
    %x = bifrost.preload r60 -> reg
    %a = bifrost.IMUL.i32(%x, %x) -> reg
    %b = bifrost.IMUL.i32(%a, %x) -> reg
    %c = bifrost.FRCP.f32(%x) -> reg
    %d = bifrost.FRSQ.f32(%c) -> reg
    bifrost.STORE.i64(%x, %x) staging [%b, %d]
    bifrost.exit
  }
}

// -----

// Each of these feeds an instruction that only the ADD unit has.
// CHECK-LABEL: module @to_the_fma_unit
// CHECK:       %[[X:.+]] = bifrost.preload
// CHECK:       bifrost.IADDC.i32(%[[X]], %[[X]], %{{.+}}) on fma
// CHECK:       bifrost.CSEL.s32(%[[X]], %{{.+}}) <lt> on fma
// CHECK:       bifrost.CSEL.u32({{.*}}) <lt> on fma
// CHECK:       bifrost.MKVEC.v2i16(h1 %[[D:.+]], %[[D]]) on fma
// CHECK:       bifrost.IADD.u32({{.*}}) <sat> on add
module @to_the_fma_unit {
  bifrost.shader materialized main {
    %x = bifrost.preload r60 -> reg
    %a = bifrost.IADD.s32(%x, %x) -> reg
    %b = bifrost.ISUB.s32(%a, %x) -> reg
    %c = bifrost.MUX.i32(%b, %x, %x) <neg> -> reg
    %d = bifrost.ISUB.s32(%c, %x) -> reg
    %e = bifrost.ICMP.u32(%d, %x) <m1, ge> -> reg
    %f = bifrost.ISUB.s32(%e, %x) -> reg
    %g = bifrost.SWZ.v2i16(h10 %f) -> reg
    %h = bifrost.ISUB.s32(%g, %x) -> reg
    // IADDC cannot saturate.
    %i = bifrost.IADD.u32(%h, %x) <sat> -> reg
    %j = bifrost.ISUB.s32(%i, %x) -> reg
    bifrost.STORE.i32(%x, %x) staging [%j]
    bifrost.exit
  }
}

// -----

// Each of these follows an instruction that only the FMA unit has.
// CHECK-LABEL: module @to_the_add_unit
// CHECK:       %[[X:.+]] = bifrost.preload
// CHECK:       bifrost.MUX.i32(%{{.+}}, %[[X]], %[[X]]) <bit> on add
// CHECK:       bifrost.FADD.f32(neg %[[C:.+]], neg %[[C]]) on add
// CHECK:       bifrost.LDEXP.f32({{.*}}) on add
// CHECK:       bifrost.MUX.i32(%[[X]], %[[G:.+]], %[[G]]) on add
// CHECK:       bifrost.FMA.f32({{.*}}) on fma
module @to_the_add_unit {
  bifrost.shader materialized main {
    %x = bifrost.preload r60 -> reg
    %zero = bifrost.imm 0
    %two = bifrost.imm 2.0
    %half = bifrost.imm 0.5
    %a = bifrost.IMUL.i32(%x, %x) -> reg
    %b = bifrost.LSHIFT_AND.i32(%a, %x, %zero) -> reg
    %c = bifrost.IMUL.i32(%b, %x) -> reg
    %d = bifrost.FMA.f32(neg %c, %two, neg %zero) -> reg
    %e = bifrost.IMUL.i32(%d, %x) -> reg
    %f = bifrost.FMA.f32(%e, %half, neg %zero) -> reg
    %g = bifrost.IMUL.i32(%f, %x) -> reg
    %h = bifrost.CSEL.i32(%g, %zero, %g, %x) <ne> -> reg
    %i = bifrost.IMUL.i32(%h, %x) -> reg
    // Adding +0 turns -0 into +0.
    %j = bifrost.FMA.f32(%i, %half, %zero) -> reg
    bifrost.STORE.i32(%x, %x) staging [%j]
    bifrost.exit
  }
}

// -----

// A load passes the store only if it cannot see it.
// CHECK-LABEL: module @memory
// CHECK:       bifrost.LOAD.i32({{.*}}) <wls>
// CHECK:       bifrost.STORE.i32
// CHECK:       bifrost.LOAD.i32({{.*}}) on add
// CHECK:       bifrost.fence
// CHECK:       bifrost.LOAD.i64
module @memory {
  bifrost.shader materialized main {
    %x = bifrost.preload r60 -> reg
    %a = bifrost.IMUL.i32(%x, %x) -> reg
    bifrost.STORE.i32(%x, %x) staging [%a]
    %b = bifrost.LOAD.i32(%x, %x) -> reg
    %c = bifrost.LOAD.i32(%x, %x) <wls> -> reg
    bifrost.fence
    %d:2 = bifrost.LOAD.i64(%x, %x) <wls> -> reg, reg
    bifrost.exit
  }
}

// -----

// The first BLEND is ready at once, but what it passed would have to outlive the
// registers that it destroys.
// CHECK-LABEL:   module @blend_keeps_its_place
// CHECK-COUNT-3: bifrost.LD_VAR_IMM
// CHECK-COUNT-2: bifrost.BLEND
module @blend_keeps_its_place {
  bifrost.shader materialized info {stage = "fragment"} main {
    %mask = bifrost.preload r60 -> reg
    %x = bifrost.preload r59 -> reg
    %low = bifrost.special blend_descriptor_0.x
    %high = bifrost.special blend_descriptor_0.y
    %a:2 = bifrost.LD_VAR_IMM(%x) <v2, center, index = 0> -> reg, reg
    %b = bifrost.FMA.f32(%a#0, %a#1, %x) -> reg
    %c:2 = bifrost.LD_VAR_IMM(%b) <v2, explicit, index = 1> -> reg, reg
    %d = bifrost.FMA.f32(%c#0, %c#1, %b) -> reg
    %e:2 = bifrost.LD_VAR_IMM(%d) <v2, explicit, index = 2> -> reg, reg
    %f = bifrost.FMA.f32(%e#0, %e#1, %d) -> reg
    bifrost.BLEND(%mask, %low, %high) staging [%x]
    bifrost.BLEND(%mask, %low, %high) staging [%f]
    bifrost.exit
  }
}
