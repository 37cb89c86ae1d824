// RUN: ir3-opt %s --ir3-name-values | FileCheck %s
// RUN: ir3-opt %s --ir3-name-values --ir3-name-values | FileCheck %s

// CHECK:      attributes {ir3.named = 8 : i64}
// CHECK-NEXT: ir3.input attribute 0 {ir3.defines = ["v0"]}
// CHECK-NEXT: ir3.imm 7 -> full
// Copies get no names, but a move of the first lane is no copy.
// CHECK-NEXT: ir3.mov(%{{.+}}) -> full
// CHECK-NEXT: ir3.mov(%{{.+}}) -> full
// CHECK-NEXT: ir3.mov(%{{.+}}) {ir3.defines = ["v1"], ir3.reads = ["v0"]} -> shared
// CHECK-NEXT: ir3.goto {{.*}} {ir3.passes = [{v2 = "imm 7", v3 = "v0"}]}
// CHECK:      ir3.stp({{.*}}) {ir3.reads = ["v2", "v3"]}
ir3.shader pinned info {privateBytes = 8} {
  %x = ir3.input attribute 0 -> full
  %bits = ir3.imm 7 -> full
  %seven = ir3.mov(%bits) -> full
  %copy = ir3.mov(%x) -> full
  %first = ir3.mov(%copy) -> shared
  ir3.goto ^next(%seven, %copy)
^next(%a: !ir3.full, %b: !ir3.full):
  ir3.stp(%a, _, %b)
  ir3.exit
}
