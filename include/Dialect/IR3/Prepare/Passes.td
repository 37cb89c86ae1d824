//===- Passes.td - Ready selected ir3 for allocation ----------------------===//
//
// In the order in which they run. Each works on every `ir3.shader` of a module
// and refuses one in the wrong phase.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_PREPARE_PASSES_TD
#define IR3_DIALECT_IR3_PREPARE_PASSES_TD

include "mlir/Pass/PassBase.td"

def AddBinningPass : Pass<"ir3-add-binning", "::mlir::ModuleOp"> {
  let summary = "Add a vertex shader's position-only variant";
  let description = [{
    The binning pass needs only position, point size, clip and cull distances
    and the viewport. The variant is a second shader with the instructions that
    those and any stores need. It keeps every input, since the driver sets up
    one state for both. It has `ir3.borrows_preamble` in place of a preamble,
    and `ir3-linearize` gives it the full shader's once that is allocated.

    ```mlir
    ir3.shader selected info {stage = "vertex", ...} {
      %x = ir3.input attribute 0 -> full
      %varying = ir3.mul.f(%x, %x) -> full
      ir3.exit [%x], [%varying]
    }
    ```

    becomes itself, followed by

    ```mlir
    ir3.shader selected info {binning = true, ...} {
      %x = ir3.input attribute 0 -> full
      ir3.exit [%x]
    }
    ```
  }];
}

def MaterializePass : Pass<"ir3-materialize", "::mlir::ModuleOp"> {
  let summary = "Make each operand one that the hardware takes";
  let description = [{
    Moves immediates, consts and shared values to registers where a slot refuses
    them, and copies a value that two runs want in different places. Splits
    critical edges, so that copies have somewhere to go. A terminating `kill`
    that could reach a loop gets a branch to the exit.

    ```mlir
    %r = ir3.rcp(%c) -> full       // %c is an ir3.const
    ```

    becomes

    ```mlir
    %m = ir3.mov(%c) -> full
    %r = ir3.rcp(%m) -> full
    ```
  }];
}

def PredicateBranchesPass : Pass<"ir3-predicate-branches", "::mlir::ModuleOp"> {
  let summary = "Run short divergent branches under predt and predf";
  let description = [{
    Marks an `if` whose arms are single short blocks, where the markers and the
    nops that the GPU needs after them cost less than branching.

    ```mlir
    ir3.branch if(%p:pred) ^then, ^else
    ```

    becomes

    ```mlir
    ir3.branch predicated if(%p:pred) ^then, ^else
    ```
  }];
}

#endif // IR3_DIALECT_IR3_PREPARE_PASSES_TD
