//===- Passes.td - Optimizations of nir -----------------------------------===//
//
// None of these knows a GPU: its costs are given as options.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_TRANSFORMS_PASSES_TD
#define IR3_DIALECT_NIR_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

class Nir_Pass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = ["::nir::NirDialect"];
}

def Nir_CostsOption : Option<"costText", "costs", "std::string", "",
  "What ops cost, such as load:8,modifier:1; see Costs.h">;

def Nir_BoundedBuffersOption : Option<"boundedBuffers", "bounded-buffers", "bool",
  "false", "A read outside a storage or texel buffer cannot fault">;
def Nir_BoundedImagesOption : Option<"boundedImages", "bounded-images", "bool",
  "false", "A read outside an image cannot fault">;

def InlinePass : Nir_Pass<"nir-inline"> {
  let summary = "Inline every call, and keep only the entry point";
  let description = [{
    Recursion and calls of functions without a body are errors. In a module that
    has no entry point, the functions that nothing calls are kept.

    ```mlir
    %r = func.call @square(%x) : (f32) -> f32
    ```

    becomes

    ```mlir
    %r = nir.fmul %x, %x : f32
    ```
  }];
}

def VarsToSSAPass : Nir_Pass<"nir-vars-to-ssa"> {
  let summary = "Keep function and private variables in values";
  let description = [{
    Promotes each part of a variable whose address does not escape. Values that
    meet become results of `nir.if`, and arguments and results of `nir.loop`.
    A small array with a computed index becomes one vector for each field.
    Private variables are promoted once the module has only one function.

    ```mlir
    nir.if %c {
      nir.ptr_store %p, %a : !nir.ptr<function>, f32
    } else {
      nir.ptr_store %p, %b : !nir.ptr<function>, f32
    }
    %x = nir.ptr_load %p : !nir.ptr<function>, f32
    ```

    becomes

    ```mlir
    %x = nir.if %c -> f32 {
      nir.yield %a : f32
    } else {
      nir.yield %b : f32
    }
    ```
  }];
  let options = [
    Option<"maxIndexed", "max-indexed", "unsigned", "0",
           "The most scalars in a promoted array with a computed index">];
}

def InferReadonlyPass : Nir_Pass<"nir-infer-readonly"> {
  let summary = "Mark the loads that nothing in the shader can change";
  let description = [{
    A `nir.load` or `nir.image_load` becomes `readonly` if the shader writes no
    buffer or image, or if the load is `restrict` and every write goes to another
    binding. Coherent and volatile loads stay as they are.

    ```mlir
    %v = nir.load storage %h[%i] : f32
    ```

    becomes

    ```mlir
    %v = nir.load storage readonly %h[%i] : f32
    ```
  }];
}

def ConstantTablesPass : Nir_Pass<"nir-constant-tables"> {
  let summary = "Move arrays that only ever hold constants to constant data";
  let description = [{
    Applies to a part of a function or private variable that is read at a
    computed index, and whose every byte is given at most one constant. A part
    that is only ever given a copy of a uniform array is read from that array.

    ```mlir
    nir.ptr_store %table, %primes : !nir.ptr<function>, vector<16xi32>
    %p = nir.deref %table[%i : i32] stride 4 count 16 : !nir.ptr<function>
    ```

    becomes

    ```mlir
    %table = nir.global 0 size 64 align 16 : !nir.ptr<constant>
    %p = nir.deref %table[%i : i32] stride 4 count 16 : !nir.ptr<constant>
    ```
  }];
  let options = [
    Option<"minSize", "min-size", "unsigned", "36",
           "The fewest bytes that are worth a table">];
}

def PropagateInvariantPass : Nir_Pass<"nir-propagate-invariant"> {
  let summary = "Mark as exact whatever an invariant output depends on";
  let description = [{
    Two shaders that compute an invariant output alike must then get the same
    bits, whatever else they do. Requires inlined functions.

    ```mlir
    %x = nir.fmul %a, %b : f32
    nir.store_output %x invariant builtin position : f32
    ```

    becomes

    ```mlir
    %x = nir.fmul exact %a, %b : f32
    nir.store_output %x invariant builtin position : f32
    ```
  }];
}

