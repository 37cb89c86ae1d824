//===- Passes.td - Give each value a register -----------------------------===//
//
// In the order in which they run. Each works on every `bifrost.shader` of a
// module and refuses one in the wrong phase.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_REGALLOC_PASSES_TD
#define IR3_DIALECT_BIFROST_REGALLOC_PASSES_TD

include "mlir/Pass/PassBase.td"

def NameValuesPass : Pass<"bifrost-name-values", "::mlir::ModuleOp"> {
  let summary = "Record which value each operand is, for bifrost-check-allocation";
  let description = [{
    The names are attributes, so they outlast allocation, printing and parsing.
    A `MOV` has the name of its source. `--check` runs this before
    `bifrost-allocate`.

    ```mlir
    %b = bifrost.IADD.u32(%a, %a) -> reg
    ```

    becomes

    ```mlir
    %b = bifrost.IADD.u32(%a, %a) {bifrost.defines = ["v1"],
                                   bifrost.reads = ["v0", "v0"]} -> reg
    ```
  }];
}

def AllocatePass : Pass<"bifrost-allocate", "::mlir::ModuleOp"> {
  let summary = "Assign registers, and spill what does not fit";
  let description = [{
    Keeps to r0-r15 and r48-r63 if it can, since that doubles the threads of
    architecture 7. Otherwise it takes all 64 registers, and only then spills to
    `tl` memory. A workgroup that needs the doubled threads is spilled down to
    32. Staging runs, fixed registers and block arguments get a `MOV` only where
    the value cannot be made in place.

    ```mlir
    %x = bifrost.preload r60 -> reg
    %y = bifrost.IADD.u32(%x, %x) -> reg
    bifrost.STORE.i64(%x, %zero) staging [%y, %y] <wls>
    ```

    becomes

    ```mlir
    %x = bifrost.preload r60 -> r60
    %y = bifrost.IADD.u32(%x:r60, %x:r60) -> r0
    %copy = bifrost.MOV.i32(%y:r0) -> r1
    bifrost.STORE.i64(%x:r60, %zero) staging [%y:r0, %copy:r1] <wls>
    ```
  }];
  let options = [Option<"registers", "registers", "unsigned", "0",
                        "If not 0, spill down to this many registers">];
}

def CheckAllocationPass : Pass<"bifrost-check-allocation", "::mlir::ModuleOp"> {
  let summary = "Prove that each operand's register holds its value";
  let description = [{
    Runs the shader on symbols, and shares no logic with the allocator. After
    `bifrost-name-values`, it also follows each value through copies and spill
    slots, and then removes the names. Without them it warns if there are
    spills.

    ```mlir
    %a = bifrost.MOV.i32(%one) -> r0
    %b = bifrost.MOV.i32(%two) -> r0
    %c = bifrost.MOV.i32(%a:r0) -> r1   // error: operand 0 is no longer in r0
    ```
  }];
}

#endif // IR3_DIALECT_BIFROST_REGALLOC_PASSES_TD
