// RUN: ir3-opt %s --convert-nir-to-ir3 | FileCheck %s --check-prefix=A750
// RUN: sed s/a750/a660/ %s | ir3-opt --convert-nir-to-ir3 | FileCheck %s --check-prefix=A660
// RUN: sed s/a750/a650/ %s | ir3-opt --convert-nir-to-ir3 | FileCheck %s --check-prefix=A650
// RUN: sed s/a750/a630/ %s | not ir3-opt --convert-nir-to-ir3 2>&1 | FileCheck %s --check-prefix=A630

// A750:      ir3.dp4acc(%[[IN:.+]]#0, %[[IN]]#1, %[[IN]]#2) <sat>

// Here the unsigned form does not saturate.
// A660:      %[[DOT:.+]] = ir3.dp4acc(%[[IN:.+]]#0, %[[IN]]#1, %{{[0-9]+}}) -> full
// A660-NEXT: ir3.add.u(%[[DOT]], %[[IN]]#2) <sat>

// A650:      %[[LOW:.+]] = ir3.dp2acc(%[[IN:.+]]#0, %[[IN]]#1, %{{[0-9]+}}) -> full
// A650-NEXT: %[[DOT:.+]] = ir3.dp2acc(%[[IN]]#0, %[[IN]]#1, %[[LOW]]) <high>
// A650-NEXT: ir3.add.u(%[[DOT]], %[[IN]]#2) <sat>

// A630: error: no pattern selects 'nir.udot_4x8'
module attributes {nir.shader = #nir.shader<stage = vertex>, ir3.target = {gpu = "a750"}} {
  func.func @main() {
    %a = nir.load_input : i32
    %b = nir.load_input component 1 : i32
    %c = nir.load_input component 2 : i32
    %r = nir.udot_4x8 sat %a, %b, %c : i32
    return
  }
}
