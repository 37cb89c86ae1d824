//===- Ops.td - The ops of the bifrost dialect ----------------------------===//
//
// Machine instructions come from the ISA table and share one definition. The
// other ops give them a shader, operands, clauses and a control-flow graph.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_IR_OPS_TD
#define IR3_DIALECT_BIFROST_IR_OPS_TD

include "Dialect/Bifrost/IR/Base.td"

def Bifrost_ShaderOp : Bifrost_Op<"shader", [IsolatedFromAbove]> {
  let summary = "One program, with the record that its driver needs";
  let description = [{
    It has the entry point `main`, or `position` and perhaps `varying`. Blocks
    stand in the order in which they are laid out, which decides where lanes
    rejoin: then, else, join; a loop's body, then its exit. `info` is the ABI
    record, with the keys of its JSON form.

    ```mlir
    bifrost.shader selected info {stage = "vertex"} position {
      bifrost.exit
    } varying {
      bifrost.exit
    }
    ```
  }];
  let arguments = (ins EnumProp<Bifrost_Phase>:$phase,
                       Bifrost_Struct<"ProgramInfo">:$info);
  // In the order of EntryRole.
  let regions = (region AnyRegion:$main, AnyRegion:$position,
                        AnyRegion:$varying);
  let hasRegionVerifier = 1;
  let hasVerifier = 0;
  let extraClassDeclaration = [{
    ProgramInfo &getMutableInfo() { return getProperties().info; }
    ::mlir::Region &getEntryPoint(EntryRole role) {
      return (*this)->getRegion(unsigned(role));
    }
    /// The regions that are not empty.
    ::llvm::SmallVector<::mlir::Region *, 2> getEntryPoints();
  }];
}

def Bifrost_InstOp : Bifrost_Op<"inst",
    [Bifrost_Instruction, DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "A machine instruction, named by its mnemonic";
  let description = [{
    A source's modifiers precede it, and its type follows it unless it is `reg`.
    The `staging` values of a message lie in consecutive registers, and so do
    its results; if it has both, they start at the same register. `second` is
    the second colour of a `BLEND`.

    Scheduling adds the unit. Packing puts `t`, `t0` or `t1` before each source
    that comes through a passthrough.

    ```mlir
    %sum = bifrost.FADD.f32(%a, neg abs %b) <clamp_0_1> -> reg
    %v:2 = bifrost.LOAD.i64(%low, %high) <reorderable> -> reg, reg
    bifrost.STORE.i64(%offset, %zero) staging [%v#0, %v#1] <wls>
    %p = bifrost.FMA.f32(t1 %x:t, %y:r2, %z:r3) on fma -> r0
    ```
  }];
  let arguments = (ins Variadic<Bifrost_Reg>:$values,
                       Bifrost_Struct<"InstDesc">:$desc);
  let results = (outs Variadic<Bifrost_Reg>:$dsts);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "Opcode":$opcode), [{
    $_state.name = $_builder.getContext()->getLoadedDialect<BifrostDialect>()
                       ->getOperationName(opcode);
  }]>];
  let extraClassDeclaration = [{
    static bool classof(::mlir::Operation *op) {
      return detail::opcodeIndex(op) < numOpcodes;
    }
    template <typename T>
    static std::enable_if_t<std::is_base_of_v<::mlir::OpState, T>, bool>
    classof(const T *op) {
      return classof(const_cast<T *>(op)->getOperation());
    }

    Opcode getOpcode() { return Opcode(detail::opcodeIndex(getOperation())); }
    /// Of a pair this tells only about one half; `getShape` knows both.
    const OpcodeInfo &getInfo() { return infoOf(getOpcode()); }
    const Shape &getShape() { return shapeOf(getOpcode()); }
    InstDesc &desc() { return getProperties().desc; }
    Modifiers &modifiers() { return desc().modifiers; }

    bool isPair() { return getShape().isPair; }
    bool isMessage() { return getShape().isMessage; }
    /// Whether the results are staging registers.
    bool hasResultRun() { return getShape().writesStaging; }
    /// Whether this only copies its source.
    bool isCopy() { return getOpcode() == Opcode::MOV_I32; }

    /// The operands are the sources, the staging run, and the second run.
    unsigned getNumSources() { return getShape().numSources; }
    ::mlir::Value getSource(unsigned index) {
      return getOperation()->getOperand(index);
    }
    ::mlir::OperandRange getSources() {
      return getOperation()->getOperands().take_front(getNumSources());
    }
    ::mlir::OperandRange getStaging() {
      return getOperation()->getOperands().drop_front(getNumSources())
          .drop_back(desc().numSecondStaging);
    }
    ::mlir::OperandRange getSecondStaging() {
      return getOperation()->getOperands().take_back(desc().numSecondStaging);
    }
  }];
}

def Bifrost_FenceOp : Bifrost_Op<"fence", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "A memory barrier";
  let description = [{
    Emits nothing. Each access before it is complete when one after it starts,
    unless either is `reorderable` or is to the lane's own memory.

    ```mlir
    bifrost.fence
    ```
  }];
  let hasVerifier = 0;
  let hasCustomAssemblyFormat = 0;
  let assemblyFormat = "attr-dict";
}

//===----------------------------------------------------------------------===//
// Values that no instruction defines
//===----------------------------------------------------------------------===//

class Bifrost_FreeOp<string mnemonic> : Bifrost_Op<mnemonic, [Pure]> {
  let results = (outs Bifrost_Reg:$result);
}

def Bifrost_ImmOp : Bifrost_FreeOp<"imm"> {
  let summary = "A literal";
  let description = [{
    Emits nothing: the clause of each user embeds it. It may stand in any
    operand until `bifrost-materialize` moves it to a register wherever a tuple
    has no room for it.

    ```mlir
    %one = bifrost.imm 0x3F800000
    ```
  }];
  let arguments = (ins IntProp<"uint32_t">:$bits);
}

