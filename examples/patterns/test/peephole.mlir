// RUN: ir3-opt %s --load-dialect-plugin=%{built}/Peephole.so --ir3-fold --split-input-file \
// RUN:   | FileCheck %s

// CHECK-LABEL: gpu = "a750"
// CHECK:       %[[SET:.+]] = ir3.and.b({{.*}}) -> pred
// CHECK-NEXT:  ir3.branch if(not %[[SET]]:pred)
module attributes {ir3.target = {gpu = "a750"}} {
  ir3.shader selected {
    %x:2 = ir3.input attribute 0 -> full, full
    %zero = ir3.imm 0 -> full
    %bits = ir3.and.b(%x#0, %x#1) -> full
    %clear = ir3.cmps.s(%bits, %zero) <cond = eq> -> pred
    ir3.branch if(%clear:pred) ^then, ^join
  ^then:
    ir3.goto ^join
  ^join:
    ir3.exit
  }
}

// -----

// On this GPU only a comparison can write a predicate.
// CHECK-LABEL: features = "-bitops_predicates"
// CHECK:       %[[CLEAR:.+]] = ir3.cmps.s({{.*}}) <cond = eq> -> pred
// CHECK-NEXT:  ir3.branch if(%[[CLEAR]]:pred)
module attributes {ir3.target = {features = "-bitops_predicates"}} {
  ir3.shader selected {
    %x:2 = ir3.input attribute 0 -> full, full
    %zero = ir3.imm 0 -> full
    %bits = ir3.and.b(%x#0, %x#1) -> full
    %clear = ir3.cmps.s(%bits, %zero) <cond = eq> -> pred
    ir3.branch if(%clear:pred) ^then, ^join
  ^then:
    ir3.goto ^join
  ^join:
    ir3.exit
  }
}
