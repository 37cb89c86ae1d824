//===- Tables.h - The generated tables of Bifrost's instructions ----------===//
//
// A form is one unit's version of an opcode, and has one or more encodings. An
// encoding has fixed bits, and a group for each of its other fields. A group
// lists the values of some modifiers, and the number that stands for each.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_ISA_BIFROST_TABLES_H
#define IR3_LIB_ISA_BIFROST_TABLES_H

#include "ISA/Bifrost/Opcode.h"

namespace ir3::bifrost::tables {

/// A run of elements in one of the arrays below.
struct Span {
  uint16_t first = 0, size = 0;
};

template <typename T>
constexpr llvm::ArrayRef<T> at(const T *array, Span span) {
  return {array + span.first, span.size};
}

/// How the bits of source 0 compare with those of source 1.
enum Order : uint8_t { Less = 1, Same = 2, Greater = 4, AnyOrder = 7 };

struct Row {
  /// A byte for each field of the group, the last lowest. A default is zero.
  uint32_t key;
  uint8_t number;
  uint8_t orders;
};

struct Group {
  uint8_t start, width;
  uint8_t numFields;
  std::array<Field, 3> fields;
  Span rows;
};

struct Encoding {
  Opcode opcode;
  Span groups;
  uint32_t mask, fixed;
  /// The bits of the modifiers that may be other than zero.
  Modifiers::Words accepted;
};

struct Form {
  Span encodings = {};
  /// In fieldLists, in the order in which they print.
  Span fields = {};
  std::array<uint8_t, maxSources> sourceBits = {};
  bool commutes = false, selects = false;
  /// Some row depends on the Order.
  bool ordered = false;
};

/// The value that does not print, and that zero stands for.
struct Default {
  Field field;
  uint8_t value;
};

/// Counts of staging registers that are not numbers, as in Base.td.
inline constexpr int byFormat = -1, elsewhere = -2;

struct OpcodeDetail {
  Form forms[2];
  Span defaults;
  Evidence evidence;
  int8_t stagingReads, stagingWrites;
  /// For each ADD source, a bit for each Swizzle that it may apply to `t`.
  uint64_t stageSwizzles[3];
};

struct FieldDetail {
  FieldInfo info;
  /// A bit for each value with that evidence.
  uint64_t inferred, unknown;
};

extern const FieldDetail fieldDetails[];
extern const Row rows[];
extern const Group groups[];
extern const Encoding encodings[];
extern const Field fieldLists[];
extern const Default defaults[];
extern const OpcodeDetail opcodeDetails[];
/// For each unit, the encodings to try on a word, the most specific first.
extern const Span decodable[];
extern const uint16_t decodingOrder[];

inline const OpcodeDetail &detailOf(Opcode opcode) {
  return opcodeDetails[unsigned(opcode)];
}
inline const Form &formOf(Opcode opcode, Unit unit) {
  return detailOf(opcode).forms[unsigned(unit)];
}

/// The word that prints `field`, or nothing if it holds its default.
llvm::StringRef spell(Opcode opcode, const Modifiers &modifiers, Field field);
/// Sets the one of `fields` that belongs to `source` and that `word` spells.
std::optional<Field> parse(llvm::ArrayRef<Field> fields, Modifiers &modifiers,
                           llvm::StringRef word, int source);

} // namespace ir3::bifrost::tables

#endif // IR3_LIB_ISA_BIFROST_TABLES_H
