//===- Ops.td - The ops of the ir3 dialect --------------------------------===//
//
// Machine instructions come from the ISA table and share one definition. The
// other ops give them a shader, a control-flow graph and operands.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_IR_OPS_TD
#define IR3_DIALECT_IR3_IR_OPS_TD

include "Dialect/IR3/IR/Base.td"

def IR3_ShaderOp : IR3_Op<"shader", [IsolatedFromAbove]> {
  let summary = "One program, with the record that its driver needs";
  let description = [{
    Blocks stand in the order in which they are laid out, which must be
    structured: then, else, join; a loop's body, then its exit. A loop has one
    back edge. The preamble runs once for a draw and shares no value with the
    body: it leaves its results in the const file. `info` is the ABI record, with
    the keys of its JSON form.

    ```mlir
    ir3.shader selected info {stage = "fragment"} {
      ir3.exit
    } preamble {
      ir3.exit
    }
    ```
  }];
  let arguments = (ins EnumProp<IR3_Phase>:$phase,
                       IR3_Struct<"::adreno::ProgramInfo">:$info);
  let regions = (region MinSizedRegion<1>:$body, AnyRegion:$preamble);
  let hasRegionVerifier = 1;
  let hasVerifier = 0;
  let extraClassDeclaration = [{
    ::adreno::ProgramInfo &getMutableInfo() { return getProperties().info; }
  }];
}

def IR3_InstOp : IR3_Op<"inst",
    [IR3_Instruction, DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "A machine instruction, named by its mnemonic";
  let description = [{
    Sources stand in the order of the opcode's slots. Each is `_` if absent, a
    value, or a run of values in brackets that must lie in consecutive
    registers. Several results are a run too, up to the last component written.
    A value's type follows it unless it is `full`. A source may start with
    `neg`, `abs`, `not`, `step` (it advances with each repeat) or `indexed` (it
    is relative to `a0.x`).

    Result `i` takes the register of `tied` value `i`. With tied values and no
    results, the instruction writes an `ir3.cell` in place. With neither, a
    destination is discarded.

    ```mlir
    %sum = ir3.add.f(%a, neg %b) <sat> -> full
    %p = ir3.cmps.u(%i:half, %n:half) <cond = lt> -> pred
    %v:2 = ir3.ldg([%lo, %hi], %offset) <count = 2, reorderable> -> full, full
    %e = ir3.mov(indexed [%x, %y, %z]) index(%a0:a0.x) <offset = 1> -> full
    ```
  }];
  let arguments = (ins Variadic<IR3_Reg>:$values,
                       IR3_Struct<"::ir3::InstDesc">:$desc);
  let results = (outs Variadic<IR3_Reg>:$dsts);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::adreno::Opcode":$opcode), [{
    $_state.name = $_builder.getContext()->getLoadedDialect<IR3Dialect>()
                       ->getOperationName(opcode);
  }]>];
  let extraClassDeclaration = [{
    static bool classof(::mlir::Operation *op) {
      return detail::opcodeIndex(op) < ::adreno::numOpcodes;
    }
    template <typename T>
    static std::enable_if_t<std::is_base_of_v<::mlir::OpState, T>, bool>
    classof(const T *op) {
      return classof(const_cast<T *>(op)->getOperation());
    }

    ::adreno::Opcode getOpcode() {
      return ::adreno::Opcode(detail::opcodeIndex(getOperation()));
    }
    const ::adreno::OpcodeInfo &getInfo() { return ::adreno::info(getOpcode()); }
    InstDesc &desc() { return getProperties().desc; }
    ::adreno::Fields &fields() { return desc().fields; }
    Modifiers &modifiers(unsigned slot) { return desc().sources[slot].modifiers; }

    /// The operands of a source slot: none if it is absent.
    ::llvm::MutableArrayRef<::mlir::OpOperand> getSourceOperands(unsigned slot) {
      return getOperation()->getOpOperands().slice(desc().firstOperand(slot),
                                                   desc().sources[slot].size);
    }
    ::mlir::OperandRange getRun(unsigned slot) {
      return getOperation()->getOperands().slice(desc().firstOperand(slot),
                                                 desc().sources[slot].size);
    }
    /// The first value of a source slot, or null.
    ::mlir::Value getSource(unsigned slot) {
      return desc().sources[slot].size
                 ? getOperation()->getOperand(desc().firstOperand(slot))
                 : ::mlir::Value();
    }
    ::mlir::Value getSource(::adreno::Role role) {
      std::optional<unsigned> slot = getInfo().slotOf(role);
      return slot ? getSource(*slot) : ::mlir::Value();
    }
    /// Replaces a source, which may change its size.
    void setSource(unsigned slot, const Source &source);

    /// The operands whose registers the results take. For atomic.b these are
    /// the Data run, of whose results only the first has a meaning.
    ::llvm::MutableArrayRef<::mlir::OpOperand> getTiedOperands();
    /// The value of a0.x, if an operand is relative.
    ::mlir::Value getIndex() {
      return desc().isRelative() ? getOperation()->getOperands().back()
                                 : ::mlir::Value();
    }
    /// Makes `index` the value of a0.x, once an operand has become relative.
    void addIndex(::mlir::Value index) {
      getOperation()->insertOperands(getOperation()->getNumOperands(), index);
    }
    /// Whether this only copies its source: a mov between equal types.
    bool isCopy();
  }];
}

