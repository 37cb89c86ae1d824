//===- Passes.td - Lay out blocks and complete headers --------------------===//

#ifndef IR3_DIALECT_BIFROST_LEGALIZE_PASSES_TD
#define IR3_DIALECT_BIFROST_LEGALIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

def LinearizePass : Pass<"bifrost-linearize", "::mlir::ModuleOp"> {
  let summary = "Make each branch fall through, with few jumps";
  let description = [{
    Skips empty blocks where that changes no place at which lanes rejoin, and
    joins blocks that follow each other. A branch whose first block is the next
    is reversed, by its comparison if need be, and otherwise gets a jump.
    The descriptor of a dual `TEXC` gets the register of its second result.

    ```mlir
      bifrost.branch BRANCHZ.i16(h0 %less:r2) <eq> ^break, ^body
    ^break:
      bifrost.goto ^after
    ^body:
      bifrost.BARRIER()
      bifrost.goto ^after
    ^after:
    ```

    becomes

    ```mlir
      bifrost.branch BRANCHZ.i16(h0 %less:r2) <eq> ^after, ^body
    ^body:
      bifrost.BARRIER()
    ```
  }];
}

def LegalizePass : Pass<"bifrost-legalize", "::mlir::ModuleOp"> {
  let summary = "Give each clause its waits and its flags";
  let description = [{
    Gives each message a scoreboard slot, and makes the clause before each use
    wait for it. Marks where lanes reconverge and end. In a fragment shader,
    ends the helper lanes after their last use, and lets them `skip` the samples
    that they do not need.

    ```mlir
    bifrost.clause
    bifrost.tuple
    %v = bifrost.LOAD.i32(%low:r0, %high:r1) on add -> r0
    bifrost.clause
    bifrost.tuple
    bifrost.STORE.i32(%to:r2, %high:r1) staging [%v:r0] on add
    ```

    becomes

    ```mlir
    bifrost.clause <waits = 1>
    ...
    bifrost.clause <end>
    ...
    ```
  }];
}

#endif // IR3_DIALECT_BIFROST_LEGALIZE_PASSES_TD
