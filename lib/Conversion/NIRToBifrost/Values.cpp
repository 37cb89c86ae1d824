//===- Values.cpp - Constants, vectors and arrays -------------------------===//
//
// A vector of words is only a list of registers, so building one or taking it
// apart emits nothing. Narrower elements share registers. Registers cannot be
// indexed, so an array that is indexed at run time goes through selects.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

namespace ir3::bifrost {

static unsigned getLanesPerRegister(unsigned bits) {
  return bits == 8 || bits == 16 ? 32 / bits : 1;
}

unsigned countRegisters(mlir::Type type) {
  if (!nir::isData(type))
    return 1;
  unsigned bits = nir::getBitWidth(type), count = nir::getNumElements(type);
  return bits == 64 ? 2 * count
                    : llvm::divideCeil(count, getLanesPerRegister(bits));
}

uint64_t getUsedElements(Value value) {
  uint64_t used = 0;
  for (Operation *user : value.getUsers()) {
    auto extract = llvm::dyn_cast<nir::ExtractOp>(user);
    if (!extract || extract.getIndex() >= 64)
      return -1;
    used |= uint64_t(!extract->use_empty()) << extract.getIndex();
  }
  return used;
}

Value Selector::extend(Value packed, unsigned bits, bool isSigned,
                       unsigned index) {
  if (bits == 32)
    return packed;
  if (std::optional<uint32_t> known = getImmediate(packed)) {
    uint32_t top = *known << (32 - bits * (index + 1));
    return imm(isSigned ? int32_t(top) >> (32 - bits) : top >> (32 - bits));
  }
  if (bits == 8)
    return alu(isSigned ? Opcode::S8_TO_S32 : Opcode::U8_TO_U32,
               {byte(packed, index)});
  return alu(isSigned ? Opcode::S16_TO_S32 : Opcode::U16_TO_U32,
             {half(packed, index)});
}

Value Selector::unpack(ArrayRef<Value> registers, unsigned bits,
                       unsigned index) {
  unsigned lanes = getLanesPerRegister(bits);
  Value packed = registers[index / lanes];
  return index % lanes && !isUndef(packed)
             ? extend(packed, bits, /*isSigned=*/false, index % lanes)
             : packed;
}

Value Selector::element(Value vector, unsigned index) {
  if (auto vec = vector.getDefiningOp<nir::VecOp>())
    return get(vec.getOperand(index));
  return unpack(getAll(vector), getWidth(vector), index);
}

static Value packRegister(Selector &s, ArrayRef<Value> lanes, unsigned bits) {
  while (lanes.size() > 1 && isUndef(lanes.back()))
    lanes = lanes.drop_back();
  if (lanes.size() == 1)
    return lanes[0];

  SmallVector<Operand, 4> sources(32 / bits, s.imm(0));
  std::optional<uint32_t> known = 0;
  for (auto [index, lane] : llvm::enumerate(lanes)) {
    if (isUndef(lane))
      continue;
    sources[index] = lane;
    std::optional<uint32_t> part = getImmediate(lane);
    if (known && part)
      *known |= (*part & llvm::maxUIntN(bits)) << index * bits;
    else
      known.reset();
  }
  if (known)
    return s.imm(*known);
  return s.alu(bits == 8 ? Opcode::MKVEC_V4I8 : Opcode::MKVEC_V2I16, sources);
}

Values Selector::pack(ArrayRef<Value> scalars, unsigned bits) {
  unsigned lanes = getLanesPerRegister(bits);
  Values packed;
  for (size_t first = 0; first < scalars.size(); first += lanes)
    packed.push_back(
        packRegister(*this, scalars.drop_front(first).take_front(lanes), bits));
  return packed;
}

static LogicalResult selectConstant(nir::ConstantOp op, Selector &s) {
  uint64_t bits = op.getBits();
  if (getWidth(op) == 64)
    return s.define(op, {s.imm(bits), s.imm(bits >> 32)});
  return s.define(op, s.imm(getWidth(op) == 1 ? -bits : bits));
}

static LogicalResult selectUndef(nir::UndefOp op, Selector &s) {
  if (!nir::isData(op.getType()))
    return s.refuse("it is a pointer or a handle");
  return s.define(op, Values(countRegisters(op.getType()), s.undef()));
}

static LogicalResult selectVec(nir::VecOp op, Selector &s) {
  Values all;
  for (Value element : op.getElements())
    llvm::append_range(all, s.getAll(element));
  return s.define(op, s.pack(all, getWidth(op)));
}

static LogicalResult selectExtract(nir::ExtractOp op, Selector &s) {
  if (getWidth(op) == 64)
    return s.define(
        op, s.getAll(op.getVector()).slice(2 * size_t(op.getIndex()), 2));
  return s.define(op, s.element(op.getVector(), op.getIndex()));
}

static Values getElements(Selector &s, Value vector) {
  return llvm::map_to_vector<4>(
      llvm::seq(nir::getNumElements(vector.getType())),
      [&](unsigned index) { return s.element(vector, index); });
}

/// Each bit of the index halves the candidates.
static LogicalResult selectExtractDynamic(nir::ExtractDynamicOp op,
                                          Selector &s) {
  if (getWidth(op) == 64)
    return s.refuse("its elements have 64 bits");
  Values candidates = getElements(s, op.getVector());
  for (uint32_t bit = 1; candidates.size() > 1; bit *= 2) {
    Value isOdd = s.bitAnd(s.get(op.getIndex()), s.imm(bit));
    Values chosen;
    for (size_t even = 0; even < candidates.size(); even += 2)
      chosen.push_back(
          even + 1 < candidates.size()
              ? s.select(isOdd, candidates[even + 1], candidates[even])
              : candidates[even]);
    candidates = chosen;
  }
  return s.define(op, candidates);
}

static LogicalResult selectInsertDynamic(nir::InsertDynamicOp op, Selector &s) {
  if (getWidth(op) == 64)
    return s.refuse("its elements have 64 bits");
  Values elements = getElements(s, op.getVector());
  Value inserted = s.get(op.getElement());
  for (auto [index, element] : llvm::enumerate(elements))
    element =
        isUndef(element)
            ? inserted
            : s.alu(Opcode::CSEL_I32,
                    {s.get(op.getIndex()), s.imm(index), inserted, element},
                    Modifiers().setCondition(Condition::Eq));
  return s.define(op, s.pack(elements, getWidth(op)));
}

void populateValuePatterns(SelectionPatterns &patterns) {
  patterns.add("select-constant", selectConstant);
  patterns.add("select-undef", selectUndef);
  patterns.add("select-vec", selectVec);
  patterns.add("select-extract", selectExtract);
  patterns.add("select-extract-dynamic", selectExtractDynamic);
  patterns.add("select-insert-dynamic", selectInsertDynamic);
}

} // namespace ir3::bifrost
