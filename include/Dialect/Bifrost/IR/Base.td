//===- Base.td - The bifrost dialect, its type and its phases -------------===//
//
// docs/bifrost-dialect.md gives the reasons behind these choices.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_IR_BASE_TD
#define IR3_DIALECT_BIFROST_IR_BASE_TD

include "Support/MachineDialect.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Bifrost_Dialect : Dialect {
  let name = "bifrost";
  let cppNamespace = "::ir3::bifrost";
  let summary = "Arm Mali Bifrost machine instructions in SSA form";
  let description = [{
    Each value is one 32-bit register, and each instruction of the ISA table is
    an op. The same ops serve from selection to encoding: allocation writes
    register numbers into the types, and packing adds markers for clauses and
    tuples.
  }];
  let extraClassDeclaration = [{
    ::mlir::Type parseType(::mlir::DialectAsmParser &parser) const override;
    void printType(::mlir::Type type,
                   ::mlir::DialectAsmPrinter &printer) const override;

    ::mlir::OperationName getOperationName(Opcode opcode) const {
      return ::mlir::OperationName::getFromOpaquePointer(
          instructionNames[unsigned(opcode)]);
    }

    /// Spares the context's uniquer, since allocation retypes every value.
    ::mlir::Type getType(Register reg = {}) const { return types[reg.id]; }

  private:
    ::std::array<const void *, numOpcodes> instructionNames;
    ::std::array<::mlir::Type, Register::numIds> types;
  }];
}

def Bifrost_Reg : TypeDef<Bifrost_Dialect, "Reg"> {
  let typeName = "bifrost.reg";
  let summary = "One 32-bit register";
  let description = [{
    It is `reg` until it is allocated, and then `r0` to `r63`. A result that is
    read only through a passthrough is `t`, and is written to no register.

    ```mlir
    ^loop(%i: !bifrost.reg, %sum: !bifrost.r4):
    ```
  }];
  let parameters = (ins "::ir3::bifrost::Register":$reg);
}

class Bifrost_Struct<string type>
    : StructProp<"::ir3::bifrost", "::ir3::bifrost::" # type>;

def Bifrost_Place : PlaceProp<"::ir3::bifrost::detail::Place">;

def Bifrost_Instruction : NativeOpTrait<"Instruction"> {
  let cppNamespace = "::ir3::bifrost::trait";
}

def Bifrost_Phase : I32Enum<"Phase", "how far the back end has come", [
  // Any value may stand in any operand.
  I32EnumCase<"Selected", 0, "selected">,
  // Each instruction fits a tuple of its own.
  I32EnumCase<"Materialized", 1, "materialized">,
  // Every register has its number, and copies are instructions.
  I32EnumCase<"Allocated", 2, "allocated">,
  // The layout is final, and a branch that is not taken leads to the next block.
  I32EnumCase<"Linear", 3, "linear">,
  // Each instruction has its clause, tuple, unit and passthroughs.
  I32EnumCase<"Packed", 4, "packed">,
  // The headers have their waits and their flags.
  I32EnumCase<"Legal", 5, "legal">]> {
  let cppNamespace = "::ir3::bifrost";
}

class Bifrost_Op<string mnemonic, list<Trait> traits = []>
    : Op<Bifrost_Dialect, mnemonic, traits> {
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

#endif // IR3_DIALECT_BIFROST_IR_BASE_TD
