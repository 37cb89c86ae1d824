// RUN: ir3-opt %s --split-input-file --bifrost-pair-uniforms --verify-diagnostics | FileCheck %s

// Word 0 is pushed for each of its partners, and word 3 not at all.
// CHECK-LABEL: module @partners
// CHECK:      constantData = "07000000"
// CHECK-SAME: pushed = [{buffer = {}, word = 0}, {buffer = {}, offset = 8, word = 1},
// CHECK-SAME: {buffer = {}, word = 2}, {buffer = {space = "constant-data"}, word = 3},
// CHECK-SAME: {buffer = {}, offset = 4, word = 4}]
// CHECK-DAG:  %[[A:.+]] = bifrost.uniform u0.w0
// CHECK-DAG:  %[[C:.+]] = bifrost.uniform u0.w1
// CHECK-DAG:  %[[AGAIN:.+]] = bifrost.uniform u1.w0
// CHECK-DAG:  %[[SEVEN:.+]] = bifrost.uniform u1.w1
// CHECK-DAG:  %[[B:.+]] = bifrost.uniform u2.w0
// CHECK-DAG:  %[[ZERO:.+]] = bifrost.imm 0
// CHECK:      bifrost.IMUL.i32(%[[A]], %[[C]])
// CHECK-NEXT: bifrost.IADD.u32(%[[AGAIN]], %[[SEVEN]])
// The FMA unit has a zero of its own.
// CHECK-NEXT: bifrost.FMA.f32(%[[B]], %[[B]], neg %[[ZERO]])
module @partners {
  bifrost.shader selected info {pushed = [{buffer = {}, count = 4, word = 0}]} main {
    %a = bifrost.uniform u0.w0
    %b = bifrost.uniform u0.w1
    %c = bifrost.uniform u1.w0
    %unused = bifrost.uniform u1.w1
    %seven = bifrost.imm 7
    %zero = bifrost.imm 0
    %product = bifrost.IMUL.i32(%a, %c) -> reg
    %sum = bifrost.IADD.u32(%a, %seven) -> reg
    %square = bifrost.FMA.f32(%b, %b, neg %zero) -> reg
    bifrost.exit
  }
}

// -----

// expected-error @+1 {{uniform word 5 is read but not pushed}}
bifrost.shader selected main {
  %a = bifrost.uniform u2.w1
  %sum = bifrost.IADD.u32(%a, %a) -> reg
  bifrost.exit
}
