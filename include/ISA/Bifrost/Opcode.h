//===- Opcode.h - What is known of each Bifrost opcode --------------------===//
//
// The C++ view of the instruction records. There is one opcode for each
// mnemonic, in capitals and with an underscore for the dot: FADD_F32,
// LSHIFT_OR_V2I16, LD_VAR_IMM. The FMA unit, the ADD unit or both have a form
// of it, and the two forms may differ in their modifiers.
//
// Every query here works before registers and ports are known.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BIFROST_OPCODE_H
#define IR3_ISA_BIFROST_OPCODE_H

#include "ISA/Bifrost/GPU.h"
#include "ISA/Bifrost/Modifiers.h"

#include <optional>
#include <string>

namespace ir3::bifrost {

/// To visit every opcode, define BIFROST_OPCODE(NAME, mnemonic) and include
/// ISA/Bifrost/Opcodes.inc.
enum class Opcode : uint16_t {
#define BIFROST_OPCODE(NAME, mnemonic) NAME,
#include "ISA/Bifrost/Opcodes.inc"
};

inline constexpr unsigned numOpcodes = 0
#define BIFROST_OPCODE(NAME, mnemonic) +1
#include "ISA/Bifrost/Opcodes.inc"
    ;

/// A mnemonic without its type: FADD, LSHIFT_OR, LOAD.
enum class Family : uint8_t {
#define BIFROST_FAMILY(NAME) NAME,
#include "ISA/Bifrost/Opcodes.inc"
};

/// The type after a mnemonic's dot. All zero if there is none.
struct OpcodeType {
  enum Kind : uint8_t { None, Float, Integer, Signed, Unsigned };

  Kind kind = None;
  uint8_t bits = 0;
  uint8_t lanes = 0;

  bool operator==(const OpcodeType &) const = default;
};

enum class Unit : uint8_t { FMA, ADD };

/// The kinds of message, numbered as in a clause's header.
enum class Message : uint8_t {
  None,
  Varying,
  Attribute,
  Texture,
  VarTex,
  Load,
  Store,
  Atomic,
  Barrier,
  Blend,
  Tile,
  DepthStencil = 12,
  AlphaTest,
  Job,
  Wide,
};

/// How well the meaning of a form is known, best first.
enum class Evidence : uint8_t {
  /// Mesa's compiler can emit it.
  Proven,
  /// It follows closely from what Mesa says, but Mesa never uses it.
  Inferred,
  Unknown,
};

/// Whether code for `gpu` may use a form with that evidence.
constexpr bool isAllowed(Evidence evidence, const GPU &gpu) {
  return evidence == Evidence::Proven ||
         (evidence == Evidence::Inferred && gpu.inferredForms);
}

/// The three bits that say where a source comes from.
enum class Route : uint8_t {
  Port0,
  Port1,
  Port2,
  /// Zero in the FMA unit; in the ADD unit, the FMA result of the same tuple.
  Stage,
  FAULow,
  FAUHigh,
  PreviousFMA,
  PreviousADD,
};

struct OpcodeInfo {
  llvm::StringLiteral mnemonic;
  llvm::StringLiteral summary;
  Family family;
  OpcodeType type;
  /// Staging registers are not sources.
  uint8_t numSources;
  /// It gives a value to the passthrough, and to a port if one is assigned.
  /// ATEST and BLEND are the only messages that do.
  bool hasResult;
  /// Modifiers may change it: see messageOf.
  Message message;
  bool readsStaging;
  bool writesStaging;
  /// It must be in the last tuple of its clause.
  bool last;
  /// Its last source is where it branches to.
  bool isBranch;
  /// Whether each Unit has a form of it.
  std::array<bool, 2> units;
  /// For each Unit and source, a bit for each Route that is allowed.
  std::array<std::array<uint8_t, maxSources>, 2> selectors;
  /// The modifiers that either form has, in the order in which they print.
  llvm::ArrayRef<Field> fields;