//===----------------------------------------------------------------------===//
// Values that no instruction defines
//===----------------------------------------------------------------------===//

class IR3_FreeOp<string mnemonic> : IR3_Op<mnemonic, [Pure]> {
  let results = (outs IR3_Reg:$result);
}

def IR3_ImmOp : IR3_FreeOp<"imm"> {
  let summary = "An immediate";
  let description = [{
    Emits nothing. It may stand in any operand until `ir3-materialize` moves it
    to a register wherever the encoding has no room for it.

    ```mlir
    %one = ir3.imm 0x3F800000 -> full
    ```
  }];
  let arguments = (ins IntProp<"uint32_t">:$bits);
}

def IR3_ConstOp : IR3_FreeOp<"const"> {
  let summary = "A dword of the const file";
  let description = [{
    Emits nothing, and is read by each instruction that uses it. A half const
    is the same dword, narrowed by its user.

    ```mlir
    %scale = ir3.const c3.y -> full
    ```
  }];
  let arguments = (ins IntProp<"uint32_t">:$index);
}

def IR3_UndefOp : IR3_FreeOp<"undef"> {
  let summary = "A value that does not matter";
  let description = [{
    Emits nothing, and is never copied to a block argument or an output. With a
    register's name for a type, it stands for whatever that register holds.

    ```mlir
    %any = ir3.undef -> full
    ```
  }];
}

// The hardware writes these registers, and a prefetch reads some that no op
// does.
def IR3_InputOp : IR3_Op<"input", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "A run of registers that is filled before the shader starts";
  let description = [{
    Stands in the first block of the body. `index` is an `adreno::SystemValue`,
    the location of a vertex attribute, or a position in the record's
    `prefetches`. The registers are fixed if the types name them. Emission
    enters them in the ABI record.

    ```mlir
    %id:3 = ir3.input system "local-invocation-id" -> full, full, full
    %uv:2 = ir3.input attribute 1 -> full, full
    ```
  }];
  let arguments = (ins EnumProp<IR3_InputKind>:$kind,
                       IntProp<"uint32_t">:$index);
  let results = (outs Variadic<IR3_Reg>:$values);
}

def IR3_CellOp : IR3_Op<"cell", [MemoryEffects<[MemAlloc]>]> {
  let summary = "A run of shared registers that instructions write in place";
  let description = [{
    Lanes that take different paths pass values through a cell, as in a ballot
    or a scan. SSA cannot say that, since it follows one lane. Instructions that
    read or write a cell keep their order.

    ```mlir
    %sum = ir3.cell -> shared
    ir3.mov(%zero) tied(%sum:shared)
    ```
  }];
  let results = (outs Variadic<IR3_Reg>:$values);
}

//===----------------------------------------------------------------------===//
// Terminators
//===----------------------------------------------------------------------===//

def IR3_Branching
    : DeclareOpInterfaceMethods<BranchOpInterface, ["areTypesCompatible"]>;

