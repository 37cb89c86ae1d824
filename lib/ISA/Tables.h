//===- Tables.h - The types of the generated tables -----------------------===//
//
// ir3-tblgen turns each record's layout and syntax into constant arrays of
// these types. include/ISA/Base.td says what they mean.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_ISA_TABLES_H
#define IR3_LIB_ISA_TABLES_H

#include "ISA/Instruction.h"

namespace adreno::tables {

struct FloatImmediate {
  llvm::StringLiteral name;
  uint32_t full, half;
};
llvm::ArrayRef<FloatImmediate> floatImmediates();

//===----------------------------------------------------------------------===//
// Parts

enum class Member : uint8_t {
  Field,
  // Of an operand.
  Value,
  Kind,
  Half,
  Neg,
  Abs,
  Invert,
  Advance,
  Last,
  // Derived from several of the others.
  HalfSources,
  Converts,
  SameTypes,
  Generation,
};

struct Part {
  Member member = Member::Field;
  /// A Field, or an operand: destinations come first, then sources.
  uint8_t index = 0;

  bool isOfOperand() const {
    return member >= Member::Value && member <= Member::Last;
  }
};

/// What makes an operand half.
enum class SizeRule : uint8_t {
  Full,
  Half,
  Sources,    ///< Parts::halfSources.
  Type,       ///< Fields::type.
  MoveSource, ///< Fields::srcType. cat1 holds every byte in a half register.
  MoveResult, ///< Fields::type, likewise.
};

inline constexpr unsigned numOperands = maxDsts + maxSrcs;

/// An instruction whose parts can be read and written by number.
struct Parts {
  Instruction instruction;
  unsigned generation = 0;
  bool halfSources = false;

  Operand &operand(unsigned index) {
    return index < maxDsts ? instruction.dsts[index]
                           : instruction.srcs[index - maxDsts];
  }
  const Operand &operand(unsigned index) const {
    return index < maxDsts ? instruction.dsts[index]
                           : instruction.srcs[index - maxDsts];
  }

  int32_t get(Part part) const;
  void set(Part part, int32_t value);

  /// An immediate takes its size from the other source, if there is one.
  void deriveHalfSources();
  bool isHalfBy(SizeRule rule) const;
};

/// Inline, since all but one line fold away where the part is a constant.
[[gnu::always_inline]] inline int32_t Parts::get(Part part) const {
  switch (part.member) {
  case Member::Field:
    switch (Field(part.index)) {
#define ADRENO_FIELD(Name, member, CppType, initial, text)                     \
  case Field::Name:                                                            \
    return int32_t(instruction.fields.member);
#include "ISA/Fields.def"
    }
    break;
  case Member::Value:
    return operand(part.index).value;
  case Member::Kind:
    return int32_t(operand(part.index).kind);
  case Member::Half:
    return operand(part.index).half;
  case Member::Neg:
    return operand(part.index).neg;
  case Member::Abs:
    return operand(part.index).abs;
  case Member::Invert:
    return operand(part.index).invert;
  case Member::Advance:
    return operand(part.index).advance;
  case Member::Last:
    return operand(part.index).last;
  case Member::HalfSources:
    return halfSources;
  case Member::Converts: {
    const Operand &result = instruction.dsts[0];
    return !result.isPredicate() && result.half != halfSources;
  }
  case Member::SameTypes:
    return instruction.fields.srcType == instruction.fields.type;
  case Member::Generation:
    return int32_t(generation);
  }
  llvm_unreachable("not a part");
}

//===----------------------------------------------------------------------===//
// Bits

enum class Action : uint8_t { Is, Unsigned, Signed, Index, Size, OneOf };

/// Two ranges of bits, of which the second may be empty.
struct Position {
  uint8_t lowFirst, lowWidth, highFirst, highWidth;

  unsigned width() const { return lowWidth + highWidth; }
  uint64_t scatter(uint64_t value) const {
    return (value & ones(lowWidth)) << lowFirst |
           (value >> lowWidth & ones(highWidth)) << highFirst;
  }
  uint64_t gather(uint64_t word) const {
    return (word >> lowFirst & ones(lowWidth)) |
           (word >> highFirst & ones(highWidth)) << lowWidth;
  }
  uint64_t mask() const { return scatter(~uint64_t(0)); }

private:
  static uint64_t ones(unsigned count) { return (uint64_t(1) << count) - 1; }
};

struct LayoutItem {
  Action action;
  Part part;
  Position position;
  /// The number of cases of a OneOf, or of values of an Index.
  uint8_t count;
  /// The first of those; the value of an Is; a SizeRule; or a bias.
  int32_t argument;
};

struct Layout {
  uint64_t fixed, skipped;
  /// What we write in the fixed and the skipped bits.
  uint64_t value;
  uint16_t firstItem;
  /// The first `numTests` items are the Is items.
  uint8_t numTests, numItems;
  uint8_t minGeneration, maxGeneration;

  bool existsIn(unsigned generation) const {
    return generation >= minGeneration && generation <= maxGeneration;
  }
};

const Layout &layoutOf(Opcode opcode);
llvm::ArrayRef<LayoutItem> itemsOf(const Layout &layout);
llvm::ArrayRef<Layout> casesOf(const LayoutItem &oneOf);
llvm::ArrayRef<int32_t> valuesOf(const LayoutItem &index);

//===----------------------------------------------------------------------===//
// Text

enum class Style : uint8_t {
  Plain,
  Bare,       ///< A register without its `h`: the type gives the size.
  FloatSized, ///< A register whose size is all that is said of a float type.
  Addend,     ///< "+4", "-4", or nothing for 0.
  PlusTwo,
  Lanes, ///< 32 for each repeat, and 32 more.
};

enum class StepKind : uint8_t {
  Text,
  Mnemonic,
  Part,     ///< `value` is a Style.
  Case,     ///< If one of the tests that follow fails, move on by `value`.
  Optional, ///< The same, where there is no other case.
  LastCase,
  Test,    ///< The part equals `value`.
  Present, ///< The operand is not None.
  Jump,    ///< Move on by `value`.
  End,
};

struct Step {
  StepKind kind;
  Part part;
  int32_t value;
  llvm::StringLiteral text;

  bool isTest() const {
    return kind == StepKind::Test || kind == StepKind::Present;
  }
};

/// What the text of an opcode may start with, up to the first dot.
struct Stem {
  llvm::StringLiteral text;
  Opcode opcode;
};

const Step *syntaxOf(Opcode opcode);
llvm::ArrayRef<Stem> stems();

/// Whether the tests that follow the start of a case all hold.
bool caseHolds(const Step *start, const Parts &parts);

/// Mesa shows the (nopN) of a varying fetch as the (r) bits that encode it.
inline bool showsNopsAsAdvance(const OpcodeInfo &info) {
  return info.category == 2 && info.reads == VaryingMemory;
}

/// How immediates are written: as values of Fields::srcType, or by their names
/// in the float table. Otherwise they are integers.
inline bool hasTypedImmediate(const OpcodeInfo &info) {
  return info.has(Field::SrcType);
}
inline bool hasTableImmediate(const OpcodeInfo &info) {
  return info.sourceKind == SourceKind::Float && info.category != 3;
}

} // namespace adreno::tables

#endif // IR3_LIB_ISA_TABLES_H
