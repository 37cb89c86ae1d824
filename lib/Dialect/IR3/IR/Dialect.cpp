//===- Dialect.cpp - Register the ir3 dialect and its type ----------------===//

#include "Dialect/IR3/IR/NirLevelOps.h"
#include "Support/BytecodeVersion.h"
#include "Support/MachineDialect.h"
#include "mlir/IR/DialectImplementation.h"

using namespace mlir;
using namespace ir3;

#include "Dialect/IR3/IR/Dialect.cpp.inc"
#include "Dialect/IR3/IR/Enums.cpp.inc"
#include "Dialect/IR3/IR/NirLevelEnums.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "Dialect/IR3/IR/Types.cpp.inc"

#define GET_OP_CLASSES
#include "Dialect/IR3/IR/Ops.cpp.inc"
#define GET_OP_CLASSES
#include "Dialect/IR3/IR/NirLevelOps.cpp.inc"

const uint64_t ir3::detail::opcodeTypeIds[adreno::numOpcodes] = {};

void IR3Dialect::registerInstructions() {
  for (unsigned index = 0; index < adreno::numOpcodes; ++index)
    instructionNames[index] = registerOpcode<InstOp>(
        this, "ir3." + adreno::info(adreno::Opcode(index)).mnemonic,
        &ir3::detail::opcodeTypeIds[index]);
}

void IR3Dialect::initialize() {
  addTypes<RegType>();
  addOperations<ShaderOp, ImmOp, ConstOp, UndefOp, InputOp, CellOp, GotoOp,
                BranchOp, ExitOp, EdgesOp>();
  addOperations<
#define GET_OP_LIST
#include "Dialect/IR3/IR/NirLevelOps.cpp.inc"
      >();
  registerInstructions();
  addInterfaces<BytecodeVersion<1>>();
}

RegType IR3Dialect::getType(Register reg) {
  std::atomic<const void *> &cached = types[reg.key()];
  if (const void *type = cached.load(std::memory_order_acquire))
    return cast<RegType>(Type::getFromOpaquePointer(type));
  auto type = RegType::get(getContext(), reg);
  cached.store(type.getAsOpaquePointer(), std::memory_order_release);
  return type;
}

Type IR3Dialect::parseType(DialectAsmParser &parser) const {
  StringRef name;
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseKeyword(&name))
    return {};
  if (std::optional<Register> reg = Register::lookup(name))
    return RegType::get(getContext(), *reg);
  parser.emitError(loc, "'") << name << "' is no register";
  return {};
}

void IR3Dialect::printType(Type type, DialectAsmPrinter &printer) const {
  printer << cast<RegType>(type).getReg().getName();
}

static constexpr StringLiteral components = "xyzw";

std::string Register::getName() const {
  if (!isAllocated()) {
    if (isPredicate())
      return "pred";
    if (isShared())
      return half ? "shared_half" : "shared";
    return half ? "half" : "full";
  }
  if (isAddress())
    return id == adreno::reg::a0 ? "a0.x" : "a1.x";
  std::string vec4 =
      isPredicate() ? "p0" : (half ? "hr" : "r") + std::to_string(id / 4);
  return vec4 + '.' + components[id % 4];
}

std::optional<Register> Register::lookup(StringRef name) {
  for (Register reg : {general(), general(true), shared(), shared(true),
                       predicate(), a0(), a1()})
    if (name == reg.getName())
      return reg;

  auto [vec4, component] = name.split('.');
  if (component.size() != 1 || !components.contains(component))
    return std::nullopt;
  unsigned lane = components.find(component);
  if (vec4 == "p0")
    return predicate().withId(adreno::reg::p0 + lane);
  bool half = vec4.consume_front("h");
  uint8_t number;
  if (!vec4.consume_front("r") || vec4.getAsInteger(10, number))
    return std::nullopt;
  unsigned id = 4 * number + lane;
  if (adreno::reg::isGeneral(id))
    return general(half).withId(id);
  if (adreno::reg::isShared(id))
    return shared(half).withId(id);
  return std::nullopt;
}
