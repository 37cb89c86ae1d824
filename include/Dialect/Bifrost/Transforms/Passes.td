//===- Passes.td - Make selected Mali instructions fewer ------------------===//

#ifndef IR3_DIALECT_BIFROST_TRANSFORMS_PASSES_TD
#define IR3_DIALECT_BIFROST_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def FoldPass : Pass<"bifrost-fold", "::mlir::ModuleOp"> {
  let summary = "Fold modifiers, lanes and clamps, and fuse instructions";
  let description = [{
    Takes negations, absolute values, complements, extensions and the choice of
    a half or a byte into the sources that use them; clamps and the form of a
    truth into the instructions before them; and fuses a comparison with a
    select or a branch, and a shift with a bitwise op. Every rule keeps each bit
    of a result that is not NaN, and gives only forms that the GPU's features
    allow.

    ```mlir
    %negated = bifrost.FADD.f32(neg %b, neg %zero) -> reg
    %sum = bifrost.FADD.f32(%a, %negated) -> reg
    %clamped = bifrost.FADD.f32(%sum, neg %zero) <clamp_0_1> -> reg
    ```

    becomes

    ```mlir
    %clamped = bifrost.FADD.f32(%a, neg %b) <clamp_0_1> -> reg
    ```
  }];
}

def CSEPass : Pass<"bifrost-cse", "::mlir::ModuleOp"> {
  let summary = "Merge instructions that compute the same values";
  let description = [{
    An instruction is replaced by an equal one that dominates it. One that reads
    other lanes, or memory that may be written, stays.

    ```mlir
    %a = bifrost.IADD.u32(%x, %y) -> reg
    %b = bifrost.IADD.u32(%x, %y) -> reg
    %c = bifrost.IMUL.i32(%a, %b) -> reg
    ```

    becomes

    ```mlir
    %a = bifrost.IADD.u32(%x, %y) -> reg
    %c = bifrost.IMUL.i32(%a, %a) -> reg
    ```
  }];
}

def DCEPass : Pass<"bifrost-dce", "::mlir::ModuleOp"> {
  let summary = "Remove unused instructions and block arguments";
  let description = [{
    Atomics and volatile loads stay.

    ```mlir
      %product = bifrost.IMUL.i32(%x, %y) -> reg
      bifrost.goto ^next(%product)
    ^next(%unused: !bifrost.reg):
      bifrost.exit
    ```

    becomes

    ```mlir
      bifrost.goto ^next
    ^next:
      bifrost.exit
    ```
  }];
}

def PairUniformsPass : Pass<"bifrost-pair-uniforms", "::mlir::ModuleOp"> {
  let summary = "Put the uniforms that are read together in one pair";
  let description = [{
    A tuple reads one pair of FAU words, and any other takes a `MOV`. This
    renumbers the words, and the record's `pushed` with them, so that two which
    one instruction reads share a pair. While there is room, a word is pushed
    once for each partner, and a literal that is read with a uniform is pushed
    beside it, from the record's `constantData`. Words that nothing reads are
    dropped.

    ```mlir
    %scale = bifrost.uniform u0.w0
    %offset = bifrost.uniform u3.w1
    %y = bifrost.FMA.f32(%x, %scale, %offset) -> reg
    ```

    becomes

    ```mlir
    %scale = bifrost.uniform u0.w0
    %offset = bifrost.uniform u0.w1
    %y = bifrost.FMA.f32(%x, %scale, %offset) -> reg
    ```
  }];
}

#endif // IR3_DIALECT_BIFROST_TRANSFORMS_PASSES_TD
