//===- Passes.td - Give each value a register -----------------------------===//
//
// In the order in which they run. Each works on every `ir3.shader` of a module
// and refuses one in the wrong phase.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_REGALLOC_PASSES_TD
#define IR3_DIALECT_IR3_REGALLOC_PASSES_TD

include "mlir/Pass/PassBase.td"

def AllocatePredicatesPass
    : Pass<"ir3-allocate-predicates", "::mlir::ModuleOp"> {
  let summary = "Assign p0.x to p0.w, a0.x and a1.x";
  let description = [{
    These registers cannot be copied or spilled, so a value that has been
    displaced is computed again before its next use. An address register never
    outlives its block. Running before the scheduler lets that hide the delays.

    ```mlir
    %p = ir3.cmps.u(%i, %n) -> p0.y
    ```
  }];
}

def SpillPass : Pass<"ir3-spill", "::mlir::ModuleOp"> {
  let summary = "Keep values in private memory until the rest fit";
  let description = [{
    Evicts the value whose next use is furthest, and loads immediates and consts
    again rather than storing them. `ir3-allocate` does this by itself when it
    has to.

    ```mlir
    ir3.stp(%base, %offset, %x)
    %y = ir3.ldp(%base, %offset) -> full
    ```
  }];
  let options = [Option<"registers", "registers", "unsigned", "0",
                        "Full registers to fit in, or 0 for all there are">];
}

def AllocatePass : Pass<"ir3-allocate", "::mlir::ModuleOp"> {
  let summary = "Assign shared and general registers";
  let description = [{
    Shared values that do not fit become general ones, and general values that
    do not fit are spilled. Runs, tied operands and block arguments share
    registers where their lives allow, and get copies where not.

    ```mlir
    %v:2 = ir3.ldg([%lo:r0.x, %hi:r0.y]) <count = 2> -> r0.z, r0.w
    ```
  }];
}

def CheckAllocationPass : Pass<"ir3-check-allocation", "::mlir::ModuleOp"> {
  let summary = "Prove that each operand's register holds its value";
  let description = [{
    Runs the shader on symbols, and shares no logic with the allocator. Shared
    registers are followed along physical edges too.

    ```mlir
    %a = ir3.mov(%one) -> r0.x
    %b = ir3.mov(%two) -> r0.x
    ir3.exit [%a:r0.x]   // error: operand 0 is no longer in r0.x
    ```
  }];
}

#endif // IR3_DIALECT_IR3_REGALLOC_PASSES_TD
