//===- Address.cpp - A pointer as a sum of known parts --------------------===//
//
// Offsets have 32 bits, since no object reaches 4 GiB. Behind a device address
// there is no such bound: as in Mesa, an index is extended to 64 bits before it
// is scaled, even if it then leaves its array. It stays in the 32-bit offset
// where its range shows that to be the same.
//
// Otherwise only the high word of the product is added to the address, and the
// low word becomes the offset. The access adds that, with its carry, for free:
//
//   address + sext(i) * 4  =  (low, high + (i >> 30)) + zext(i << 2)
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

void Address::apply(Builder &b, DerefOp deref, Ranges &ranges) {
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
  if (space == Space::Global)
    return addGlobalIndex(b, deref, ranges);
  addTerm(b, {b.zext(index, 32), stride,
              deref.getIsSigned() ? 0 : deref.getCount()});
}

void Address::addTerm(Builder &b, Term term) {
  if (terms.size() == maxTerms)
    terms = {{buildSum(b, 0, false), 1, 0}};
  terms.push_back(term);
}

void Address::addGlobalIndex(Builder &b, DerefOp deref, Ranges &ranges) {
  Value index = deref.getIndex();
  uint32_t stride = deref.getStride();
  unsigned width = getBitWidth(index.getType());
  Range range = ranges.get(index);
  bool mayBeNegative = deref.getIsSigned() && !range.fitsIn(width - 1);
  uint64_t most =
      llvm::SaturatingMultiplyAdd<uint64_t>(range.max, stride, reach);
  if (!mayBeNegative && llvm::isUInt<32>(most)) {
    reach = most;
    return addTerm(b, {b.zext(index, 32), stride, uint32_t(range.max + 1)});
  }

  root = buildFarRoot(b);
  if (width == 32 && stride > 1 && llvm::isPowerOf2_32(stride)) {
    unsigned shift = llvm::Log2_32(stride);
    far = {b.ishl(index, shift),
           b.alu(mayBeNegative ? Opcode::IShr : Opcode::UShr,
                 {index, 32 - shift})};
    return;
  }
  Value bytes = scale(b, mayBeNegative ? b.sext(index, 64) : b.zext(index, 64),
                      stride, false);
  far = {b.unpackLow(bytes), b.unpackHigh(bytes)};
}

Value Address::buildFarRoot(Builder &b) const {
  return far ? b.iadd(root, b.pack(far->low, far->high)) : root;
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
  Value address = buildFarRoot(b);
  if (constant)
    address = b.iadd(address, constant);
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
  } else if (far && terms.empty()) {
    Value low = b.unpackLow(root);
    place.address = b.pack(low, b.iadd(b.unpackHigh(root), far->high));
    place.offset = far->low;
    place.shift = 0;
  } else {
    place.address = buildFarRoot(b);
  }
  // The spare bit leaves room to split the access.
  if (space == Space::Global && !llvm::isInt<31>(constant)) {
    place.address = b.iadd(place.address, constant);
    place.base = 0;
  }
  if (isReadOnly(space) || objectSize)
    setRange(place, getByteSize(type));
  return place;
}
