//===- Dialect.cpp - Register the bifrost dialect and its type ------------===//

#include "Dialect/Bifrost/IR/Ops.h"
#include "Internal.h"
#include "Support/BytecodeVersion.h"
#include "Support/MachineDialect.h"
#include "mlir/IR/DialectImplementation.h"

using namespace mlir;

#include "Dialect/Bifrost/IR/Dialect.cpp.inc"
#include "Dialect/Bifrost/IR/Enums.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "Dialect/Bifrost/IR/Types.cpp.inc"

#define GET_OP_CLASSES
#include "Dialect/Bifrost/IR/Ops.cpp.inc"

namespace ir3::bifrost {

const uint64_t detail::opcodeTypeIds[numOpcodes] = {};

void BifrostDialect::initialize() {
  fillShapes();
  addTypes<RegType>();
  for (auto [id, type] : llvm::enumerate(types))
    type = RegType::get(getContext(), Register(id));
  addOperations<ShaderOp, FenceOp, ImmOp, UniformOp, SpecialOp, UndefOp,
                PreloadOp, ClauseOp, TupleOp, GotoOp, BranchOp, ExitOp>();
  for (auto [index, name] : llvm::enumerate(instructionNames))
    name = registerOpcode<InstOp>(this,
                                  "bifrost." + infoOf(Opcode(index)).mnemonic,
                                  &detail::opcodeTypeIds[index]);
  addInterfaces<BytecodeVersion<1>>();
}

Type BifrostDialect::parseType(DialectAsmParser &parser) const {
  StringRef name;
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseKeyword(&name))
    return {};
  std::optional<Register> reg = Register::lookup(name);
  if (!reg)
    parser.emitError(loc, "'") << name << "' is no register";
  return reg ? getType(*reg) : Type();
}

void BifrostDialect::printType(Type type, DialectAsmPrinter &printer) const {
  printer << cast<RegType>(type).getReg().getName();
}

std::string Register::getName() const {
  if (isAllocated())
    return "r" + std::to_string(id);
  return isPassthrough() ? "t" : "reg";
}

std::optional<Register> Register::lookup(StringRef name) {
  if (name == "reg")
    return Register();
  if (name == "t")
    return passthrough();
  unsigned number;
  if (!name.consume_front("r") || name.getAsInteger(10, number) ||
      number >= numRegisters)
    return std::nullopt;
  return Register(number);
}

} // namespace ir3::bifrost
