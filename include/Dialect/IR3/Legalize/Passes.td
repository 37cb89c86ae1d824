//===- Passes.td - From allocated ir3 to machine code ---------------------===//
//
// In the order in which they run. Each works on every `ir3.shader` of a module
// and refuses one in the wrong phase.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_LEGALIZE_PASSES_TD
#define IR3_DIALECT_IR3_LEGALIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

def LinearizePass : Pass<"ir3-linearize", "::mlir::ModuleOp"> {
  let summary = "Turn terminators and the preamble into instructions";
  let description = [{
    Skips empty blocks, brackets the preamble with `shps` and `shpe`, marks with
    (jp) where lanes rejoin, and records the depth of the branch stack and
    whether the preamble may run early.

    ```mlir
    ir3.branch if(%p:p0.y) ^then, ^join
    ```

    becomes

    ```mlir
    ir3.br(not %p:p0.y) <target = 1>
    ir3.edges [^then, ^join]
    ```
  }];
}

def MarkLastUsesPass : Pass<"ir3-mark-last-uses", "::mlir::ModuleOp"> {
  let summary = "Add (ei), (eq) and (ul)";
  let description = [{
    These free the wave's varying storage, its helper lanes and `a0.x` after
    their last use.

    ```mlir
    %v = ir3.bary.f(%zero, [%i:r0.x, %j:r0.y]) -> r0.z
    ```

    becomes

    ```mlir
    %v = ir3.bary.f(%zero, [%i:r0.x, %j:r0.y]) <ei> -> r0.z
    ```
  }];
}

def LegalizePass : Pass<"ir3-legalize", "::mlir::ModuleOp"> {
  let summary = "Add the nops, (ss) and (sy) that the hardware needs";
  let description = [{
    Also issues twice, or in four parts, the instructions that some GPUs need
    so.

    ```mlir
    %r = ir3.rcp(%x:r0.x) -> r1.x
    %a = ir3.add.f(%x:r0.x, %x:r0.x) -> r0.y
    %b = ir3.mul.f(%a:r0.y, %r:r1.x) -> r0.y
    ```

    becomes

    ```mlir
    %r = ir3.rcp(%x:r0.x) -> r1.x
    %a = ir3.add.f(%x:r0.x, %x:r0.x) <nop = 2> -> r0.y
    %b = ir3.mul.f(%a:r0.y, %r:r1.x) <ss> -> r0.y
    ```
  }];
}

def FormRepeatsPass : Pass<"ir3-form-repeats", "::mlir::ModuleOp"> {
  let summary = "Merge like instructions on consecutive registers into (rptN)";
  let description = [{
    Up to four neighbours become one word.

    ```mlir
    %s = ir3.add.f(%a:r0.x, %c:r2.x) -> r1.x
    %t = ir3.add.f(%b:r0.y, %c:r2.x) -> r1.y
    ```

    becomes

    ```mlir
    %s:2 = ir3.add.f(step [%a:r0.x, %b:r0.y], %c:r2.x) <rpt = 1> -> r1.x, r1.y
    ```
  }];
}

#endif // IR3_DIALECT_IR3_LEGALIZE_PASSES_TD