def Bifrost_UniformOp : Bifrost_FreeOp<"uniform"> {
  let summary = "A word of the fast-access uniform (FAU) memory";
  let description = [{
    Emits nothing, and is read by each instruction that uses it. A tuple can
    read both words of one pair.

    ```mlir
    %scale = bifrost.uniform u3.w1
    ```
  }];
  let arguments = (ins IntProp<"uint32_t">:$word);
}

def Bifrost_SpecialOp : Bifrost_FreeOp<"special"> {
  let summary = "A word that the hardware offers in place of a uniform";
  let description = [{
    Emits nothing. `word` is twice a `Special`, plus one for its high word.

    ```mlir
    %lane = bifrost.special lane_id.x
    ```
  }];
  let arguments = (ins IntProp<"uint32_t">:$word);
}

def Bifrost_UndefOp : Bifrost_FreeOp<"undef"> {
  let summary = "A value that does not matter";
  let description = [{
    Emits nothing, and is never copied. In a staging run or on an edge,
    allocation gives it the name of the register that it leaves as it is.

    ```mlir
    %any = bifrost.undef -> reg
    ```
  }];
  let hasVerifier = 0;
}

// The write keeps it at the top of its block.
def Bifrost_PreloadOp
    : Bifrost_Op<"preload", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "What a register holds when the shader starts";
  let description = [{
    Stands in the first block, before every instruction. Allocation must give
    the result that register. Emission asks for it in the record.

    ```mlir
    %x = bifrost.preload r60 -> reg
    ```
  }];
  let arguments = (ins IntProp<"uint32_t">:$number);
  let results = (outs Bifrost_Reg:$result);
}

//===----------------------------------------------------------------------===//
// Clauses
//===----------------------------------------------------------------------===//

def Bifrost_ClauseOp
    : Bifrost_Op<"clause", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "The header of a clause, which runs to the next or the block's end";
  let description = [{
    `ftz` flushes denormals. The rest says what happens after the clause: lanes
    `reconverge` or `end`, helper lanes end (`td`), the warp waits until
    messages have read their staging registers (`osrb`), or it waits for the
    scoreboard slots in the mask `waits`. `slot` is that of its own message.

    ```mlir
    bifrost.clause <reconverge, slot = 1, waits = 3>
    ```
  }];
  let arguments = (ins Bifrost_Struct<"Header">:$header);
  let hasVerifier = 0;
  let extraClassDeclaration = [{
    Header &header() { return getProperties().header; }
  }];
}

def Bifrost_TupleOp
    : Bifrost_Op<"tuple", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "The start of a tuple";
  let description = [{
    At most an instruction `on fma` and one `on add` follow, or a pair. A unit
    that has none runs `NOP`. A terminator that needs an instruction takes the
    ADD unit of its block's last tuple.

    ```mlir
    bifrost.tuple
    %product = bifrost.IMUL.i32(%a:r0, %b:r1) on fma -> t
    %sum = bifrost.IADD.u32(t %product:t, %c:r2) on add -> r0
    ```
  }];
  let hasVerifier = 0;
  let hasCustomAssemblyFormat = 0;
  let assemblyFormat = "attr-dict";
}

//===----------------------------------------------------------------------===//
// Terminators
//===----------------------------------------------------------------------===//

def Bifrost_Branching
    : DeclareOpInterfaceMethods<BranchOpInterface, ["areTypesCompatible"]>;

def Bifrost_GotoOp : Bifrost_Op<"goto", [Terminator, Bifrost_Branching]> {
  let summary = "Go on at another block";
  let description = [{
    It is a `JUMP`, unless the block is the next.

    ```mlir
    bifrost.goto ^loop(%zero, %x)
    ```
  }];
  let arguments = (ins Variadic<Bifrost_Reg>:$arguments, Bifrost_Place:$place);
  let successors = (successor AnySuccessor:$target);
  let builders = [
    OpBuilder<(ins "::mlir::ValueRange":$arguments, "::mlir::Block *":$target),
              "build($_builder, $_state, arguments, detail::Place(), target);">];
}

def Bifrost_BranchOp : Bifrost_Op<"branch",
    [Terminator, AttrSizedOperandSegments, Bifrost_Branching]> {
  let summary = "Send each lane to one of two blocks";
  let description = [{
    A `BRANCHZ` or a `BRANCH`, with all its sources but the target. The lanes in
    which the condition holds go to the first block.

    ```mlir
    bifrost.branch BRANCHZ.i16(h0 %condition) <eq> ^join(%x), ^then
    ```
  }];
  let arguments = (ins Variadic<Bifrost_Reg>:$sources,
                       Variadic<Bifrost_Reg>:$takenArguments,
                       Variadic<Bifrost_Reg>:$otherwiseArguments,
                       Bifrost_Struct<"Opcode">:$opcode,
                       Bifrost_Struct<"InstDesc">:$desc,
                       Bifrost_Place:$place);
  let successors = (successor AnySuccessor:$taken, AnySuccessor:$otherwise);
  let extraClassDeclaration = [{
    InstDesc &desc() { return getProperties().desc; }
    Modifiers &modifiers() { return desc().modifiers; }
  }];
}

def Bifrost_ExitOp : Bifrost_Op<"exit", [Terminator]> {
  let summary = "End the lanes";
  let description = [{
    In any block but the last it is a `JUMP` to address 0.

    ```mlir
    bifrost.exit
    ```
  }];
  let arguments = (ins Bifrost_Place:$place);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins), "$_state.getOrAddProperties<Properties>();">];
  let hasVerifier = 0;
}

#endif // IR3_DIALECT_BIFROST_IR_OPS_TD
