//===- Modifiers.h - All that qualifies a Bifrost opcode ------------------===//
//
// The rounding, condition, swizzles and immediates of an instruction, as one
// small value. Modifiers.td lists them, and gives each its accessors:
//
//   Modifiers m = Modifiers().setClamp(Clamp::Clamp01).setNeg(1, true);
//   if (m.round() == Round::Rtz || m.swizzle(0) == Swizzle::H1) ...
//
// No two modifiers share bits, so any may be read for any opcode. One that was
// never set is zero.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BIFROST_MODIFIERS_H
#define IR3_ISA_BIFROST_MODIFIERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <cassert>
#include <cstdint>

namespace ir3::bifrost {

inline constexpr unsigned maxSources = 4;

// An enumeration for each Enum record. `Field` has an enumerator for each
// modifier, such as Round, or four if each source has its own: Neg0 to Neg3.
#define GET_ENUMS
#include "ISA/Bifrost/Modifiers.inc"

struct FieldInfo {
  enum Kind : uint8_t { Choice, Flag, Immediate };

  /// The name of the record, with the number of the source if there is one.
  llvm::StringLiteral name;
  llvm::StringLiteral summary;
  Kind kind;
  /// The source that it belongs to, or -1.
  int8_t source;
  /// The spelling of each value of a choice or a flag; an immediate's label.
  llvm::ArrayRef<llvm::StringLiteral> spellings;
};

const FieldInfo &infoOf(Field field);

class Modifiers {
public:
  using Words = std::array<uint64_t, 3>;

  constexpr Modifiers() = default;
  /// Which bits hold what may change between releases: store text instead.
  constexpr explicit Modifiers(Words words) : bits(words) {}
  constexpr const Words &words() const { return bits; }

  static constexpr unsigned maxValue(Field field) {
    return (1u << fieldPlaces[unsigned(field)].width) - 1;
  }
  constexpr unsigned get(Field field) const {
    unsigned at = fieldPlaces[unsigned(field)].offset;
    return bits[at / 64] >> at % 64 & maxValue(field);
  }
  constexpr Modifiers &set(Field field, unsigned value) {
    assert(value <= maxValue(field) && "the value does not fit");
    unsigned at = fieldPlaces[unsigned(field)].offset;
    bits[at / 64] ^= uint64_t(get(field) ^ value) << at % 64;
    return *this;
  }

#define GET_ACCESSORS
#include "ISA/Bifrost/Modifiers.inc"

  /// All the modifiers of one source, to move them with it.
  constexpr uint16_t ofSource(unsigned source) const {
    return bits[0] >> 16 * source;
  }
  constexpr Modifiers &setOfSource(unsigned source, uint16_t value) {
    bits[0] ^= uint64_t(ofSource(source) ^ value) << 16 * source;
    return *this;
  }
  constexpr Modifiers &swapSources(unsigned a, unsigned b) {
    uint16_t first = ofSource(a);
    return setOfSource(a, ofSource(b)).setOfSource(b, first);
  }

  constexpr unsigned components() const { return unsigned(vectorSize()) + 1; }
  constexpr Modifiers &setComponents(unsigned count) {
    return setVectorSize(VectorSize(count - 1));
  }

  constexpr bool empty() const { return !(bits[0] | bits[1] | bits[2]); }
  constexpr bool operator==(const Modifiers &) const = default;

private:
  /// The first word holds 16 bits for each source.
  Words bits = {};
};

inline llvm::hash_code hash_value(const Modifiers &modifiers) {
  auto [sources, low, high] = modifiers.words();
  return llvm::hash_combine(sources, low, high);
}

/// What a swizzle does: lane i takes the half or byte `from[i]`.
struct SwizzleInfo {
  /// 8 or 16; 32 for a whole register.
  uint8_t bits;
  uint8_t lanes;
  std::array<uint8_t, 4> from;
};

SwizzleInfo infoOf(Swizzle swizzle);

/// The swizzle whose lanes take the parts `from`, each of `bits` bits; or
/// Swizzle::None if there is no such swizzle.
Swizzle findSwizzle(unsigned bits, llvm::ArrayRef<uint8_t> from);

/// The condition that gives the same answer once the sources change places.
Condition mirror(Condition condition);

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_MODIFIERS_H