def DCEPass : Nir_Pass<"nir-dce"> {
  let summary = "Remove what no effect depends on";
  let description = [{
    Removes unused ops, results of `nir.if` and `nir.loop`, values that a loop
    carries only for themselves, and branches and loops without effects.

    ```mlir
    %unused = nir.fmul %a, %b : f32
    return %a : f32
    ```

    becomes

    ```mlir
    return %a : f32
    ```
  }];
}

def SimplifyControlFlowPass : Nir_Pass<"nir-simplify-control-flow"> {
  let summary = "Thread jumps, and dissolve loops that never repeat";
  let description = [{
    Moves code out of a branch whose twin jumps away, sinks a `nir.if` into the
    one before it that decides its condition, turns a loop without a `continue`
    into branches, and makes the `continue` the end of a loop's body.

    ```mlir
    %r = nir.loop -> f32 {
      nir.if %c {
        nir.break %a : f32
      }
      nir.break %b : f32
    }
    ```

    becomes

    ```mlir
    %r = nir.if %c -> f32 {
      nir.yield %a : f32
    } else {
      nir.yield %b : f32
    }
    ```
  }];
}

def OptimizePass : Nir_Pass<"nir-optimize"> {
  let summary = "Fold, simplify, merge equal values and remove dead code";
  let description = [{
    One walk folds constants and known ranges, applies the algebraic rules and
    numbers values. `nir-dce` and `nir-simplify-control-flow` follow, and the
    walk repeats only if control flow changed. The rules apply to scalars.

    ```mlir
    %a = nir.imul %x, %four : i32
    %b = nir.ishl %x, %two : i32
    %r = nir.isub %a, %b : i32
    ```

    becomes

    ```mlir
    %r = nir.constant 0 : i32
    ```
  }];
  let options = [
    Option<"isLowered", "lowered", "bool", "false",
           "Leave out the loaded rules that make ops which need lowering">,
    Option<"isLate", "late", "bool", "false",
           "Form 24-bit products, and keep the grouping of nir-reassociate">];
}

def UnrollPass : Nir_Pass<"nir-unroll"> {
  let summary = "Unroll loops whose trip count is a constant";
  let description = [{
    Unrolls a loop completely if the result is small, or if that makes the index
    of a variable constant. The hint `flatten` allows a larger result, unless
    the body keeps branches or barriers and little of it folds. Variables are
    then promoted and the code is optimized, which may expose further loops.
    Requires `nir-optimize`.

    A loop of up to eight iterations need not have a constant count. The ranges
    of its counter and limit may bound it, the checks that make it the last part
    of a tiled range, or the length of a private array that each iteration stores
    to. Each copy then keeps its test. In the last case a loop without those
    stores runs any further iterations.

    A short body with a long, constant integer count is unrolled in part.

    A long loop that is nested in four ifs with results is seldom run, and stays
    unless most of it folds or it indexes a variable that is not a table.

    ```mlir
    nir.loop (%i = %zero : i32) {
      %done = nir.uge %i, %two : i32
      nir.if %done {
        nir.break
      }
      nir.store %x to workgroup[%i] shift 2 : f32
      %next = nir.iadd %i, %one : i32
      nir.continue %next : i32
    }
    ```

    becomes

    ```mlir
    nir.store %x to workgroup[%zero] shift 2 : f32
    nir.store %x to workgroup[%one] shift 2 : f32
    ```
  }];
  let options = [
    Nir_CostsOption,
    Option<"maxTrips", "max-trips", "unsigned", "32",
           "The most iterations to unroll without a hint">,
    Option<"maxSize", "max-size", "unsigned", "832",
           "The most ops that unrolling may give without another reason">,
    Option<"maxSplitSize", "max-split-size", "unsigned", "200",
           "The same if branches or barriers would keep the copies apart">,
    Option<"maxPartSize", "max-part-size", "unsigned", "0",
           "The largest body that unrolling a longer loop in part may give">];
}

