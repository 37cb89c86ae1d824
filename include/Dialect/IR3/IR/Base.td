//===- Base.td - The type and properties of the ir3 dialect ---------------===//
//
// docs/ir3.md gives the reasons behind these choices.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_IR_BASE_TD
#define IR3_DIALECT_IR3_IR_BASE_TD

include "Dialect/IR3/IR/Dialect.td"
include "Support/MachineDialect.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def IR3_Reg : TypeDef<IR3_Dialect, "Reg"> {
  let typeName = "ir3.reg";
  let summary = "One scalar register";
  let description = [{
    Until it is allocated, a register is `full`, `half`, `shared`, `shared_half`
    or `pred`. Afterwards it has its name in assembly. There is one register of
    each address kind, so those are always `a0.x` and `a1.x`.

    ```mlir
    ^loop(%i: !ir3.full, %sum: !ir3.hr2.y):
    ```
  }];
  let parameters = (ins "::ir3::Register":$reg);
}

class IR3_Struct<string type> : StructProp<"::ir3", type>;

// Properties.h gives the reason for it.
def IR3_Place : PlaceProp<"::ir3::detail::Place">;

def IR3_Instruction : NativeOpTrait<"Instruction"> {
  let cppNamespace = "::ir3::trait";
}

def IR3_Phase : I32Enum<"Phase", "how far the back end has come", [
  // Any value may stand in any operand.
  I32EnumCase<"Selected", 0, "selected">,
  // Each operand is one that the hardware takes, and no edge is critical.
  I32EnumCase<"Materialized", 1, "materialized">,
  // Predicates and address registers have their numbers.
  I32EnumCase<"Pinned", 2, "pinned">,
  // Every register has its number, and copies are instructions.
  I32EnumCase<"Allocated", 3, "allocated">,
  // Branches are instructions, and the preamble is part of the body.
  I32EnumCase<"Linear", 4, "linear">,
  // No hazard is left.
  I32EnumCase<"Legal", 5, "legal">]> {
  let cppNamespace = "::ir3";
}

def IR3_BranchKind : I32Enum<"BranchKind", "which lanes take the first edge", [
  I32EnumCase<"If", 0, "if">,
  I32EnumCase<"And", 1, "and">,
  I32EnumCase<"Or", 2, "or">,
  I32EnumCase<"Any", 3, "any">,
  I32EnumCase<"All", 4, "all">,
  I32EnumCase<"GetOne", 5, "getone">,
  I32EnumCase<"GetLast", 6, "getlast">]> {
  let cppNamespace = "::ir3";
}

def IR3_InputKind : I32Enum<"InputKind", "what fills an input", [
  I32EnumCase<"System", 0, "system">,
  I32EnumCase<"Attribute", 1, "attribute">,
  I32EnumCase<"Prefetch", 2, "prefetch">]> {
  let cppNamespace = "::ir3";
}

class IR3_Op<string mnemonic, list<Trait> traits = []>
    : Op<IR3_Dialect, mnemonic, traits> {
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

#endif // IR3_DIALECT_IR3_IR_BASE_TD
