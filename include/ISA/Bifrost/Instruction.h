//===- Instruction.h - Bifrost instructions, tuples and clauses -----------===//
//
// Code as a compiler writes it and a simulator reads it. A source names what is
// read and not how: the encoder assigns ports, orders sources, lays out the
// embedded constants and resolves branch targets.
//
// An entry point is a list of clauses. A clause has a header and one to eight
// tuples, and a tuple has an instruction for each of the two units.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BIFROST_INSTRUCTION_H
#define IR3_ISA_BIFROST_INSTRUCTION_H

#include "ISA/Bifrost/Opcode.h"
#include "llvm/ADT/SmallVector.h"

namespace ir3::bifrost {

inline constexpr unsigned maxTuples = 8;
inline constexpr unsigned numSlots = 8;
/// The scoreboard slots of earlier fragments' depth and stencil work, and of
/// their colours. A workgroup's barrier uses the second too.
inline constexpr unsigned depthSlot = 6, colorSlot = 7, barrierSlot = 7;
/// Where ATEST finds the coverage, and where BLEND puts its return address.
inline constexpr unsigned coverageRegister = 60, returnRegister = 48;

/// The 64-bit values that a tuple can read instead of a uniform.
enum class Special : uint8_t {
  Zero,
  LaneId,
  WarpId,
  CoreId,
  FramebufferSize,
  AtestDatum,
  SamplePositions,
  /// The first of eight, one for each colour target.
  BlendDescriptor = 8,
};

constexpr Special blendDescriptor(unsigned target) {
  return Special(unsigned(Special::BlendDescriptor) + target);
}

struct Source {
  enum Kind : uint8_t {
    /// The value does not matter, and takes nothing from the tuple. It decodes
    /// as the high word of whatever FAU value the tuple has.
    Ignored,
    Register,
    /// `t`: in the ADD unit, the FMA result of the same tuple.
    Stage,
    /// `t0` and `t1`: the results of the tuple before.
    PreviousFMA,
    PreviousADD,
    /// Zero, from wherever it is cheapest. It is free in most FMA sources.
    Zero,
    /// Half of an embedded constant.
    Literal,
    /// `value` counts 32-bit words.
    Uniform,
    /// `value` is twice a Special, plus one for its high word.
    SpecialWord,
    /// The address of the clause with index `value`.
    Target,
    /// The address `int32_t(value)` quadwords from the start of this clause.
    /// The decoder gives this only where no clause starts.
    Offset,
  };

  Kind kind = Ignored;
  uint32_t value = 0;

  static constexpr Source ignored() { return {}; }
  static constexpr Source reg(unsigned number) { return {Register, number}; }
  static constexpr Source stage() { return {Stage}; }
  static constexpr Source previous(Unit unit) {
    return {unit == Unit::FMA ? PreviousFMA : PreviousADD};
  }
  static constexpr Source zero() { return {Zero}; }
  static constexpr Source literal(uint32_t bits) {
    return {bits ? Literal : Zero, bits};
  }
  static constexpr Source uniform(unsigned word) { return {Uniform, word}; }
  static constexpr Source special(Special which, bool high = false) {
    return {SpecialWord, 2 * unsigned(which) + high};
  }
  static constexpr Source target(unsigned clause) { return {Target, clause}; }

  constexpr Special getSpecial() const { return Special(value / 2); }
  /// Its value, if the code alone gives it.
  constexpr std::optional<uint32_t> constant() const {
    if (kind == Literal)
      return value;
    if (kind == Zero || (kind == SpecialWord && getSpecial() == Special::Zero))
      return 0;
    return std::nullopt;
  }

  bool operator==(const Source &) const = default;
};

/// The register that a port writes with a result, if any.
struct Destination {
  enum Part : uint8_t { None, Whole, LowHalf, HighHalf };

  Part part = None;
  uint8_t number = 0;

  static constexpr Destination reg(unsigned number) {
    return {Whole, uint8_t(number)};
  }
  constexpr explicit operator bool() const { return part != None; }
  bool operator==(const Destination &) const = default;
};

struct Instruction {
  Opcode opcode = Opcode::NOP;
  /// A message's staging registers are not here, but in the header.
  Destination dest = {};
  std::array<Source, maxSources> sources = {};
  Modifiers modifiers = {};

  const OpcodeInfo &info() const { return infoOf(opcode); }
  bool isNop() const { return opcode == Opcode::NOP; }
  llvm::ArrayRef<Source> usedSources() const {
    return {sources.data(), info().numSources};
  }
  bool operator==(const Instruction &) const = default;
};

struct Tuple {
  Instruction fma = {};
  Instruction add = {};
  /// ATEST needs Special::AtestDatum as its tuple's FAU value, though no source
  /// names that. The encoder sees to it; the decoder sets this if it is
  /// missing.
  bool lacksAtestDatum = false;

  Instruction &operator[](Unit unit) { return unit == Unit::FMA ? fma : add; }
  const Instruction &operator[](Unit unit) const {
    return unit == Unit::FMA ? fma : add;
  }
  bool operator==(const Tuple &) const = default;
};

inline constexpr Unit bothUnits[] = {Unit::FMA, Unit::ADD};

/// What follows a clause. The meaning of the other five values is unknown.
enum class Flow : uint8_t {
  /// `eos`: the lanes end.
  End = 0,
  /// `nbb r_uncond`: the warp goes on with the lanes that are furthest back.
  Reconverge = 2,
  /// `nbb`: the same lanes go on.
  Plain = 3,
};

enum class Flush : uint8_t { Never, Direct3D, Always, Abrupt };

struct Header {
  Flow flow = Flow::Plain;
  /// What becomes of denormals.
  Flush flush = Flush::Never;
  bool suppressInfinity = false;
  bool suppressNaN = false;
  /// The meaning of values other than zero is unknown.
  uint8_t exceptions = 0;
  /// `td`: helper and discarded lanes end.
  bool endHelpers = false;
  /// `osrb`: afterwards, wait until messages have read their staging registers.
  bool stagingBarrier = false;
  /// `dwb`: afterwards, wait for these scoreboard slots, one to a bit.
  uint8_t waits = 0;
  /// `ds`: the slot of this clause's message.
  uint8_t slot = 0;
  /// The message's first staging register.
  uint8_t staging = 0;

  // completeHeaders sets these.
  bool prefetchNext = false;
  Message message = Message::None;
  Message nextMessage = Message::None;

  bool operator==(const Header &) const = default;
};

struct Clause {
  Header header = {};
  llvm::SmallVector<Tuple, 4> tuples = {};

  /// The tuple whose ADD instruction is a message or DISCARD; or null.
  const Tuple *messageTuple() const;
  /// The last instruction if it is a branch; or null.
  const Instruction *branch() const;
  bool operator==(const Clause &) const = default;
};

/// The indices of the clauses that may follow `code[index]`, a branch's target
/// first. A lane that ends has no successor.
llvm::SmallVector<unsigned, 2> successorsOf(llvm::ArrayRef<Clause> code,
                                            unsigned index);

/// Sets the fields of each header that follow from the instructions: the types
/// of this message and the next, and whether the next clause is prefetched.
void completeHeaders(llvm::MutableArrayRef<Clause> code);

Evidence evidenceOf(const Header &header);
/// Counts its sources and its destination too.
Evidence evidenceOf(const Instruction &instruction);
/// The worst of its header and its instructions.
Evidence evidenceOf(const Clause &clause);

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_INSTRUCTION_H