def IfConvertPass : Nir_Pass<"nir-if-convert"> {
  let summary = "Replace short branches by selects";
  let description = [{
    Applies if both branches are harmless to run and together cost little. A
    demote or terminate takes the branch's condition into its own.

    With `max-reads`, one branch may also read buffers and images that the
    hardware bounds, if the condition only compares integers for order and is not
    uniform over the draw. Such a load becomes `speculatable`.

    ```mlir
    %r = nir.if %c -> f32 {
      %twice = nir.fadd %x, %x : f32
      nir.yield %twice : f32
    } else {
      nir.yield %x : f32
    }
    ```

    becomes

    ```mlir
    %twice = nir.fadd %x, %x : f32
    %r = nir.select %c, %twice, %x : f32
    ```
  }];
  let options = [
    Nir_CostsOption,
    Option<"maxCost", "max-cost", "unsigned", "24",
           "The most work in both branches, counted in simple ALU ops">,
    Option<"maxReads", "max-reads", "unsigned", "0",
           "The most reads of buffers and images that may leave a branch">,
    Option<"maxReadCost", "max-read-cost", "unsigned", "48",
           "The most work in both branches if one has such a read">,
    Nir_BoundedBuffersOption, Nir_BoundedImagesOption];
}

def MergeBranchesPass : Nir_Pass<"nir-merge-branches"> {
  let summary = "Do once what several branches do";
  let description = [{
    A branch passes a value on to a later one under the same condition. What is
    harmless and is computed under several conditions moves before the first.
    Two branches of one `nir.if` that differ only in some operands become one,
    with selects of those. Requires `nir-optimize`.

    ```mlir
    %r = nir.if %c -> f32 {
      %p = nir.fpow %x, %a : f32
      nir.yield %p : f32
    } else {
      %q = nir.fpow %x, %b : f32
      nir.yield %q : f32
    }
    ```

    becomes

    ```mlir
    %power = nir.select %c, %a, %b : f32
    %r = nir.fpow %x, %power : f32
    ```
  }];
  let options = [
    Nir_CostsOption,
    Option<"minSaved", "min-saved", "unsigned", "2",
           "The least work to save, beyond two ops for each value shared">,
    Option<"maxValues", "max-values", "unsigned", "16",
           "The most values that one run of ops may take from earlier branches">,
    Option<"maxDistance", "max-distance", "unsigned", "256",
           "The most work that a shared value waits through">];
}

def UnswitchPass : Nir_Pass<"nir-unswitch"> {
  let summary = "Give each outcome of a uniform condition a loop of its own";
  let description = [{
    Applies to an innermost loop, for the one condition that it branches on most
    of those that are uniform over the draw. With `%c` from a push constant,

    ```mlir
    nir.loop (%i = %zero : i32) {
      nir.if %c {
        nir.store %x to workgroup[%i] : f32
      }
      ...
    ```

    becomes

    ```mlir
    nir.if %c {
      nir.loop (%i = %zero : i32) {
        nir.store %x to workgroup[%i] : f32
        ...
    } else {
      nir.loop (%i = %zero : i32) {
        ...
    ```
  }];
  let options = [
    Nir_CostsOption,
    Option<"maxSize", "max-size", "unsigned", "64",
           "The most work in a loop that is copied">];
}

