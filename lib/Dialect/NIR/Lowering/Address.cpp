//===- Address.cpp - A pointer as a sum of known parts --------------------===//
//
// Offsets have 32 bits, since no object reaches 4 GiB. Only an index that may
// leave its object, by stepping a global pointer, needs 64-bit arithmetic.
//
//===----------------------------------------------------------------------===//

#include "Address.h"

using namespace nir;

/// Longer chains are summed, so that following one never takes quadratic time.
static constexpr size_t maxTerms = 8;
static constexpr unsigned maxAlign = 16;

static Value scale(Builder &b, Value index, uint32_t factor, bool useMul24) {
  if (factor == 1)
    return index;
  if (llvm::isPowerOf2_32(factor))
    return b.ishl(index, llvm::Log2_32(factor));
  return useMul24 ? b.imul24(index, factor) : b.imul(index, factor);
}

void Address::apply(Builder &b, DerefOp deref) {
  auto add = [&](uint64_t bytes) { constant = uint64_t(constant) + bytes; };
  add(deref.getOffset());
  Value index = deref.getIndex();
  uint32_t stride = deref.getStride();
  if (!index || !stride)
    return;

  unsigned width = getBitWidth(index.getType());
  if (std::optional<uint64_t> bits = getConstantBits(index))
    return add(stride * (deref.getIsSigned() ? llvm::SignExtend64(*bits, width)
                                             : *bits));
  if (space == Space::Global &&
      (deref.getIsSigned() || (width == 64 && !deref.getCount()))) {
    root = b.iadd(root, scale(b, b.sext(index, 64), stride, false));
    return;
  }

  if (terms.size() == maxTerms)
    terms = {{buildSum(b, 0, false), 1, 0}};
  terms.push_back(
      {b.zext(index, 32), stride, deref.getIsSigned() ? 0 : deref.getCount()});
}

Value Address::buildSum(Builder &b, unsigned shift, bool useMul24) const {
  Value sum;
  for (const Term &term : terms) {
    bool isSmall = objectSize ? llvm::isInt<24>(objectSize)
                              : term.count && llvm::isInt<24>(term.count);
    Value part = scale(b, term.index, term.stride >> shift,
                       useMul24 && isSmall && llvm::isInt<24>(term.stride));
    sum = sum ? b.iadd(sum, part) : part;
  }
  return sum ? sum : b.i32(0);
}

Value Address::buildByteOffset(Builder &b) const {
  Value sum = buildSum(b, 0, false);
  return constant ? b.iadd(sum, constant) : sum;
}

Value Address::buildDeviceAddress(Builder &b) const {
  Value address = constant ? b.iadd(root, constant) : root;
  if (terms.empty())
    return address;
  return b.iadd(address, b.zext(buildSum(b, 0, false), 64));
}

/// log2 of the largest unit that the offsets of a space are worth counting in.
static unsigned getLargestShift(Space space, unsigned elementSize) {
  switch (space) {
  case Space::Uniform:
  case Space::Constant:
    return 4;
  case Space::PushConstant:
    return 2;
  case Space::Storage:
  case Space::Global:
    return llvm::Log2_32(std::min(elementSize, 4u));
  default:
    return 0;
  }
}

void Address::setRange(Place &place, unsigned size) const {
  uint64_t span = size;
  bool isKnown = llvm::isUInt<31>(constant);
  for (const Term &term : terms) {
    span += uint64_t(term.count - 1) * term.stride;
    isKnown &= term.count && llvm::isUInt<31>(span);
  }
  place.rangeStart = isKnown ? constant : objectStart;
  place.rangeSize = isKnown ? span : objectSize;
}

Place Address::buildPlace(Builder &b, Type type, uint32_t align,
                          bool useMul24) const {
  unsigned elementSize = getByteSize(getElementType(type));
  uint32_t strides = maxAlign;
  for (const Term &term : terms)
    strides |= term.stride;

  Place place{space};
  place.shift = std::min<unsigned>(getLargestShift(space, elementSize),
                                   llvm::countr_zero(strides));
  place.offset = buildSum(b, place.shift, useMul24);
  place.base = constant;
  place.align = align ? align : elementSize;
  if (space != Space::Global) {
    place.handle = root;
    place.align =
        std::max<uint32_t>(place.align, llvm::MinAlign(strides, constant));
  } else if (llvm::isInt<32>(constant)) {
    place.address = root;
  } else {
    place.address = b.iadd(root, constant);
    place.base = 0;
  }
  if (isReadOnly(space) || objectSize)
    setRange(place, getByteSize(type));
  return place;
}
