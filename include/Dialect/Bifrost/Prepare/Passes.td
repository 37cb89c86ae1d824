//===- Passes.td - Make the operands of bifrost legal ---------------------===//

#ifndef IR3_DIALECT_BIFROST_PREPARE_PASSES_TD
#define IR3_DIALECT_BIFROST_PREPARE_PASSES_TD

include "mlir/Pass/PassBase.td"

def MaterializePass : Pass<"bifrost-materialize", "::mlir::ModuleOp"> {
  let summary = "Move literals and uniforms to registers where they do not fit";
  let description = [{
    An instruction can read one pair of uniforms, or two literals, or one
    special value. Of the rest, the values that the block needs most often are
    moved, so that one `MOV` serves several instructions. Staging registers and
    block arguments get a `MOV` each.

    ```mlir
    %u = bifrost.uniform u0.w0
    %y = bifrost.FMA.f32(%x, %u, %one) -> reg
    ```

    becomes

    ```mlir
    %u = bifrost.uniform u0.w0
    %copy = bifrost.MOV.i32(%one) -> reg
    %y = bifrost.FMA.f32(%x, %u, %copy) -> reg
    ```
  }];
}

#endif // IR3_DIALECT_BIFROST_PREPARE_PASSES_TD