def OverlapIterationsPass : Nir_Pass<"nir-overlap-iterations"> {
  let summary = "Start the reads of a loop's later iterations early";
  let description = [{
    Applies to an innermost loop that reads buffers or images at places that do
    not depend on what an earlier iteration read. A short body gets two or four
    copies, each with its exits, and all their reads come first. A longer one is
    pipelined: it reads for the next iteration, and passes the values on.

    A read that the hardware bounds may go past the last iteration. Any other
    load repeats an offset that the loop did read, if its iteration never comes.

    ```mlir
    nir.loop (%i = %zero : i32) {
      %x = nir.load storage readonly %h[%i] : f32
      nir.store %x to workgroup[%i] : f32
      %next = nir.iadd %i, %four : i32
      ...
    ```

    becomes, with `bounded-buffers=true`,

    ```mlir
    nir.loop (%i = %zero : i32) {
      %x = nir.load storage readonly speculatable %h[%i] : f32
      %next = nir.iadd %i, %four : i32
      ...
      %y = nir.load storage readonly speculatable %h[%next] : f32
      ...
      nir.store %x to workgroup[%i] : f32
      ...
      nir.store %y to workgroup[%next] : f32
      ...
    ```
  }];
  let options = [
    Nir_CostsOption, Nir_BoundedBuffersOption, Nir_BoundedImagesOption,
    Option<"maxSize", "max-size", "unsigned", "96",
           "The most work that the copies of a body may add up to">,
    Option<"maxPipelined", "max-pipelined", "unsigned", "256",
           "The most work in a body that is pipelined">,
    Option<"maxValues", "max-values", "unsigned", "16",
           "The most values that are read for all the iterations that overlap">];
}

def BypassStoresPass : Nir_Pass<"nir-bypass-stores"> {
  let summary = "Load private words before the stores that may alias them";
  let description = [{
    A load joins the load before it, if it does not need that one's result. A
    comparison of offsets then picks the value of any store that it has passed.
    A load of workgroup memory passes only stores that are plainly elsewhere.

    ```mlir
    %x = nir.load private[%i] : f32
    nir.store %x to private[%j] : f32
    %y = nir.load private[%k] : f32
    ```

    becomes

    ```mlir
    %old = nir.load private[%k] : f32
    %x = nir.load private[%i] : f32
    nir.store %x to private[%j] : f32
    %same = nir.ieq %k, %j : i32
    %y = nir.select %same, %x, %old : f32
    ```
  }];
  let options = [Option<"maxStores", "max-stores", "unsigned", "4",
                        "The most stores that a load passes">];
}

def ReadEarlyPass : Nir_Pass<"nir-read-early"> {
  let summary = "Start a read before the ifs above it";
  let description = [{
    Moves a read of an image or a read-only buffer up within its block, with the
    few ops that it needs. It passes no loop, jump or discard.

    ```mlir
    nir.if %c {
      nir.store %x to workgroup[%i] : f32
    }
    %y = nir.load storage readonly %h[%i] : f32
    ```

    becomes

    ```mlir
    %y = nir.load storage readonly %h[%i] : f32
    nir.if %c {
      nir.store %x to workgroup[%i] : f32
    }
    ```
  }];
  let options = [
    Nir_CostsOption,
    Option<"maxValues", "max-values", "unsigned", "12",
           "The most values that are read before one if">,
    Option<"maxDistance", "max-distance", "unsigned", "160",
           "The most work that a read is moved across">];
}

def DivideByConstantsPass : Nir_Pass<"nir-divide-by-constants"> {
  let summary = "Divide by a constant with a product and shifts";
  let description = [{
    Rewrites quotients and remainders of scalars. A dividend that is known to be
    small needs only the low half of a product.

    ```mlir
    %q = nir.udiv %x, %three : i32
    ```

    becomes

    ```mlir
    %dividend = nir.ushr %x, %zero : i32
    %high = nir.umul_high %dividend, %magic : i32
    %q = nir.ushr %high, %one : i32
    ```
  }];
}

def FoldOffsetsPass : Nir_Pass<"nir-fold-offsets"> {
  let summary = "Move the constants of an offset into its access's base";
  let description = [{
    Looks through sums, shifts and products by constants. Only the accesses that
    `nir-lower-memory` makes are changed.

    ```mlir
    %next = nir.iadd %i, %one : i32
    %v = nir.load workgroup[%next] shift 2 : f32
    ```

    becomes

    ```mlir
    %v = nir.load workgroup[%i] shift 2 base 4 : f32
    ```
  }];
}

