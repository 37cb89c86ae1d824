// RUN: ir3-opt %s --bifrost-name-values | FileCheck %s

// A MOV has no names, and its users read that of its source.
// CHECK: bifrost.named = 8
// CHECK: bifrost.preload r60 {bifrost.defines = ["v0"]}
// CHECK: bifrost.MOV.i32(%{{[0-9]+}}) -> reg
// CHECK: IADD.u32({{.*}}) {bifrost.defines = ["v1"], bifrost.reads = ["v0", "uniform 3"]}
// CHECK: bifrost.branch {{.*}} {bifrost.passes = [{v2 = "imm 1"}, {v2 = "v0"}], bifrost.reads = ["v1"]}
bifrost.shader materialized info {privateBytes = 8, stage = "compute"} main {
  %x = bifrost.preload r60 -> reg
  %u = bifrost.uniform u1.w1
  %one = bifrost.imm 1
  %copy = bifrost.MOV.i32(%x) -> reg
  %sum = bifrost.IADD.u32(%copy, %u) -> reg
  bifrost.branch BRANCHZ.i16(h0 %sum) <ne> ^join(%one), ^join(%copy)
^join(%y: !bifrost.reg):
  bifrost.exit
}
