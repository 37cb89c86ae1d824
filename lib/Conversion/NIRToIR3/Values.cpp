//===- Values.cpp - Constants, vectors and arrays -------------------------===//
//
// A vector is only a list of registers, so building one or taking it apart
// emits nothing. An array that is indexed at run time is reached through a0.x.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace ir3;

static LogicalResult selectConstant(nir::ConstantOp op, Selector &s) {
  unsigned width = nir::getBitWidth(op.getType());
  if (width == 64)
    return s.define(op, {s.imm(op.getBits()), s.imm(op.getBits() >> 32)});
  return s.define(op,
                  s.imm(op.getBits(), s.getElementRegister(op.getType()).half));
}

static LogicalResult selectUndef(nir::UndefOp op, Selector &s) {
  if (!nir::isData(op.getType()))
    return s.refuse("it is a pointer or a handle");
  return s.define(op, llvm::map_to_vector(s.getRegisters(op.getType()),
                                          [&](Register reg) { //
                                            return s.undef(reg);
                                          }));
}

static LogicalResult selectVec(nir::VecOp op, Selector &s) {
  Values all;
  for (Value element : op.getElements())
    llvm::append_range(all, s.getAll(element));
  return s.define(op, all);
}

static LogicalResult selectExtract(nir::ExtractOp op, Selector &s) {
  unsigned words = nir::getBitWidth(op.getType()) == 64 ? 2 : 1;
  return s.define(op,
                  s.getAll(op.getVector()).slice(words * op.getIndex(), words));
}

/// Without private memory, there is nowhere else for a long array to go.
static bool fitsInRegisters(Selector &s, mlir::Type array) {
  return nir::getBitWidth(array) <= 32 &&
         nir::getNumElements(array) <=
             adreno::reg::numGeneral / (s.gpu.hasPvtMem ? 2 : 1);
}

/// An index out of range would reach other values' registers. Clamping it is
/// free, since the same instruction narrows it for a0.x.
static Value indexArray(Selector &s, Value index, size_t length) {
  return s.toA0(
      s.aluResized(Opcode::MinU, halfReg, {s.get(index), s.imm(length - 1)}));
}

static Fields getCopyFields(Value value) {
  Type type = isHalf(value) ? Type::U16 : Type::U32;
  return {.srcType = type, .type = type};
}

/// The first of `array`, if it is a run of consts that a0.x can reach.
static Value getConstArray(ArrayRef<Value> array) {
  constexpr unsigned maxOffset = 511;
  auto first = array[0].getDefiningOp<ConstOp>();
  if (!first || isHalf(array[0]) || first.getIndex() > maxOffset)
    return {};
  for (auto [index, element] : llvm::enumerate(array))
    if (auto constant = element.getDefiningOp<ConstOp>();
        !constant || constant.getIndex() != first.getIndex() + index)
      return {};
  return array[0];
}

static LogicalResult selectExtractDynamic(nir::ExtractDynamicOp op,
                                          Selector &s) {
  if (!fitsInRegisters(s, op.getVector().getType()))
    return s.refuse("the vector cannot be indexed in registers");
  ArrayRef<Value> array = s.getAll(op.getVector());
  Value consts = getConstArray(array);
  InstOp mov =
      s.create(Opcode::Mov, s.getElementRegister(op.getType()),
               Source(consts ? ArrayRef(consts) : array, {.relative = true}),
               {.fields = getCopyFields(array[0])}, {},
               indexArray(s, op.getIndex(), array.size()));
  return s.define(op, mov.getDsts());
}

static LogicalResult selectInsertDynamic(nir::InsertDynamicOp op, Selector &s) {
  if (!fitsInRegisters(s, op.getType()))
    return s.refuse("the vector cannot be indexed in registers");
  ArrayRef<Value> array = s.getAll(op.getVector());
  InstOp mov = s.create(
      Opcode::Mov, s.getRegisters(op.getType()), Source(s.get(op.getElement())),
      {.fields = getCopyFields(array[0]), .relativeDst = true}, array,
      indexArray(s, op.getIndex(), array.size()));
  return s.define(op, mov.getDsts());
}

void ir3::populateValuePatterns(SelectionPatterns &patterns) {
  patterns.add("select-constant", selectConstant);
  patterns.add("select-undef", selectUndef);
  patterns.add("select-vec", selectVec);
  patterns.add("select-extract", selectExtract);
  patterns.add("select-extract-dynamic", selectExtractDynamic);
  patterns.add("select-insert-dynamic", selectInsertDynamic);
}