def CombineAccessesPass : Nir_Pass<"nir-combine-accesses"> {
  let summary = "Forward stores to loads, and merge neighbouring accesses";
  let description = [{
    Works within a block, on explicit accesses that differ only in their base.
    It also drops overwritten stores, and the unused ends of loads, and joins
    barriers with no access between them. It assumes that a store can be read
    back, which is not so out of bounds.

    An access has at most four elements. With `packed`, for hardware that packs
    narrow elements into registers, it has 16 bytes if it is aligned to four, 8
    if to two and otherwise 4, and a read-only load may span unused bytes.

    ```mlir
    %x = nir.load workgroup[%i] : f32
    %y = nir.load workgroup[%i] base 4 : f32
    ```

    becomes

    ```mlir
    %xy = nir.load workgroup[%i] : vector<2xf32>
    %x = nir.extract %xy[0] : vector<2xf32>
    %y = nir.extract %xy[1] : vector<2xf32>
    ```
  }];
  let options = [
    Nir_CostsOption,
    Option<"maxDistance", "max-distance", "unsigned", "96",
           "The most work that an access is moved across">,
    Option<"packed", "packed", "bool", "false",
           "Limit an access by its bytes, not its elements">];
}

def ReassociatePass : Nir_Pass<"nir-reassociate"> {
  let summary = "Group the uniform and the invariant terms of a sum or product";
  let description = [{
    With `%u` and `%v` loaded from push constants,

    ```mlir
    %t = nir.fmul %x, %u : f32
    %r = nir.fmul %t, %v : f32
    ```

    becomes

    ```mlir
    %t = nir.fmul %u, %v : f32
    %r = nir.fmul %t, %x : f32
    ```
  }];
}

def RegroupMatricesPass : Nir_Pass<"nir-regroup-matrices"> {
  let summary = "Multiply a vector by each matrix in turn";
  let description = [{
    `(A * B) * v` becomes `A * (B * v)`, and `v * (A * B)` becomes
    `(v * A) * B`, where that leaves fewer products. Leaves alone what is exact, invariant or
    relaxed, and a product of matrices that a loop does not repeat. Where each
    `%pk` is `%a0 * %b0k + %a1 * %b1k`,

    ```mlir
    %x = nir.fmul %p0, %v0 : f32
    %y = nir.fmul %p1, %v1 : f32
    %xy = nir.fadd %x, %y : f32
    %z = nir.fmul %p2, %v2 : f32
    %r = nir.fadd %xy, %z : f32
    ```

    becomes

    ```mlir
    ... = nir.fmul %b00, %v0 : f32
    %w0 = nir.fadd ...
    ... = nir.fmul %b10, %v0 : f32
    %w1 = nir.fadd ...
    %x = nir.fmul %a0, %w0 : f32
    %y = nir.fmul %a1, %w1 : f32
    %r = nir.fadd %x, %y : f32
    ```
  }];
  let options = [
    Option<"hasPreamble", "preamble", "bool", "false",
           "Leave the products that are uniform over a draw, and fragment "
           "shaders">];
}

def CollectTermsPass : Nir_Pass<"nir-collect-terms"> {
  let summary = "Multiply out the factors that are uniform over a draw";
  let description = [{
    Rewrites 32-bit sums and products with uniforms where that leaves less work
    outside a preamble. Leaves alone what is exact, invariant or relaxed, and
    does not look into a value that has other uses. With `%u`, `%v` and `%w`
    loaded from push constants,

    ```mlir
    %t = nir.fmul %x, %u : f32
    %s = nir.fadd %t, %v : f32
    %r = nir.fmul %s, %w : f32
    ```

    becomes

    ```mlir
    %addend = nir.fmul %w, %v : f32
    %factor = nir.fmul %w, %u : f32
    %scaled = nir.fmul %x, %factor : f32
    %r = nir.fadd %addend, %scaled : f32
    ```
  }];
  let options = [
    Option<"maxFactors", "max-factors", "unsigned", "128",
           "The most factors that a function may gain, each in a const">];
}

