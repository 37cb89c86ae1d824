//===- Address.h - A pointer as a sum of known parts ----------------------===//
//
// An access chain is kept symbolic until it is used, because only the access
// knows which unit its offset should count.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_LOWERING_ADDRESS_H
#define IR3_LIB_DIALECT_NIR_LOWERING_ADDRESS_H

#include "Common.h"
#include "Dialect/NIR/Analysis/Ranges.h"

namespace nir {

/// The operands and properties that say where an explicit access goes.
struct Place {
  Space space;
  Value handle, address, offset;
  uint32_t shift = 0;
  int32_t base = 0;
  uint32_t align = 4;
  uint32_t rangeStart = 0, rangeSize = 0;
};

/// root + the sum of index * stride + constant, and in the global space also a
/// 64-bit distance.
class Address {
public:
  /// `root` is a buffer's handle, a device address, or null in other spaces.
  Address(Space space, Value root, uint32_t offset = 0, uint32_t objectSize = 0)
      : space(space), root(root), constant(offset), objectStart(offset),
        objectSize(objectSize) {}

  Space getSpace() const { return space; }
  Value getRoot() const { return root; }

  /// Adds an i32 number of bytes about which nothing is known.
  void addBytes(Value bytes) { terms.push_back({bytes, 1, 0}); }
  void apply(Builder &b, DerefOp deref, Ranges &ranges);

  /// The offset from the root, as an i32.
  Value buildByteOffset(Builder &b) const;
  /// The whole of a global address, as an i64.
  Value buildDeviceAddress(Builder &b) const;

  /// `align` is what the access itself promises, or 0.
  Place buildPlace(Builder &b, Type type, uint32_t align, bool useMul24) const;

private:
  struct Term {
    Value index;
    uint32_t stride;
    /// The length of the array, or 0.
    uint32_t count;
  };

  /// A number of bytes, as two i32s.
  struct Distance {
    Value low, high;
  };

  void addTerm(Builder &b, Term term);
  void addGlobalIndex(Builder &b, DerefOp deref, Ranges &ranges);
  /// The root plus `far`.
  Value buildFarRoot(Builder &b) const;
  Value buildSum(Builder &b, unsigned shift, bool useMul24) const;
  void setRange(Place &place, unsigned size) const;

  Space space;
  Value root;
  SmallVector<Term, 2> terms;
  /// In the global space, the most that `terms` add up to.
  uint64_t reach = 0;
  /// From the last index that may be negative or reach past 4 GiB.
  std::optional<Distance> far;
  int64_t constant;
  uint32_t objectStart, objectSize;
};

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_LOWERING_ADDRESS_H
