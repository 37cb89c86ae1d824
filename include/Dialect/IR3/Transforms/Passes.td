//===- Passes.td - Make selected instructions fewer -----------------------===//

#ifndef IR3_DIALECT_IR3_TRANSFORMS_PASSES_TD
#define IR3_DIALECT_IR3_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def Fold : Pass<"ir3-fold", "::mlir::ModuleOp"> {
  let summary = "Fold modifiers and conversions, and fuse instructions";
  let description = [{
    Takes negations, absolute values and relative const reads into the sources
    that use them; saturation, conversions and tests against zero into the
    instructions before them; and pairs of instructions into `mad`, `shrm`,
    `shlm`, `shrg`, `shlg` and `andg`. Every rule keeps each bit of the result.

    ```mlir
    %product = ir3.mul.f(%a, %b) -> full
    %negated = ir3.absneg.f(neg %c) -> full
    %sum = ir3.add.f(%product, %negated) -> full
    %clamped = ir3.max.f(%sum, %sum) <sat> -> full
    ```

    becomes

    ```mlir
    %clamped = ir3.mad.f32(%a, %b, neg %c) <sat> -> full
    ```
  }];
}

def CSE : Pass<"ir3-cse", "::mlir::ModuleOp"> {
  let summary = "Merge instructions that compute the same values";
  let description = [{
    An instruction is replaced by an equal one that dominates it. Only general
    registers are reused in other blocks: the other files are small, and a
    shared register changes under the lanes that have left a loop.

    ```mlir
    %a = ir3.add.u(%x, %y) -> full
    %b = ir3.add.u(%x, %y) -> full
    %c = ir3.mul.u24(%a, %b) -> full
    ```

    becomes

    ```mlir
    %a = ir3.add.u(%x, %y) -> full
    %c = ir3.mul.u24(%a, %a) -> full
    ```
  }];
}

def DCE : Pass<"ir3-dce", "::mlir::ModuleOp"> {
  let summary = "Remove unused instructions, results and block arguments";
  let description = [{
    Loads, texture reads and vertex attributes also lose the components that
    nothing reads.

    ```mlir
    %v:4 = ir3.ldl(%address) <count = 4> -> full, full, full, full
    ```

    becomes, if only `%v#0` and `%v#1` are used,

    ```mlir
    %v:2 = ir3.ldl(%address) <count = 2> -> full, full
    ```
  }];
}

def PoolImmediates : Pass<"ir3-pool-immediates", "::mlir::ModuleOp"> {
  let summary = "Keep the immediates that fit no encoding in the const file";
  let description = [{
    An ALU instruction reads a const for free, but few immediates fit in it and
    the others each take a `mov`. The driver uploads the pool. On a GPU whose
    driver does not, the pool joins the shader's constant data and the preamble
    copies it, if that saves enough moves.

    ```mlir
    %three = ir3.imm 3.0 -> full
    %r = ir3.mul.f(%x, %three) -> full
    ```

    becomes

    ```mlir
    %three = ir3.const c0.x -> full
    %r = ir3.mul.f(%x, %three) -> full
    ```
  }];
}

#endif // IR3_DIALECT_IR3_TRANSFORMS_PASSES_TD