def ShareTermsPass : Nir_Pass<"nir-share-terms"> {
  let summary = "Take first the pairs that several sums or products have";
  let description = [{
    Regroups the sums, products, bounds and logic of each block, so that a pair
    of terms that occurs in several is combined once.

    ```mlir
    %xa = nir.fmul %x, %a : f32
    %p = nir.fmul %xa, %b : f32
    %ya = nir.fmul %y, %a : f32
    %q = nir.fmul %ya, %b : f32
    ```

    becomes

    ```mlir
    %ab = nir.fmul %a, %b : f32
    %p = nir.fmul %x, %ab : f32
    %q = nir.fmul %y, %ab : f32
    ```
  }];
}

def ShareProductsPass : Nir_Pass<"nir-share-products"> {
  let summary = "Get an integer product from that of a neighbouring index";
  let description = [{
    For GPUs on which a 32-bit product takes several instructions.

    ```mlir
    %p = nir.imul %i, %stride : i32
    %j = nir.iadd %i, %two : i32
    %q = nir.imul %j, %stride : i32
    ```

    becomes

    ```mlir
    %p = nir.imul %i, %stride : i32
    %step = nir.imul %stride, %two : i32
    %q = nir.iadd %p, %step : i32
    ```
  }];
}

def SelectUniformPass : Nir_Pass<"nir-select-uniform"> {
  let summary = "Take the results that are uniform over a draw out of ifs";
  let description = [{
    For GPUs with a preamble, which then computes both sides once. With `%c` and
    `%u` loaded from push constants,

    ```mlir
    %r = nir.if %c -> f32 {
      %e = nir.fexp2 %u : f32
      nir.yield %e : f32
    } else {
      nir.yield %u : f32
    }
    ```

    becomes

    ```mlir
    %e = nir.fexp2 %u : f32
    %r = nir.select %c, %e, %u : f32
    %unused = nir.if %c -> f32 {
      ...
    }
    ```
  }];
}

def LimitWorkgroupsPass : Nir_Pass<"nir-limit-workgroups"> {
  let summary = "Record the most workgroups that a dispatch has along an axis";
  let description = [{
    Later passes can then tell that the ids of a compute shader are small.

    ```mlir
    module attributes {nir.shader = #nir.shader<stage = compute>} {
    }
    ```

    becomes

    ```mlir
    module attributes {nir.max_workgroups = 65535 : i64, ...} {
    }
    ```
  }];
  let options = [
    Option<"count", "count", "unsigned", "65535", "The limit, or 0 for none">];
}

def ShortenSumsPass : Nir_Pass<"nir-shorten-sums"> {
  let summary = "Add the terms of a long sum in pairs";
  let description = [{
    Each addition of a chain waits for the one before. Leaves relaxed sums
    alone, and those that do not permit reassociation.

    ```mlir
    %s = nir.fadd %a, %b : f32
    %t = nir.fadd %s, %c : f32
    %r = nir.fadd %t, %d : f32
    ```

    becomes, with `min-terms=4`,

    ```mlir
    %s = nir.fadd %a, %b : f32
    %t = nir.fadd %d, %c : f32
    %r = nir.fadd %s, %t : f32
    ```
  }];
  let options = [Option<"minTerms", "min-terms", "unsigned", "8",
                        "The fewest terms of a sum that is regrouped">];
}

def FuseFloatsPass : Nir_Pass<"nir-fuse-floats"> {
  let summary = "Form multiply-adds, and absorb the negations that cost an op";
  let description = [{
    Both ops must permit contraction. Adding to the start of a dot product needs
    reassociation too. Products that are uniform over the draw are left alone.

    ```mlir
    %product = nir.fmul %a, %b : f32
    %sum = nir.fadd %c, %product : f32
    ```

    becomes

    ```mlir
    %sum = nir.ffma %a, %b, %c : f32
    ```
  }];
  let options = [Nir_CostsOption];
}

