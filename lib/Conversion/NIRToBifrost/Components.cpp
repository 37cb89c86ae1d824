//===- Components.cpp - Values on their way to and from fixed functions ---===//
//
// Between stages, and in most sources of a texture instruction, every component
// has 32 bits whatever its type in nir.
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

namespace ir3::bifrost {

Values getWords(Selector &s, Value value, bool isSigned) {
  Values words;
  if (!value)
    return words;
  unsigned bits = getWidth(value);
  for (unsigned index : llvm::seq(nir::getNumElements(value.getType()))) {
    Value word = s.element(value, index);
    if (bits != 32 && !isUndef(word))
      word = nir::isFloatLike(value.getType())
                 ? s.alu(Opcode::F16_TO_F32, {half(word, 0)})
                 : s.extend(word, bits, isSigned);
    words.push_back(word);
  }
  return words;
}

LogicalResult defineFromWords(Selector &s, Operation *op,
                              ArrayRef<Value> words) {
  mlir::Type type = op->getResult(0).getType();
  words = words.take_front(nir::getNumElements(type));
  if (!nir::getElementType(type).isF16())
    return defineFromRun(s, op, s.pack(words, nir::getBitWidth(type)));
  Values pairs;
  for (; !words.empty(); words = words.drop_front(words.size() > 1 ? 2 : 1))
    pairs.push_back(
        s.alu(Opcode::V2F32_TO_V2F16, {words[0], words[words.size() > 1]}));
  return defineFromRun(s, op, pairs);
}

LogicalResult defineFromRun(Selector &s, Operation *op, ValueRange registers) {
  Values run(registers);
  unsigned count = countRegisters(op->getResult(0).getType());
  run.resize(count, count > run.size() ? s.undef() : Value());
  return s.define(op, run);
}

unsigned countUsedElements(Value value) {
  return std::clamp<unsigned>(llvm::bit_width(getUsedElements(value)), 1,
                              nir::getNumElements(value.getType()));
}

RegisterFormat getRegisterFormat(mlir::Type type, bool isSigned) {
  using enum RegisterFormat;
  bool isHalf = nir::getBitWidth(type) == 16;
  if (nir::isFloatLike(type))
    return isHalf ? F16 : F32;
  if (isSigned)
    return isHalf ? S16 : S32;
  return isHalf ? U16 : U32;
}

unsigned declareVarying(Selector &s, const VaryingSlot &slot) {
  unsigned locations = slot.semantic == VaryingSemantic::Generic ? 32 : 2;
  if (slot.location >= locations)
    (void)s.unsupported("a varying at location " + llvm::Twine(slot.location));
  for (auto [index, known] : llvm::enumerate(s.info.varyings)) {
    if (known.semantic != slot.semantic || known.location != slot.location)
      continue;
    if (known.noPerspective != slot.noPerspective ||
        (known.format == VaryingFormat::Raw) !=
            (slot.format == VaryingFormat::Raw))
      (void)s.error("the components of location " + llvm::Twine(slot.location) +
                    " must be interpolated alike");
    known.components = std::max(known.components, slot.components);
    if (known.format != slot.format)
      known.format = VaryingFormat::Float32;
    return index;
  }
  s.info.varyings.push_back(slot);
  return s.info.varyings.size() - 1;
}

} // namespace ir3::bifrost
