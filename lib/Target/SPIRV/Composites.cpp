//===- Composites.cpp - Making values and taking them apart ---------------===//
//
// Values are flat runs of scalars, so most of these emit nothing.
//
//===----------------------------------------------------------------------===//

#include "Importer.h"

using namespace ir3::spirv;

namespace {
/// A run of the scalars of a composite.
struct Part {
  const ValueType *type;
  uint32_t firstScalar = 0;
};
} // namespace

static Part findPart(Importer &in, const ValueType &type,
                     ArrayRef<uint32_t> indices) {
  Part part{&type};
  for (uint32_t index : indices) {
    if (!in.check(part.type->isComposite() && index < part.type->length,
                  "an index is outside the composite"))
      break;
    part = {&part.type->getPart(index),
            part.firstScalar + part.type->getFirstScalar(index)};
  }
  return part;
}

static void importUndef(Importer &in, Instruction inst) {
  const ValueType &type = in.getType(inst[1]);
  if (!in.spend(type))
    return;
  SmallVector<mlir::Type, 16> types;
  type.appendScalarTypes(types);
  in.defineEach(inst, type, [&](unsigned index) {
    return in.b.createPooled(types[index], std::nullopt);
  });
}

static void importConstruct(Importer &in, Instruction inst, uint32_t copies) {
  const ValueType &type = in.getType(inst[1]);
  if (!in.spend(type))
    return;
  SmallVector<Value, 16> scalars;
  for (Id id : inst.from(3)) {
    ArrayRef<Value> part = in.getParts(id);
    if (!in.check(scalars.size() + uint64_t(copies) * part.size() <=
                      type.numScalars,
                  "a composite is given too many parts"))
      return;
    for (uint32_t copy = 0; copy < copies && !part.empty(); ++copy)
      llvm::append_range(scalars, part);
  }
  in.define(inst, scalars);
}

static void importExtract(Importer &in, Instruction inst) {
  Part part = findPart(in, in.getTypeOf(inst[3]), inst.from(4));
  in.defineKept(inst, in.getParts(inst[3]).slice(part.firstScalar,
                                                 part.type->numScalars));
}

static void importInsert(Importer &in, Instruction inst) {
  Part part = findPart(in, in.getTypeOf(inst[4]), inst.from(5));
  ArrayRef<Value> object = in.getParts(inst[3]);
  if (!in.check(object.size() == part.type->numScalars,
                "the inserted object has the wrong type"))
    return;
  SmallVector<Value, 16> scalars(in.getParts(inst[4]));
  llvm::copy(object, scalars.begin() + part.firstScalar);
  in.define(inst, scalars);
}

static void importShuffle(Importer &in, Instruction inst) {
  const ValueType &type = in.getResultType(inst, AnyData);
  ArrayRef<Value> first = in.getParts(inst[3]), second = in.getParts(inst[4]);
  in.defineEach(inst, type, [&](unsigned element) {
    uint32_t index = inst[5 + element];
    if (index < first.size())
      return first[index];
    if (index - first.size() < second.size())
      return second[index - first.size()];
    in.check(index == ~0u, "a shuffle's index is outside its vectors");
    return in.b.createPooled(type.scalar, std::nullopt);
  });
}

static void importExtractDynamic(Importer &in, Instruction inst) {
  Scalars vector = in.get(inst[3], AnyData);
  Value index = in.getIndex(inst[4]), result = vector[0];
  for (unsigned element = 1; element < vector.size(); ++element)
    result = in.b.select(in.b.ieq(index, element), vector[element], result);
  in.define(inst, result);
}

static void importInsertDynamic(Importer &in, Instruction inst) {
  const ValueType &type = in.getResultType(inst, AnyData);
  Scalars vector = in.get(inst[3], type);
  Value value = in.getScalar(inst[4], type.scalar),
        index = in.getIndex(inst[5]);
  in.defineEach(inst, type, [&](unsigned element) {
    return in.b.select(in.b.ieq(index, element), value, vector[element]);
  });
}

static void importSelect(Importer &in, Instruction inst) {
  BodyBuilder &b = in.b;
  const ValueType &type = in.getType(inst[1]);
  Scalars conditions = in.get(inst[3], Bools);
  ArrayRef<Value> ifTrue = in.getParts(inst[4]), ifFalse = in.getParts(inst[5]);
  if (!in.check(
          in.fits(ifTrue, type) && in.fits(ifFalse, type) &&
              (conditions.size() == 1 || conditions.size() == type.numScalars),
          "the operands of a select do not match its result"))
    return;
  in.defineEach(inst, type, [&](unsigned index) {
    Value condition = conditions[conditions.size() == 1 ? 0 : index];
    if (std::optional<uint64_t> known = nir::getConstantBits(condition))
      return *known ? ifTrue[index] : ifFalse[index];
    return b.alu(nir::Opcode::Select, ifTrue[index].getType(),
                 {condition, b.use(ifTrue[index]), b.use(ifFalse[index])});
  });
}

bool ir3::spirv::importComposite(Importer &in, Instruction inst) {
  if (inst.opcode() >= recent::opConstantCompositeReplicate &&
      inst.opcode() <= recent::opCompositeConstructReplicate) {
    importConstruct(in, inst, in.getType(inst[1]).length);
    return true;
  }
  switch (inst.opcode()) {
  case Op::OpUndef:
    importUndef(in, inst);
    return true;
  case Op::OpCompositeConstruct:
  case Op::OpConstantComposite:
  case Op::OpSpecConstantComposite:
  case Op::OpSampledImage:
    importConstruct(in, inst, 1);
    return true;
  case Op::OpImage:
    in.defineKept(inst, in.getParts(inst[3]).take_front());
    return true;
  case Op::OpCompositeExtract:
    importExtract(in, inst);
    return true;
  case Op::OpCompositeInsert:
    importInsert(in, inst);
    return true;
  case Op::OpVectorShuffle:
    importShuffle(in, inst);
    return true;
  case Op::OpVectorExtractDynamic:
    importExtractDynamic(in, inst);
    return true;
  case Op::OpVectorInsertDynamic:
    importInsertDynamic(in, inst);
    return true;
  case Op::OpSelect:
    importSelect(in, inst);
    return true;
  case Op::OpCopyObject:
  case Op::OpCopyLogical:
  case Op::OpExpectKHR:
    in.defineAsCopy(inst, inst[3]);
    return true;
  case Op::OpAssumeTrueKHR:
    return true;
  default:
    return false;
  }
}
