//===- Offsets.cpp - Addresses in the units that instructions take --------===//
//
// nir gives a byte offset as `(offset << shift) + base`. Each instruction
// counts in its own unit and has its own room for an immediate. What does not
// fit is added in multiples of that room, so that neighbouring accesses share
// one register.
//
// Registers scale an index in 32 bits, but a global access counts in 64. Unless
// the index is known to be small, the bits that the shift would lose are added
// to the high word of the address.
//
//===----------------------------------------------------------------------===//

#include "Access.h"
#include "Dialect/NIR/Analysis/Ranges.h"

using namespace ir3;

SplitOffset ir3::splitOffset(Selector &s, nir::AccessOpInterface access,
                             unsigned unit, uint32_t limit, int32_t extra) {
  Value index = s.get(access.getOffset());
  int shift = access.getShift();
  uint32_t bytes = uint32_t(access.getBase()) + extra;
  if (std::optional<uint32_t> known = getImmediate(index)) {
    bytes += *known << shift;
    index = s.imm(0);
  } else if (shift >= int(unit)) {
    index = s.shift(index, shift - unit);
  } else {
    // The low bits of the base may carry. The shift is arithmetic because only
    // the whole sum is known not to be negative.
    uint32_t low = bytes & llvm::maskTrailingOnes<uint32_t>(unit);
    index = s.shift(s.add(index, low >> shift), shift - unit);
  }
  uint32_t units = int32_t(bytes) >> unit;
  uint32_t immediate = units % limit;
  return {s.add(index, units - immediate), int32_t(immediate)};
}

Values ir3::loadAddress(Selector &s, ArrayRef<Value> address) {
  return llvm::map_to_vector<4>(
      address, [&](Value word) { return isFree(word) ? s.mov(word) : word; });
}

static Values addBase(Selector &s, ArrayRef<Value> address, int64_t base) {
  Values sum = s.addToAddress(address, s.imm(base));
  sum[1] = s.add(sum[1], uint32_t(base >> 32));
  return sum;
}

namespace {
/// address + (index << shift) + base, in which the shift loses no bit.
struct GlobalPlace {
  Values address;
  /// Null if it is zero.
  Value index;
  unsigned shift;
  int64_t base;
  /// Whether `index << shift` is a multiple of 4.
  bool isInDwords = false;
};
} // namespace

static GlobalPlace getGlobalPlace(Selector &s, nir::AccessOpInterface access,
                                  ArrayRef<Value> address) {
  Value index = s.get(access.getOffset());
  unsigned shift = access.getShift();
  int64_t base = access.getBase();
  if (std::optional<uint32_t> known = getImmediate(index))
    return {Values(address), {}, 0, base + (int64_t(*known) << shift)};

  nir::Range range = getRanges(s).get(access.getOffset());
  GlobalPlace place{Values(address), index, shift, base,
                    range.getTrailingZeros() + shift >= 2};
  // An inline uniform block comes here too, and its offset wraps at 32 bits.
  bool wraps = access.getSpace() != nir::Space::Global;
  if (range.fitsIn(32 - shift - wraps))
    return place;
  place.index = s.shift(index, std::exchange(place.shift, 0));
  if (wraps) {
    place.isInDwords &= base % 4 == 0;
    place.index = s.add(place.index, uint32_t(std::exchange(place.base, 0)));
  } else {
    place.address[1] =
        s.add(address[1], s.alu(Opcode::ShrB, {index, s.imm(32 - shift)}));
  }
  return place;
}

InstOp ir3::emitGlobalAccess(Selector &s, nir::AccessOpInterface access,
                             ArrayRef<Value> address, InstDesc desc,
                             ArrayRef<Value> data) {
  constexpr int64_t plainLimit = 4096, indexedLimit = 256;
  auto [sum, index, shift, base, isInDwords] =
      getGlobalPlace(s, access, address);
  int64_t immediate = 0;

  if (index && s.gpu.generation >= 7) {
    index = s.shift(index, shift);
  } else if (hasOpcode(s.gpu, Opcode::LdgA) && desc.fields.type == Type::U32 &&
             isInDwords && base % 4 == 0) {
    // The index counts dwords. Its unit for other types is in doubt.
    desc.fields.shift = std::clamp(shift, 2u, 5u) - 2;
    index = shift < 2 ? s.alu(Opcode::ShrB, {index, s.imm(2 - shift)})
                      : s.shift(index, shift - 2 - desc.fields.shift);
  } else if (index) {
    sum = s.addToAddress(sum, s.shift(index, shift));
    index = {};
  }

  if (!index) {
    immediate = base % plainLimit;
    sum = addBase(s, sum, base - immediate);
  } else if (s.gpu.generation >= 7) {
    immediate = base & (indexedLimit - 1);
    // One sum of 32 bits is cheaper than another address.
    if (nir::has(access.getAccess(), nir::Access::Near))
      index = s.add(index, uint32_t(base - immediate));
    else
      sum = addBase(s, sum, base - immediate);
  } else {
    immediate = base / 4 & 3;
    sum = addBase(s, sum, base - 4 * immediate);
  }

  Opcode opcode = data.empty() ? (index ? Opcode::LdgA : Opcode::Ldg)
                               : (index ? Opcode::StgA : Opcode::Stg);
  return s.emit(opcode, s.getElementRegister(access.getDataType()),
                data.empty() ? desc.fields.count : 0,
                {{Role::Address, loadAddress(s, sum)},
                 {Role::Offset, immediate ? s.imm(immediate) : Value()},
                 {Role::Index, index},
                 {Role::Data, data}},
                desc);
}

Values ir3::getGlobalAddress(Selector &s, nir::AccessOpInterface access) {
  GlobalPlace place = getGlobalPlace(s, access, s.getAll(access.getAddress()));
  if (place.index)
    place.address =
        s.addToAddress(place.address, s.shift(place.index, place.shift));
  return addBase(s, place.address, place.base);
}