def IR3_GotoOp : IR3_Op<"goto", [Terminator, IR3_Branching]> {
  let summary = "Go on at another block";
  let description = [{
    ```mlir
    ir3.goto ^loop(%zero, %x:half)
    ```
  }];
  let arguments = (ins Variadic<IR3_Reg>:$arguments, IR3_Place:$place);
  let successors = (successor AnySuccessor:$target);
  let builders = [
    OpBuilder<(ins "::mlir::ValueRange":$arguments, "::mlir::Block *":$target),
              "build($_builder, $_state, arguments, detail::Place(), target);">];
}

def IR3_BranchOp
    : IR3_Op<"branch", [Terminator, AttrSizedOperandSegments, IR3_Branching]> {
  let summary = "Send each lane to one of two blocks";
  let description = [{
    The first block takes the lanes in which the condition holds (`if`), both do
    (`and`) or either does (`or`); every lane if it holds in `any` or `all`; the
    first lane (`getone`); or the lanes that `getlast` does not send away. For
    the last two it must be the next block.

    `uniform` promises that the active lanes agree, which saves a place on the
    branch stack. A `predicated` branch becomes predt, predf and prede. Bit `i`
    of `inverted` negates condition `i`.

    ```mlir
    ir3.branch uniform and(%p:pred, not %q:pred) ^then, ^join(%x)
    ```
  }];
  let arguments = (ins Variadic<IR3_Reg>:$conditions,
                       Variadic<IR3_Reg>:$thenArguments,
                       Variadic<IR3_Reg>:$elseArguments,
                       EnumProp<IR3_BranchKind>:$kind,
                       DefaultValuedProp<IntProp<"uint32_t">, "0">:$inverted,
                       DefaultValuedProp<BoolProp, "false">:$uniform,
                       DefaultValuedProp<BoolProp, "false">:$predicated,
                       IR3_Place:$place);
  let successors = (successor AnySuccessor:$thenBlock, AnySuccessor:$elseBlock);
  let builders = [
    OpBuilder<(ins "::mlir::ValueRange":$conditions,
                   "::mlir::ValueRange":$thenArguments,
                   "::mlir::ValueRange":$elseArguments, "BranchKind":$kind,
                   "uint32_t":$inverted, "bool":$uniform, "bool":$predicated,
                   "::mlir::Block *":$thenBlock, "::mlir::Block *":$elseBlock), [{
      build($_builder, $_state, conditions, thenArguments, elseArguments, kind,
            inverted, uniform, predicated, detail::Place(), thenBlock,
            elseBlock);
    }]>];
  let hasCanonicalizeMethod = 1;
  let extraClassDeclaration = [{
    bool isInverted(unsigned condition) { return getInverted() >> condition & 1; }
    bool isDivergent() {
      return !getUniform() && getKind() != BranchKind::Any &&
             getKind() != BranchKind::All;
    }
  }];
}

def IR3_ExitOp : IR3_Op<"exit", [Terminator]> {
  let summary = "End the shader or its preamble";
  let description = [{
    The last block of a region ends so, and no other does. There is a run for
    each of the record's `outputs`, up to the last component of its mask. A
    shader that chains to another has instead one run, which goes in `r0.x`
    onward.

    ```mlir
    ir3.exit [%r, %g, %b, %a], [%depth]
    ```
  }];
  let arguments = (ins Variadic<IR3_Reg>:$values,
                       IntArrayProp<I32Prop>:$runSizes);
  let builders = [OpBuilder<(ins), [{}]>];
}

def IR3_EdgesOp : IR3_Op<"edges", [Terminator, IR3_Branching]> {
  let summary = "The blocks that the instructions before it may lead to";
  let description = [{
    Emits nothing. Once branches are instructions it ends every block but the
    last, and the `target` of such an instruction is a position in this list.

    ```mlir
    ir3.jump() <target = 0>
    ir3.edges [^join]
    ```
  }];
  let arguments = (ins IR3_Place:$place);
  let successors = (successor VariadicSuccessor<AnySuccessor>:$targets);
  let builders = [OpBuilder<(ins "::mlir::BlockRange":$targets),
      "build($_builder, $_state, detail::Place(), targets);">];
}

#endif // IR3_DIALECT_IR3_IR_OPS_TD