def HoistPass : Nir_Pass<"nir-hoist"> {
  let summary = "Compute before a loop what it does not change";
  let description = [{
    Moves only ops that are harmless to run, and reads that come before every
    branch of the body. It takes only a few values for each loop, since each
    then holds a register throughout. If all that a loop does to workgroup or
    private memory is to update fixed places, it carries their values instead.

    ```mlir
    nir.loop (%sum = %zero : f32) {
      %scale = nir.frcp %x : f32
      ...
    ```

    becomes

    ```mlir
    %scale = nir.frcp %x : f32
    nir.loop (%sum = %zero : f32) {
      ...
    ```
  }];
  let options = [
    Nir_CostsOption,
    Option<"maxValues", "max-values", "unsigned", "6",
           "The most values that a loop may gain from outside">];
}

def ReduceStrengthPass : Nir_Pass<"nir-reduce-strength"> {
  let summary = "Carry a linear function of a loop's counter as another counter";
  let description = [{
    ```mlir
    nir.loop (%i = %start : i32) {
      %row = nir.imul %i, %pitch : i32
      %at = nir.iadd %row, %column : i32
      ...
      %next = nir.iadd %i, %step : i32
      nir.continue %next : i32
    ```

    becomes, with `%first` and `%stride` computed before the loop,

    ```mlir
    nir.loop (%i = %start : i32, %at = %first : i32) {
      ...
      %next = nir.iadd %i, %step : i32
      %further = nir.iadd %at, %stride : i32
      nir.continue %next, %further : i32, i32
    ```
  }];
  let options = [
    Nir_CostsOption,
    Option<"minSaved", "min-saved", "unsigned", "3",
           "The least work that a new counter must replace">,
    Option<"maxValues", "max-values", "unsigned", "4",
           "The most counters that a loop may gain">];
}

def SinkPass : Nir_Pass<"nir-sink"> {
  let summary = "Compute in a branch what only that branch uses";
  let description = [{
    Moves pure ops, and so none that depends on which lanes are active.

    ```mlir
    %root = nir.fsqrt %x : f32
    nir.if %c {
      nir.store_output %root : f32
    }
    ```

    becomes, with `min-cost=1`,

    ```mlir
    nir.if %c {
      %root = nir.fsqrt %x : f32
      nir.store_output %root : f32
    }
    ```
  }];
  let options = [
    Nir_CostsOption,
    Option<"minCost", "min-cost", "unsigned", "12",
           "The least work that is worth moving into one branch">];
}

def RotateLoopsPass : Nir_Pass<"nir-rotate-loops"> {
  let summary = "Move the test of a loop from its top to its bottom";
  let description = [{
    ```mlir
    nir.loop (%i = %start : i32) {
      %done = nir.uge %i, %n : i32
      nir.if %done {
        nir.break
      }
      ...
      nir.continue %next : i32
    }
    ```

    becomes

    ```mlir
    %skip = nir.uge %start, %n : i32
    nir.if %skip {
    } else {
      nir.loop (%i = %start : i32) {
        ...
        %done = nir.uge %next, %n : i32
        nir.if %done {
          nir.break
        }
        nir.continue %next : i32
      }
    }
    ```
  }];
  let options = [
    Nir_CostsOption,
    Option<"maxCost", "max-cost", "unsigned", "3",
           "The most work before the test, which is copied with it">];
}

def LinkPass : Nir_Pass<"nir-link"> {
  let summary = "Remove, merge and pack the varyings between stages";
  let description = [{
    Runs on a module that holds one module for each stage, in the order of the
    pipeline. Varyings that are unread, constant or equal to another go, and the
    rest are packed. The inputs of tessellation evaluation are ordered: those
    that only the position needs come first, and those it does not need last.

    ```mlir
    nir.store_output %one location 2 : f32
    nir.store_output %x location 5 : f32
    ...
    %a = nir.load_input location 2 : f32
    %b = nir.load_input location 5 : f32
    ```

    becomes

    ```mlir
    nir.store_output %x : f32
    ...
    %a = nir.constant 1.0 : f32
    %b = nir.load_input : f32
    ```
  }];
}

#endif // IR3_DIALECT_NIR_TRANSFORMS_PASSES_TD
