//===- Passes.td - Take work away from the lanes --------------------------===//
//
// In the order in which they run. Each does nothing on a GPU that lacks its
// feature.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_UNIFORM_PASSES_TD
#define IR3_DIALECT_IR3_UNIFORM_PASSES_TD

include "mlir/Pass/PassBase.td"

def FormPreamblePass : Pass<"ir3-form-preamble", "::mlir::ModuleOp"> {
  let summary = "Compute draw-uniform values once, in the preamble";
  let description = [{
    What depends only on consts, immediates and read-only memory moves to the
    preamble, which stores it in the const file. If that is short of room, the
    values that save most go first. A load that only some lanes reach moves only
    if it is `speculatable`.

    ```mlir
    %c = ir3.const c0.x -> full
    %r = ir3.rcp(%c) -> full
    %y = ir3.mul.f(%x, %r) -> full
    ```

    becomes

    ```mlir
      %r = ir3.const c1.x -> full
      %y = ir3.mul.f(%x, %r) -> full
    } preamble {
      %c = ir3.const c0.x -> full
      %v = ir3.rcp(%c) -> full
      ir3.stc(%v, %four)
    ```
  }];
}

def PrefetchDescriptorsPass
    : Pass<"ir3-prefetch-descriptors", "::mlir::ModuleOp"> {
  let summary = "Have the preamble bring descriptors into their caches";
  let description = [{
    For each bindless descriptor with a known slot that the body uses, the
    preamble gets a `sam`, `ldc` or `resinfo.b` without a result.

    ```mlir
    ir3.stib.b(%index, _, %zero, %x) <bindless>
    ```

    becomes

    ```mlir
      ir3.stib.b(%index, _, %zero, %x) <bindless>
    } preamble {
      %slot = ir3.imm 0 -> full
      ir3.resinfo.b(%slot) <bindless, speculatable>
    ```
  }];
}

def PrefetchTexturesPass : Pass<"ir3-prefetch-textures", "::mlir::ModuleOp"> {
  let summary = "Start plain 2D samples before the fragment shader does";
  let description = [{
    Up to four samples become entries of the record's `prefetches`. Each must be
    one that every fragment takes, from a known descriptor, at two consecutive
    components of a smooth varying.

    ```mlir
    %ij:2 = ir3.input system "perspective-pixel" -> full, full
    %u = ir3.bary.f(%zero, [%ij#0, %ij#1]) -> full
    %v = ir3.bary.f(%one, [%ij#0, %ij#1]) -> full
    %red = ir3.sam([%u, %v], _, %zero, %one) <type = f32, bindless> -> full
    ```

    becomes

    ```mlir
    %red = ir3.input prefetch 0 -> full
    ```
  }];
}

def UseScalarAluPass : Pass<"ir3-use-scalar-alu", "::mlir::ModuleOp"> {
  let summary = "Keep wave-uniform values in shared registers";
  let description = [{
    ALU instructions, `ldc` and block arguments whose values are the same in all
    active lanes get shared registers, where the delay slots and moves that this
    saves outweigh the moves back to general registers. A preamble is converted
    whole if it can then run early.

    ```mlir
    %a = ir3.add.u(%group#0:shared, %one) -> full
    %b = ir3.shl.b(%a, %six) -> full
    %i = ir3.add.u(%b, %lane) -> full
    ```

    becomes

    ```mlir
    %a = ir3.add.u(%group#0:shared, %one) -> shared
    %b = ir3.shl.b(%a:shared, %six) -> shared
    %i = ir3.add.u(%b:shared, %lane) -> full
    ```
  }];
}

#endif // IR3_DIALECT_IR3_UNIFORM_PASSES_TD
