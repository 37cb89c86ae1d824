//===- ControlFlowOps.td - Structured control flow ------------------------===//
//
// Every region is one block. A value leaves a region only as an operand of its
// terminator, so a loop's results are the only way out of it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_CONTROLFLOWOPS_TD
#define IR3_DIALECT_NIR_IR_CONTROLFLOWOPS_TD

include "Dialect/NIR/IR/Base.td"

def Nir_Hint : Nir_Enum<"Hint", "whether to remove the control flow",
                        ["none", "flatten", "keep"]>;

def Nir_IfOp : Nir_Op<"if", [RecursiveMemoryEffects, NoRegionArguments]> {
  let summary = "Run one of two regions";
  let description = [{
    Each region ends in `nir.yield`, which gives the results, or leaves by
    `nir.break` or `nir.continue`. Invocations that yield reconverge after the
    op. An `else` that only yields nothing is not printed.

    ```mlir
    %r = nir.if %condition -> f32 {
      nir.yield %a : f32
    } else {
      nir.break
    }
    ```
  }];
  let arguments = (ins I1:$condition, Nir_DefaultEnumProp<Nir_Hint>:$hint);
  let results = (outs Variadic<Nir_Any>:$results);
  let regions = (region SizedRegion<1>:$thenRegion, SizedRegion<1>:$elseRegion);
  let skipDefaultBuilders = 1;
  let builders = [
    // Both regions get an empty block, which the caller terminates.
    OpBuilder<(ins "::mlir::TypeRange":$types, "::mlir::Value":$condition,
                   CArg<"Hint", "Hint::None">:$hint)>];
  let assemblyFormat = [{
    $condition (`hint` $hint^)? (`->` type($results)^)? attr-dict-with-keyword
    custom<Branches>($thenRegion, $elseRegion)
  }];
  let extraClassDeclaration = [{
    ::mlir::Block *getThenBlock() { return &getThenRegion().front(); }
    ::mlir::Block *getElseBlock() { return &getElseRegion().front(); }
  }];
  let hasRegionVerifier = 1;
}

def Nir_LoopOp : Nir_Op<"loop", [RecursiveMemoryEffects]> {
  let summary = "Repeat a region until it breaks";
  let description = [{
    The body's arguments start as the operands, and each `nir.continue` gives
    the next ones. `nir.break` gives the results. Invocations reconverge at the
    top of the body and after the op. The hint `flatten` asks for unrolling.

    ```mlir
    %count = nir.loop (%i = %zero : i32) -> i32 {
      %done = nir.uge %i, %n : i32
      nir.if %done {
        nir.break %i : i32
      }
      %next = nir.iadd %i, %one : i32
      nir.continue %next : i32
    }
    ```
  }];
  let arguments = (ins Variadic<Nir_Any>:$inits,
                       Nir_DefaultEnumProp<Nir_Hint>:$hint);
  let results = (outs Variadic<Nir_Any>:$results);
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  let builders = [
    // The body gets its arguments and no ops.
    OpBuilder<(ins "::mlir::TypeRange":$types, "::mlir::ValueRange":$inits,
                   CArg<"Hint", "Hint::None">:$hint)>];
  let assemblyFormat = [{
    (`hint` $hint^)? attr-dict-with-keyword ``
    custom<Loop>($inits, type($inits), type($results), $region)
  }];
  let extraClassDeclaration = [{
    ::mlir::Block *getBody() { return &getRegion().front(); }
  }];
  let hasRegionVerifier = 1;
}

class Nir_TerminatorOp<string mnemonic, list<Trait> traits>
    : Nir_Op<mnemonic, traits # [Terminator]> {
  let arguments = (ins Variadic<Nir_Any>:$values);
  let builders = [OpBuilder<(ins), [{}]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
  let hasVerifier = 1;
}

def Nir_YieldOp : Nir_TerminatorOp<"yield", [Pure, HasParent<"IfOp">]> {
  let summary = "End a branch with the results of its `nir.if`";
  let description = [{
    ```mlir
    nir.yield %a, %b : f32, i32
    ```
  }];
}

class Nir_JumpOp<string mnemonic>
    : Nir_TerminatorOp<mnemonic, [MemoryEffects<[MemWrite<ActiveLanes>]>,
                                  ParentOneOf<["IfOp", "LoopOp"]>]> {
  let extraClassDeclaration = "LoopOp getLoop();";
  let extraClassDefinition = [{
    LoopOp $cppClass::getLoop() { return (*this)->getParentOfType<LoopOp>(); }
  }];
}

def Nir_BreakOp : Nir_JumpOp<"break"> {
  let summary = "Leave the innermost loop with its results";
  let description = [{
    ```mlir
    nir.break %sum : f32
    ```
  }];
}

def Nir_ContinueOp : Nir_JumpOp<"continue"> {
  let summary = "Start the next iteration of the innermost loop";
  let description = [{
    ```mlir
    nir.continue %next : i32
    ```
  }];
}

// A kernel arrives as a graph of blocks, which only `nir-structurize` takes.
// The hint is for the loop that starts with the op's block, if one does.

class Nir_GraphOp<string mnemonic, list<Trait> traits = []>
    : Nir_Op<mnemonic, traits # [Terminator, HasParent<"::mlir::func::FuncOp">,
                                 MemoryEffects<[MemWrite<ActiveLanes>]>]> {
  let hasVerifier = 1;
}

def Nir_GotoOp : Nir_GraphOp<"goto"> {
  let summary = "Go on in another block of the function";
  let description = [{
    The operands become the block's arguments.

    ```mlir
    nir.goto ^next(%a : f32)
    ^next(%b: f32):
    ```
  }];
  let arguments = (ins Variadic<Nir_Any>:$values,
                       Nir_DefaultEnumProp<Nir_Hint>:$hint);
  let successors = (successor AnySuccessor:$target);
  let assemblyFormat = [{
    (`hint` $hint^)? $target (`(` $values^ `:` type($values) `)`)? attr-dict
  }];
}

def Nir_GotoIfOp : Nir_GraphOp<"goto_if", [AttrSizedOperandSegments]> {
  let summary = "Go on in the first block if a condition holds, else the second";
  let description = [{
    ```mlir
    nir.goto_if %condition, ^next(%a : f32), ^next(%b : f32)
    ^next(%c: f32):
    ```
  }];
  let arguments = (ins I1:$condition, Variadic<Nir_Any>:$trueValues,
                       Variadic<Nir_Any>:$falseValues,
                       Nir_DefaultEnumProp<Nir_Hint>:$hint);
  let successors = (successor AnySuccessor:$trueTarget,
                              AnySuccessor:$falseTarget);
  let assemblyFormat = [{
    (`hint` $hint^)? $condition `,`
    $trueTarget (`(` $trueValues^ `:` type($trueValues) `)`)? `,`
    $falseTarget (`(` $falseValues^ `:` type($falseValues) `)`)? attr-dict
  }];
}

#endif // IR3_DIALECT_NIR_IR_CONTROLFLOWOPS_TD
