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
    %p = ir3.cmps.u(%i, %n) <cond = lt> -> pred
    ```

    becomes

    ```mlir
    %p = ir3.cmps.u(%i, %n) <cond = lt> -> p0.x
    ```
  }];
}

def NameValuesPass : Pass<"ir3-name-values", "::mlir::ModuleOp"> {
  let summary = "Record which value each operand is, for ir3-check-allocation";
  let description = [{
    The names are attributes, so they outlast allocation, printing and parsing.
    A copy has the name of its source. `--check` runs this before `ir3-allocate`.

    ```mlir
    %a = ir3.not.b(%x) -> full
    %b = ir3.mov(%a) -> full
    %c = ir3.add.u(%b, %x) -> full
    ```

    becomes

    ```mlir
    %a = ir3.not.b(%x) {ir3.defines = ["v1"], ir3.reads = ["v0"]} -> full
    %b = ir3.mov(%a) -> full
    %c = ir3.add.u(%b, %x) {ir3.defines = ["v2"], ir3.reads = ["v1", "v0"]} -> full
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
    %far = ir3.not.b(%x) -> full
    %a = ir3.add.u(%x, %x) -> full
    %b = ir3.mul.u24(%x, %x) -> full
    %c = ir3.mad.u24(%a, %b, %x) -> full
    %d = ir3.xor.b(%c, %far) -> full
    ```

    becomes, with `registers=5`,

    ```mlir
    %far = ir3.not.b(%x) -> full
    ir3.stp(%base, %zero, %far)
    ...
    %back = ir3.ldp(%base, %offset) -> full
    %d = ir3.xor.b(%c, %back) -> full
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
    %v = ir3.ldg([%lo, %hi]) -> full
    ```

    becomes

    ```mlir
    %v = ir3.ldg([%lo:r0.x, %hi:r0.y]) -> r0.x
    ```
  }];
}

def CheckAllocationPass : Pass<"ir3-check-allocation", "::mlir::ModuleOp"> {
  let summary = "Prove that each operand's register holds its value";
  let description = [{
    Runs the shader on symbols, and shares no logic with the allocator. Shared
    registers are followed along physical edges too. After `ir3-name-values`,
    it also follows each value through copies and spill slots, and then removes
    the names. Without them it warns if there are loads that it cannot follow.

    ```mlir
    %a = ir3.mov(%one) -> r0.x
    %b = ir3.mov(%two) -> r0.x
    %c = ir3.not.b(%a:r0.x) -> r0.y   // error: operand 0 is no longer in r0.x
    ```
  }];
}

#endif // IR3_DIALECT_IR3_REGALLOC_PASSES_TD
