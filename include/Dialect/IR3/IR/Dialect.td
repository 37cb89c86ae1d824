//===- Dialect.td - The ir3 dialect ---------------------------------------===//

#ifndef IR3_DIALECT_IR3_IR_DIALECT_TD
#define IR3_DIALECT_IR3_IR_DIALECT_TD

include "mlir/IR/OpBase.td"

def IR3_Dialect : Dialect {
  let name = "ir3";
  let cppNamespace = "::ir3";
  let summary = "Adreno machine instructions in SSA form";
  let description = [{
    Each value is one scalar register, and each instruction of the ISA table is
    an op. The same ops serve before and after allocation, which writes register
    numbers into the types.
  }];
  let extraClassDeclaration = [{
    ::mlir::Type parseType(::mlir::DialectAsmParser &parser) const override;
    void printType(::mlir::Type type,
                   ::mlir::DialectAsmPrinter &printer) const override;

    ::mlir::OperationName getOperationName(::adreno::Opcode opcode) const {
      return ::mlir::OperationName::getFromOpaquePointer(
          instructionNames[unsigned(opcode)]);
    }

    /// Spares the context's uniquer, since allocation retypes every value.
    RegType getType(Register reg);

  private:
    void registerInstructions();

    ::std::array<const void *, ::adreno::numOpcodes> instructionNames;
    ::std::array<::std::atomic<const void *>, Register::numKeys> types = {};
  }];
}

#endif // IR3_DIALECT_IR3_IR_DIALECT_TD
