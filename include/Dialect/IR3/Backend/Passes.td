//===- Passes.td - From selected ir3 to legal machine code ----------------===//
//
// In the order in which they run. Each works on every `ir3.shader` of a module
// and refuses one in the wrong phase.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_BACKEND_PASSES_TD
#define IR3_DIALECT_IR3_BACKEND_PASSES_TD

include "mlir/Pass/PassBase.td"

class BackendPass<string name> : Pass<name, "::mlir::ModuleOp">;

def AddBinningPass : BackendPass<"ir3-add-binning"> {
  let summary = "Add a vertex shader's position-only variant";
  let description = [{
    The binning pass needs only position, point size, clip and cull distances
    and the viewport. The variant is a second shader with the instructions that
    those and any stores need. It keeps every input and the whole preamble,
    since the driver sets up one state for both.

    ```mlir
    ir3.shader selected info {stage = "vertex", binning = true, ...} { ... }
    ```
  }];
}

def MaterializePass : BackendPass<"ir3-materialize"> {
  let summary = "Make each operand one that the hardware takes";
  let description = [{
    Moves immediates, consts and shared values to registers where a slot refuses
    them, and copies a value that two runs want in different places. Splits
    critical edges, so that copies have somewhere to go. A terminating `kill`
    that could reach a loop gets a branch to the exit.

    ```mlir
    %r = ir3.rcp(%c) -> full       // %c is an ir3.const
    // becomes
    %m = ir3.mov(%c) -> full
    %r = ir3.rcp(%m) -> full
    ```
  }];
}

def PredicateBranchesPass : BackendPass<"ir3-predicate-branches"> {
  let summary = "Run short divergent branches under predt and predf";
  let description = [{
    Marks an `if` whose arms are single short blocks, where the markers and the
    nops that the GPU needs after them cost less than branching.

    ```mlir
    ir3.branch predicated if(%p:pred) ^then, ^else
    ```
  }];
}

def AllocatePredicatesPass : BackendPass<"ir3-allocate-predicates"> {
  let summary = "Assign p0.x to p0.w, a0.x and a1.x";
  let description = [{
    These registers cannot be copied or spilled, so a value that has been
    displaced is computed again before its next use. An address register never
    outlives its block. Running before the scheduler lets that hide the delays.

    ```mlir
    %p = ir3.cmps.u(%i, %n) -> p0.y
    ```
  }];
}

def SearchPass : BackendPass<"ir3-search"> {
  let summary = "Choose how to schedule by trying several ways";
  let description = [{
    Takes a copy of the shader through the rest of the back end for each
    strategy, with more or fewer waves, and records the one with the fewest
    modelled cycles. A count of ops bounds the work, so the choice is the same on
    every machine.

    ```mlir
    ir3.shader pinned attributes {ir3.strategy = 5 : i64} { ... }
    ```
  }];
}

def SchedulePass : BackendPass<"ir3-schedule"> {
  let summary = "Order each block to hide delays and latencies";
  let description = [{
    Before allocation, finds the best occupancy that the shader can reach and
    then hides as much as that allows. After allocation, does so again around
    the copies and spills. At `-O3` a remark gives each block's lower bound.

    ```mlir
    %a = ir3.add.f(%x, %y) -> full
    %b = ir3.add.f(%z, %w) -> full   // moved up, into a delay slot of %a
    %c = ir3.mul.f(%a, %a) -> full
    ```
  }];
}

def FillSlotsPass : BackendPass<"ir3-fill-slots"> {
  let summary = "Move later arithmetic into idle slots, across blocks too";
  let description = [{
    Takes it from the same block or from one that this block dominates, within
    the same loop and the same occupancy.

    ```mlir
    %p = ir3.cmps.u(%i, %n) -> p0.x
    %a = ir3.shl.b(%i, %two) -> full   // from ^then, while the branch waits
    ir3.branch if(%p:p0.x) ^then, ^join
    ```
  }];
}

def SpillPass : BackendPass<"ir3-spill"> {
  let summary = "Keep values in private memory until the rest fit";
  let description = [{
    Evicts the value whose next use is furthest, and loads immediates and consts
    again rather than storing them. `ir3-allocate` does this by itself when it
    has to.

    ```mlir
    ir3.stp(%base, %offset, %x)
    %y = ir3.ldp(%base, %offset) -> full
    ```
  }];
  let options = [Option<"registers", "registers", "unsigned", "0",
                        "Full registers to fit in, or 0 for all there are">];
}

def AllocatePass : BackendPass<"ir3-allocate"> {
  let summary = "Assign shared and general registers";
  let description = [{
    Shared values that do not fit become general ones, and general values that
    do not fit are spilled. Runs, tied operands and block arguments share
    registers where their lives allow, and get copies where not.

    ```mlir
    %v:2 = ir3.ldg([%lo:r0.x, %hi:r0.y]) <count = 2> -> r0.z, r0.w
    ```
  }];
}

def CheckAllocationPass : BackendPass<"ir3-check-allocation"> {
  let summary = "Prove that each operand's register holds its value";
  let description = [{
    Runs the shader on symbols, and shares no logic with the allocator. Shared
    registers are followed along physical edges too.

    ```mlir
    %a = ir3.mov(%one) -> r0.x
    %b = ir3.mov(%two) -> r0.x
    ir3.exit [%a:r0.x]   // error: operand 0 is no longer in r0.x
    ```
  }];
}

def LinearizePass : BackendPass<"ir3-linearize"> {
  let summary = "Turn terminators and the preamble into instructions";
  let description = [{
    Skips empty blocks, brackets the preamble with `shps` and `shpe`, marks with
    (jp) where lanes rejoin, and records the depth of the branch stack and
    whether the preamble may run early.

    ```mlir
    ir3.br(not %p:p0.y) <target = 1>
    ir3.edges [^then, ^join]
    ```
  }];
}

def MarkLastUsesPass : BackendPass<"ir3-mark-last-uses"> {
  let summary = "Add (ei), (eq) and (ul)";
  let description = [{
    These free the wave's varying storage, its helper lanes and `a0.x` after
    their last use.

    ```mlir
    %v = ir3.bary.f(%location, [%i:r0.x, %j:r0.y]) <ei> -> r0.z
    ```
  }];
}

def LegalizePass : BackendPass<"ir3-legalize"> {
  let summary = "Add the nops, (ss) and (sy) that the hardware needs";
  let description = [{
    Also issues twice, or in four parts, the instructions that some GPUs need
    so.

    ```mlir
    %a = ir3.add.f(%x:r0.x, %x:r0.x) <nop = 3> -> r0.y
    %b = ir3.mul.f(%a:r0.y, %r:r1.x) <ss> -> r0.y
    ```
  }];
}

def FormRepeatsPass : BackendPass<"ir3-form-repeats"> {
  let summary = "Merge like instructions on consecutive registers into (rptN)";
  let description = [{
    Up to four neighbours become one word.

    ```mlir
    %s:2 = ir3.add.f(step [%a:r0.x, %b:r0.y], %c:r2.x) <rpt = 1> -> r1.x, r1.y
    ```
  }];
}

#endif // IR3_DIALECT_IR3_BACKEND_PASSES_TD
