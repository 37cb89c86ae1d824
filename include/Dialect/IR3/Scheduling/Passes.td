//===- Passes.td - Order instructions to hide delays ----------------------===//
//
// In the order in which they run. Each works on every `ir3.shader` of a module
// and refuses one in the wrong phase.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_SCHEDULING_PASSES_TD
#define IR3_DIALECT_IR3_SCHEDULING_PASSES_TD

include "mlir/Pass/PassBase.td"

def SearchPass : Pass<"ir3-search", "::mlir::ModuleOp"> {
  let summary = "Choose how to schedule by trying several ways";
  let description = [{
    Takes a copy of the shader through the rest of the back end for each
    strategy, with more or fewer waves, and records the best of those that are
    no slower than the first, for one wave or for many. A count of ops bounds the
    work, so the choice is the same on every machine.

    ```mlir
    ir3.shader pinned {
      ...
    }
    ```

    becomes

    ```mlir
    ir3.shader pinned attributes {ir3.strategy = ... : i64} {
      ...
    }
    ```
  }];
}

def SchedulePass : Pass<"ir3-schedule", "::mlir::ModuleOp"> {
  let summary = "Order each block to hide delays and latencies";
  let description = [{
    Before allocation, finds the best occupancy that the shader can reach and
    then hides as much as that allows. After allocation, does so again around
    the copies and spills. At `-O3` a remark gives each block's lower bound.

    ```mlir
    %a = ir3.add.f(%x, %y) -> full
    %b = ir3.mul.f(%a, %a) -> full
    %c = ir3.add.u(%x, %y) -> full
    %d = ir3.xor.b(%b, %c) -> full
    ```

    becomes

    ```mlir
    %a = ir3.add.f(%x, %y) -> full
    %c = ir3.add.u(%x, %y) -> full   // moved up, into a delay slot of %a
    %b = ir3.mul.f(%a, %a) -> full
    %d = ir3.xor.b(%b, %c) -> full
    ```
  }];
}

def FillSlotsPass : Pass<"ir3-fill-slots", "::mlir::ModuleOp"> {
  let summary = "Move later arithmetic into idle slots, across blocks too";
  let description = [{
    Takes it from the same block or from one that this block dominates, within
    the same loop and the same occupancy.

    ```mlir
      %p = ir3.cmps.u(%i, %n) <cond = lt> -> p0.x
      ir3.branch if(%p:p0.x) ^then, ^else
    ^then:
      %a = ir3.shl.b(%i, %two) -> full
    ```

    becomes

    ```mlir
    %p = ir3.cmps.u(%i, %n) <cond = lt> -> p0.x
    %a = ir3.shl.b(%i, %two) -> full   // while the branch waits
    ir3.branch if(%p:p0.x) ^then, ^else
    ```
  }];
}

def RepeatSpecialPass : Pass<"ir3-repeat-special", "::mlir::ModuleOp"> {
  let summary = "Merge like special functions that would each wait for a source";
  let description = [{
    The parts of a repeated instruction read their sources a slot apart, so one
    delay serves them all. Allocation then gives them consecutive registers.

    ```mlir
    %a = ir3.mul.f(%x, %x) -> full
    %b = ir3.mul.f(%y, %y) -> full
    %c = ir3.exp2(%a) -> full
    %d = ir3.exp2(%b) -> full
    ```

    becomes

    ```mlir
    %a = ir3.mul.f(%x, %x) -> full
    %b = ir3.mul.f(%y, %y) -> full
    %c:2 = ir3.exp2(step [%a, %b]) <rpt = 1> -> full, full
    ```
  }];
}

def HoistCopiesPass : Pass<"ir3-hoist-copies", "::mlir::ModuleOp"> {
  let summary = "Move the copies of a loop's back edge before its branch";
  let description = [{
    There they can fill delay slots, and the edge needs no jump. A copy stays if
    the lanes that leave the loop want what is in its register.

    ```mlir
    ir3.shader allocated {
      %x = ir3.input attribute 0 -> r0.x
      ir3.goto ^loop
    ^loop:
      %p = ir3.cmps.u(%x:r0.x, %x:r0.x) <cond = lt> -> p0.x
      ir3.branch if(%p:p0.x) ^back, ^done
    ^back:
      %y = ir3.mov(%x:r0.x) -> r0.y
      ir3.goto ^loop
    ^done:
      ir3.exit
    }
    ```

    becomes

    ```mlir
    ir3.shader allocated {
      %x = ir3.input attribute 0 -> r0.x
      ir3.goto ^loop
    ^loop:
      %p = ir3.cmps.u(%x:r0.x, %x:r0.x) <cond = lt> -> p0.x
      %y = ir3.mov(%x:r0.x) -> r0.y
      ir3.branch if(%p:p0.x) ^back, ^done
    ^back:
      ir3.goto ^loop
    ^done:
      ir3.exit
    }
    ```
  }];
}

#endif // IR3_DIALECT_IR3_SCHEDULING_PASSES_TD
