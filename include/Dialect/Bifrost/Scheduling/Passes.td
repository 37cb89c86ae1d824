//===- Passes.td - Form tuples and clauses --------------------------------===//

#ifndef IR3_DIALECT_BIFROST_SCHEDULING_PASSES_TD
#define IR3_DIALECT_BIFROST_SCHEDULING_PASSES_TD

include "mlir/Pass/PassBase.td"

def RematerializePass : Pass<"bifrost-rematerialize", "::mlir::ModuleOp"> {
  let summary = "Compute cheap values again, to fit in 32 or 64 registers";
  let description = [{
    A value that is live where too much is, and whose operands are live anyway
    or are shared with other such values, is computed again before its uses. For
    the 32 registers that give twice the threads, the shader may grow by an
    eighth.

    ```mlir
    %w = bifrost.LOAD.i32(%zero, %zero) <wls> -> reg
    %a = bifrost.U8_TO_U32(b1 %w) -> reg
    %b = bifrost.U8_TO_U32(b2 %w) -> reg
    bifrost.STORE.i32(%a, %zero) staging [%b] <wls>
    %v:2 = bifrost.LOAD.i64(%zero, %zero) <wls> -> reg, reg
    bifrost.STORE.i32(%v#0, %zero) staging [%v#1] <wls>
    bifrost.STORE.i32(%b, %zero) staging [%a] <wls>
    ```

    becomes, with `registers=4`,

    ```mlir
    ...
    bifrost.STORE.i32(%v#0, %zero) staging [%v#1] <wls>
    %a2 = bifrost.U8_TO_U32(b1 %w) -> reg
    %b2 = bifrost.U8_TO_U32(b2 %w) -> reg
    bifrost.STORE.i32(%b2, %zero) staging [%a2] <wls>
    ```
  }];
  let options = [Option<"registers", "registers", "unsigned", "64",
                        "The registers of the whole file">];
}

def SchedulePass : Pass<"bifrost-schedule", "::mlir::ModuleOp"> {
  let summary = "Choose the order and the unit of each instruction";
  let description = [{
    Forms tuples and clauses while values have no registers yet, and so no false
    dependences. It keeps to 32 registers if the shader can, and otherwise to
    64. An instruction may change its opcode to reach the other unit. Only the
    order and the units stay in the IR, for `bifrost-pack` to follow.

    ```mlir
    %a = bifrost.IADD.s32(%x, %y) -> reg
    %b = bifrost.IADD.s32(%a, %z) -> reg
    ```

    becomes

    ```mlir
    %a = bifrost.IADDC.i32(%x, %y, %zero) on fma -> reg
    %b = bifrost.IADD.s32(%a, %z) on add -> reg
    ```
  }];
}

def PackPass : Pass<"bifrost-pack", "::mlir::ModuleOp"> {
  let summary = "Form the final tuples and clauses";
  let description = [{
    Follows the order and the units that the instructions have, and fits the
    allocator's copies and spills in between. A result that only the next
    instructions read, through a passthrough, gives up its register.

    ```mlir
    %a = bifrost.IMUL.i32(%x:r0, %y:r1) -> r0
    %b = bifrost.IADD.s32(%a:r0, %z:r2) -> r0
    ```

    becomes

    ```mlir
    bifrost.clause
    bifrost.tuple
    %a = bifrost.IMUL.i32(%x:r0, %y:r1) on fma -> t
    %b = bifrost.IADD.s32(t %a:t, %z:r2) on add -> r0
    ```
  }];
}

#endif // IR3_DIALECT_BIFROST_SCHEDULING_PASSES_TD
