//===- Idioms.cpp - Short sequences that many patterns emit ---------------===//

#include "Common.h"

using namespace ir3;

InstOp Selector::emit(Opcode opcode, Register result, unsigned count,
                      ArrayRef<std::pair<Role, Source>> sources,
                      const InstDesc &desc) {
  const adreno::OpcodeInfo &opcodeInfo = adreno::info(opcode);
  SmallVector<Source, adreno::maxSrcs> slots(opcodeInfo.numSrcs);
  for (const auto &[role, source] : sources) {
    if (source.values().empty())
      continue;
    std::optional<unsigned> slot = opcodeInfo.slotOf(role);
    assert(slot && "the opcode has no such source");
    slots[slot.value_or(0)] = source;
  }
  return create(opcode, SmallVector<Register, 4>(count, result), slots, desc);
}

Value Selector::compare(Opcode opcode, Condition condition, Source a, Source b,
                        Register result) {
  return alu(opcode, result, {a, b}, {.condition = condition});
}

Value Selector::aluResized(Opcode opcode, Register result,
                           ArrayRef<Source> sources) {
  if (gpu.hasConvertingAlu)
    return alu(opcode, result, sources);
  Value value = alu(opcode, sources);
  if (isHalf(value) && !result.half &&
      adreno::info(opcode).sourceKind == adreno::SourceKind::Signed)
    return cov(value, Type::S16, Type::S32);
  return resize(value, result.half);
}

Value Selector::select(Value condition, Value ifTrue, Value ifFalse) {
  bool half = isHalf(ifTrue);
  if (half && !isHalf(condition))
    condition = compare(Opcode::CmpsS, Condition::NE, condition, imm(0));
  return alu(half ? Opcode::SelB16 : Opcode::SelB32,
             {ifTrue, resize(condition, half), ifFalse});
}

Value Selector::add(Value a, Value b) {
  std::optional<uint32_t> x = getImmediate(a), y = getImmediate(b);
  if (x && y)
    return imm(*x + *y, isHalf(a));
  if (x == 0u || y == 0u)
    return x ? b : a;
  return alu(Opcode::AddU, {a, b});
}

/// The multiplier has 16 bits a side. A 32-bit product is that of the low
/// halves plus the two cross terms, of which a small factor needs only one.
Value Selector::multiply(Value a, Value b) {
  if (getImmediate(a))
    std::swap(a, b);
  std::optional<uint32_t> factor = getImmediate(b);
  if (std::optional<uint32_t> other = getImmediate(a); other && factor)
    return imm(*other * *factor, isHalf(a));
  if (factor && llvm::has_single_bit(*factor))
    return shift(a, llvm::countr_zero(*factor));
  if (isHalf(a))
    return alu(Opcode::MulS24, {a, b});

  // The top byte of `a` is shifted out of such a product.
  if (factor && *factor % 256 == 0 && llvm::isUInt<24>(*factor))
    return alu(Opcode::MulU24, {a, b});

  Value product = alu(Opcode::MullU, {a, b});
  product = alu(Opcode::MadshM16, {b, a, product});
  if (factor && llvm::isUInt<16>(*factor))
    return product;
  return alu(Opcode::MadshM16, {a, b, product});
}

Value Selector::shift(Value a, int amount) {
  bool half = isHalf(a);
  if (amount == 0)
    return a;
  if (std::optional<uint32_t> bits = getImmediate(a)) {
    int32_t number = llvm::SignExtend32(*bits, half ? 16 : 32);
    return imm(amount > 0 ? *bits << amount : number >> -amount, half);
  }
  if (InstOp inner = getDefiningInst(a, Opcode::ShlB); inner && amount > 0) {
    std::optional<uint32_t> first = getImmediate(inner.getSource(1));
    if (first && !half && !isHalf(inner.getSource(1)) && *first < 32u - amount)
      return shift(inner.getSource(0u), *first + amount);
  }
  return alu(amount > 0 ? Opcode::ShlB : Opcode::AshrB,
             {a, imm(std::abs(amount), half)});
}

Value Selector::resize(Value a, bool half) {
  if (isHalf(a) == half)
    return a;
  if (std::optional<uint32_t> bits = getImmediate(a))
    return imm(*bits, half);
  return half ? cov(a, Type::U32, Type::U16) : cov(a, Type::U16, Type::U32);
}

Values Selector::addToAddress(ArrayRef<Value> address, Value offset) {
  if (getImmediate(offset) == 0u)
    return Values(address);
  Value low = add(address[0], offset);
  if (address.size() == 1)
    return {low};
  Value carry = compare(Opcode::CmpsU, Condition::LT, low, offset, fullReg);
  return {low, add(address[1], carry)};
}

Value Selector::toA0(Value index) {
  return alu(Opcode::Mov, Register::a0(), {index},
             {.srcType = Type::S16, .type = Type::S16});
}

Value Selector::toA1(unsigned number) {
  return mov(imm(number, true), Register::a1());
}
