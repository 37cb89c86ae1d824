//===- Declarations.cpp - Constants and global variables ------------------===//
//
// Specialization happens here, once. OpSpecConstantOp is translated as the
// instruction that it wraps, and the builder folds that to constants.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Evaluate.h"
#include "Importer.h"
#include "Limits.h"
#include "llvm/Support/FormatVariadic.h"

using namespace ir3::spirv;

static std::optional<uint64_t> parseScalar(StringRef text,
                                           const ValueType &type) {
  unsigned width = type.getBitWidth();
  uint64_t bits;
  if (type.is(Bools)) {
    if (text == "true" || text == "false")
      return text == "true";
    if (text.getAsInteger(0, bits))
      return std::nullopt;
    return bits != 0;
  }
  if (text.consume_front_insensitive("0x")) {
    if (text.getAsInteger(16, bits) || !llvm::isUIntN(width, bits))
      return std::nullopt;
    return bits;
  }
  if (type.is(Floats)) {
    double real;
    if (text.getAsDouble(real))
      return std::nullopt;
    return nir::encodeFloat(real, nir::getScalarType(type.scalar));
  }
  if (!text.getAsInteger(10, bits) && llvm::isUIntN(width, bits))
    return bits;
  int64_t negative;
  if (!text.getAsInteger(10, negative) && llvm::isIntN(width, negative))
    return negative;
  return std::nullopt;
}

static uint64_t specialize(Importer &in, Id id, const ValueType &type,
                           uint64_t bits) {
  std::optional<uint32_t> specId =
      in.binary.getDecorations(id).get(Decoration::SpecId);
  for (const ir3::Specialization &given :
       llvm::reverse(in.options.specializations)) {
    if (given.id != specId)
      continue;
    std::optional<uint64_t> parsed =
        parseScalar(StringRef(given.value).trim(), type);
    in.check(parsed.has_value(),
             "specialization constant " + Twine(given.id) + " is " +
                 (type.is(Bools) ? Twine("a boolean")
                                 : "a " + Twine(type.getBitWidth()) + "-bit") +
                 (type.is(Floats) ? " float"
                  : type.is(Ints) ? " integer"
                                  : "") +
                 ", which '" + given.value + "' is not");
    if (uint64_t whole; !given.file.empty() && type.is(Floats) &&
                        llvm::to_integer(given.value, whole, 10) && whole)
      in.binary.fail(llvm::formatv(
          "specialization constant {0} is a float, so '{0}={1}' in {2} is "
          "ambiguous; write {0}={1}.0 for the number or {0}={1:x} for the bits",
          given.id, whole, given.file));
    return parsed.value_or(0);
  }
  return bits;
}

static void importScalar(Importer &in, Instruction inst) {
  Op opcode = inst.opcode();
  bool isNumber = opcode == Op::OpConstant || opcode == Op::OpSpecConstant;
  const ValueType &type = in.getResultType(inst, isNumber ? Numbers : Bools);
  uint64_t bits =
      opcode == Op::OpConstantTrue || opcode == Op::OpSpecConstantTrue;
  if (isNumber)
    bits = type.getBitWidth() == 64 ? llvm::Make_64(inst[4], inst[3]) : inst[3];
  if (opcode >= Op::OpSpecConstantTrue)
    bits = specialize(in, inst[2], type, bits);
  in.define(inst, in.b.createPooled(type.scalar, bits));
}

static void importNull(Importer &in, Instruction inst) {
  const ValueType &type = in.getType(inst[1]);
  if (type.kind == ValueType::Pointer && type.element) {
    nir::Space space = getSpace(type.storage);
    return in.define(inst, {.root = Pointer::Computed,
                            .type = type.element,
                            .space = space,
                            .base = in.b.createPooled(in.b.getI64Type(), 0)});
  }
  if (!in.spend(type))
    return;
  SmallVector<mlir::Type, 16> types;
  type.appendScalarTypes(types);
  Scalars zeros;
  for (mlir::Type scalar : types) {
    if (!zeros.empty() && zeros.back().getType() == scalar)
      zeros.push_back(zeros.back());
    else if (nir::isScalar(scalar))
      zeros.push_back(in.b.createPooled(scalar, 0));
    else
      zeros.push_back(in.b.createPooled(scalar, std::nullopt));
  }
  in.define(inst, zeros);
}

