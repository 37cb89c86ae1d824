// RUN: ir3-opt %s | ir3-opt | FileCheck %s
// RUN: ir3-opt %s --mlir-print-op-generic | ir3-opt | FileCheck %s
// RUN: ir3-opt %s --emit-bytecode | ir3-opt | FileCheck %s

// CHECK:      bifrost.shader selected info {stage = "fragment"} main {
// CHECK-NEXT: %[[MASK:.+]] = bifrost.preload r60 -> reg
// CHECK-NEXT: %[[ONE:.+]] = bifrost.imm 0x3F800000
// CHECK-NEXT: %[[U:.+]] = bifrost.uniform u3.w1
// CHECK-NEXT: %[[LOW:.+]] = bifrost.special blend_descriptor_0.x
// CHECK-NEXT: %[[HIGH:.+]] = bifrost.special blend_descriptor_0.y
// CHECK-NEXT: %[[ANY:.+]] = bifrost.undef -> reg
// CHECK-NEXT: %[[V:.+]]:2 = bifrost.LD_VAR_IMM(%[[ANY]]) <{{.*}}v2{{.*}}center{{.*}}index = 3> -> reg, reg
// CHECK-NEXT: %[[SUM:.+]] = bifrost.FADD.f32(neg abs %[[V]]#0, h1 %[[U]]) <clamp_0_1> on fma -> reg
// CHECK-NEXT: %[[L:.+]] = bifrost.LOAD.i32(%[[SUM]], %[[U]]) <reorderable> -> reg
// CHECK-NEXT: bifrost.fence
// CHECK-NEXT: bifrost.ATOM_C_RETURN.i32(%[[L]], %[[U]], %[[SUM]]) staging [%[[SUM]]] <aor> -> reg, reg
// CHECK-NEXT: bifrost.branch BRANCHZ.i16(h1 %[[L]]) <ne> ^bb1, ^bb2(%[[SUM]])
// CHECK:      bifrost.goto ^bb2(%[[ONE]])
// CHECK-NEXT: ^bb2(%[[R:.+]]: !bifrost.reg):
// CHECK-NEXT: bifrost.BLEND(%[[MASK]], %[[LOW]], %[[HIGH]]) staging [%[[R]], %[[ANY]]] second [%[[ONE]]]
// CHECK-NEXT: bifrost.exit
bifrost.shader selected info {stage = "fragment"} main {
  %mask = bifrost.preload r60 -> reg
  %one = bifrost.imm 1.0
  %u = bifrost.uniform u3.w1
  %low = bifrost.special blend_descriptor_0.x
  %high = bifrost.special blend_descriptor_0.y
  %any = bifrost.undef -> reg
  %v:2 = bifrost.LD_VAR_IMM(%any) <v2, center, index = 3> -> reg, reg
  %sum = bifrost.FADD.f32(neg abs %v#0, h1 %u) <clamp_0_1> on fma -> reg
  %l = bifrost.LOAD.i32(%sum, %u) <reorderable> -> reg
  bifrost.fence
  %old:2 = bifrost.ATOM_C_RETURN.i32(%l, %u, %sum) staging [%sum] <aor> -> reg, reg
  bifrost.branch BRANCHZ.i16(h1 %l) <ne> ^then, ^join(%sum)
^then:
  bifrost.goto ^join(%one)
^join(%r: !bifrost.reg):
  bifrost.BLEND(%mask, %low, %high) staging [%r, %any] second [%one]
  bifrost.exit
}

// CHECK:      bifrost.shader legal info {stage = "vertex"} position {
// CHECK:      bifrost.clause <ftz, reconverge, osrb, waits = 3>
// CHECK-NEXT: bifrost.tuple
// CHECK-NEXT: %[[A:.+]] = bifrost.IMUL.i32(%[[X:.+]]:r61, %[[X]]:r61) on fma -> t
// CHECK-NEXT: %[[B:.+]] = bifrost.IADD.u32(t %[[A]]:t, %[[X]]:r61) on add -> t
// CHECK-NEXT: bifrost.tuple
// CHECK-NEXT: bifrost.ISUB.u32(t0 %[[A]]:t, t1 %[[B]]:t) on add -> r0
// CHECK:      } varying {
// CHECK-NEXT: bifrost.clause <end, td, slot = 1>
bifrost.shader legal info {stage = "vertex"} position {
  %x = bifrost.preload r61 -> r61
  bifrost.clause <ftz, reconverge, osrb, waits = 3>
  bifrost.tuple
  %a = bifrost.IMUL.i32(%x:r61, %x:r61) on fma -> t
  %b = bifrost.IADD.u32(t %a:t, %x:r61) on add -> t
  bifrost.tuple
  %c = bifrost.ISUB.u32(t0 %a:t, t1 %b:t) on add -> r0
  bifrost.exit
} varying {
  bifrost.clause <end, td, slot = 1>
  bifrost.tuple
  bifrost.exit
}