  bool runsOn(Unit unit) const { return units[unsigned(unit)]; }
  bool allows(Unit unit, unsigned source, Route selector) const {
    return selectors[unsigned(unit)][source] >> unsigned(selector) & 1;
  }
};

namespace detail {
extern const OpcodeInfo opcodeInfos[];
} // namespace detail

inline const OpcodeInfo &infoOf(Opcode opcode) {
  return detail::opcodeInfos[unsigned(opcode)];
}

std::optional<Opcode> findOpcode(llvm::StringRef mnemonic);
std::optional<Opcode> findOpcode(Family family, OpcodeType type);

/// Whether `unit` has the opcode with these modifiers. The encoder exchanges
/// sources where only the other order has bits, as for ICMP.s32.lt.
bool canEncode(Opcode opcode, Unit unit, const Modifiers &modifiers);
/// Whether either unit has.
bool canEncode(Opcode opcode, const Modifiers &modifiers);

/// Whether it can be encoded only if sources 0 and 1 come from different
/// places, since their order holds a bit. That is so for `abs` on both sources
/// of FMIN.v2f16, FMAX.v2f16, and the FMA unit's FADD.v2f16 and FCMP.v2f16.
bool needsDistinctSources(Opcode opcode, Unit unit, const Modifiers &modifiers);

/// The value of `field` with the opcode's default filled in. F16_TO_F32 reads
/// h0 by default, and HADD rounds down.
unsigned valueOf(Opcode opcode, const Modifiers &modifiers, Field field);
/// Swizzle::None if the source is read whole and has no default swizzle.
Swizzle swizzleOf(Opcode opcode, const Modifiers &modifiers, unsigned source);
/// Sets to zero each modifier that spells out its default, so that equal
/// instructions compare equal. The other queries take either spelling.
Modifiers canonicalize(Opcode opcode, Modifiers modifiers);

/// Whether the ADD unit's `source` may be `t`, its own tuple's FMA result.
bool canReadStage(Opcode opcode, const Modifiers &modifiers, unsigned source,
                  const GPU &gpu);
/// Whether `source` may be `t0` or `t1`, a result of the tuple before.
bool canReadPrevious(Opcode opcode, Unit unit, unsigned source);

/// The type that the header must give for this instruction.
Message messageOf(Opcode opcode, const Modifiers &modifiers);
/// A clause has room for one such instruction: a message or DISCARD.
inline bool takesMessageSlot(Opcode opcode) {
  return infoOf(opcode).message != Message::None ||
         opcode == Opcode::DISCARD_F32;
}

/// How many registers a message reads and writes, from the header's on.
struct Staging {
  uint8_t reads = 0;
  uint8_t writes = 0;

  bool operator==(const Staging &) const = default;
};

/// Nothing for TEXC, BLEND and ATOM_CX, whose counts are not in the
/// instruction. ST_CVT, LD_CVT and the tile messages accept a registerFormat,
/// which serves only this query.
std::optional<Staging> stagingOf(Opcode opcode, const Modifiers &modifiers);

/// Whether `gpu` has the opcode at all.
bool isAvailable(Opcode opcode, const GPU &gpu);
Evidence evidenceOf(Opcode opcode, const Modifiers &modifiers = {});

/// The words of the modifiers of `source`, or of the instruction itself if
/// that is -1: "clamp_0_1", "abs", "h1". Defaults and immediates are left out.
llvm::SmallVector<llvm::StringRef, 4>
spellModifiers(Opcode opcode, const Modifiers &modifiers, int source = -1);
/// Sets the modifier that `word` spells. False if the opcode has none such.
bool parseModifier(Opcode opcode, Modifiers &modifiers, llvm::StringRef word,
                   int source = -1);
/// The opcode's immediate with this label, such as "texture_index".
std::optional<Field> findImmediate(Opcode opcode, llvm::StringRef label);

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_OPCODE_H