static void importSpecConstantOp(Importer &in, Instruction inst) {
  // The wrapped instruction is this one without its word 3.
  SmallVector<uint32_t, 8> words = {0, inst[1], inst[2]};
  llvm::append_range(words, inst.from(4));
  words[0] = words.size() << spv::WordCountShift | (inst[3] & spv::OpCodeMask);
  Instruction wrapped(&in.binary, words.data());
  if (in.failed())
    return;

  for (Id operand : inst.from(4).take_front(1))
    in.check(!in.lookUp(operand).pointer,
             "a specialization constant cannot be made from a pointer");
  // The result must be a constant, even where targets would differ.
  in.b.flags = nir::AluFlags::None;
  if (!importArithmetic(in, wrapped) && !importComposite(in, wrapped))
    in.binary.refuse("specialization constant operation " +
                     getName(wrapped.opcode()));
  // What depends on an undefined value is not folded, and is undefined itself.
  Scalars scalars(in.lookUp(inst[2]).scalars);
  for (Value &scalar : scalars)
    if (!nir::getConstantBits(scalar))
      scalar = in.b.createPooled(scalar.getType(), std::nullopt);
  in.define(inst, scalars);
}

static Pointer declareGlobal(Importer &in, Variable &variable) {
  bool isWorkgroup = variable.storage == StorageClass::Workgroup;
  bool isBlock =
      !isWorkgroup ||
      in.binary.getDecorations(variable.type->id).has(Decoration::Block);
  in.check(!isBlock || variable.type->kind == ValueType::Struct,
           "a block must be a struct");
  in.binary.checkLimit(
      isBlock ? variable.type->explicitSize : variable.type->naturalSize,
      limits::variableBytes, "the size of a variable in bytes");
  return {.root = Pointer::InGlobal,
          .type = variable.type,
          .space = getSpace(variable.storage),
          .variable = &variable,
          .hasExplicitLayout = isBlock};
}

static Pointer declareVariable(Importer &in, Variable &variable) {
  switch (variable.storage) {
  case StorageClass::Workgroup:
  case StorageClass::PushConstant:
    return declareGlobal(in, variable);
  case StorageClass::Input:
  case StorageClass::Output:
    return declareInterface(in, variable);
  case StorageClass::Uniform:
  case StorageClass::UniformConstant:
  case StorageClass::StorageBuffer:
    return declareResource(in, variable);
  default:
    if (variable.storage != StorageClass::Private)
      in.binary.refuse("storage class " + getName(variable.storage));
    variable.local = &in.createLocal(*variable.type, variable.id);
    return variable.local->getPointer();
  }
}

static void importVariable(Importer &in, Instruction inst) {
  const ValueType &type = in.getType(inst[1]);
  if (!in.check(type.kind == ValueType::Pointer && type.element &&
                    type.storage == StorageClass(inst[3]),
                "a variable's type must be a pointer of its storage class"))
    return;
  auto *variable =
      new (in.allocator) Variable{inst[2], type.element, type.storage};
  in.define(inst, declareVariable(in, *variable));
  if (!in.failed())
    in.variables.push_back(variable);
}

void ir3::spirv::importDeclaration(Importer &in, Instruction inst) {
  in.start(inst);
  Op opcode = inst.opcode();
  if (opcode == recent::opConstantCompositeReplicate ||
      opcode == recent::opSpecConstantCompositeReplicate)
    opcode = Op::OpConstantComposite;

  switch (opcode) {
  case Op::OpConstantTrue:
  case Op::OpConstantFalse:
  case Op::OpConstant:
  case Op::OpSpecConstantTrue:
  case Op::OpSpecConstantFalse:
  case Op::OpSpecConstant:
    return importScalar(in, inst);
  case Op::OpConstantNull:
    return importNull(in, inst);
  case Op::OpConstantComposite:
  case Op::OpSpecConstantComposite:
  case Op::OpUndef:
    importComposite(in, inst);
    return;
  case Op::OpSpecConstantOp:
    return importSpecConstantOp(in, inst);
  case Op::OpVariable:
    return importVariable(in, inst);
  default:
    if (!importType(in, inst))
      in.binary.refuse("declaration " + getName(opcode));
  }
}

void ir3::spirv::initializeVariables(Importer &in) {
  for (Variable *variable : in.variables) {
    Instruction inst = in.binary.getDefinition(variable->id);
    if (inst.size() <= 4)
      continue;
    if (variable->storage == StorageClass::Workgroup) {
      in.info.zeroWorkgroupMemory = true;
      continue;
    }
    in.start(inst);
    initialize(in, inst);
  }
}
