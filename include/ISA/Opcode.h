//===- Opcode.h - What is known of each opcode ----------------------------===//
//
// The C++ view of the records in Cat0.td to Cat7.td. An enumerator is its
// mnemonic in CamelCase: AddF, MadF32, LdgA, AtomicBCmpxchg. Mov also stands
// for cov, mova and mova1, which differ only in types and destination.
//
// The limits here are those that a compiler should keep to. Some are tighter
// than what the bits can hold, and the encoder checks only the bits.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_OPCODE_H
#define IR3_ISA_OPCODE_H

#include "ISA/Fields.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace adreno {

/// To visit every opcode, define ADRENO_OPCODE(Name, mnemonic) and include
/// ISA/Opcodes.inc.
enum class Opcode : uint8_t {
#define ADRENO_OPCODE(Name, mnemonic) Name,
#include "ISA/Opcodes.inc"
};

inline constexpr unsigned numOpcodes = 0
#define ADRENO_OPCODE(Name, mnemonic) +1
#include "ISA/Opcodes.inc"
    ;

inline constexpr unsigned maxDsts = 4;
inline constexpr unsigned maxSrcs = 6;

/// When an instruction's reads and writes take place. A shared destination
/// changes this: see isScalarAlu and isSSProducer in Instruction.h.
enum class Timing : uint8_t {
  Flow,       ///< cat0.
  Alu,        ///< cat1 to cat3: a fixed number of delay slots.
  SSProducer, ///< The result, even one in the const file, needs (ss).
  SYProducer, ///< The result, even one in the const file, needs (sy).
  Store,      ///< No result. Overwriting a source needs (ss).
  Barrier,    ///< cat7: the next instruction needs (ss)(sy).
  Other,      ///< No result and no rule: lock, unlock, alias, tcinv.
};

/// How an ALU opcode interprets its sources, and so its immediates.
enum class SourceKind : uint8_t { Untyped, Float, Unsigned, Signed, Bitwise };

enum class AtomicOp : uint8_t {
  None,
  Add,
  Sub,
  Xchg,
  Inc,
  Dec,
  Cmpxchg,
  Min,
  Max,
  And,
  Or,
  Xor
};

/// Bits of OpcodeInfo::reads and OpcodeInfo::writes.
enum MemorySpace : uint8_t {
  GlobalMemory = 1 << 0,    ///< Addresses, storage buffers, storage images.
  TextureMemory = 1 << 1,   ///< What is read through the texture cache.
  UniformMemory = 1 << 2,   ///< Uniform buffers and push constants.
  WorkgroupMemory = 1 << 3, ///< ldl, stl and local atomics.
  StageMemory = 1 << 4,     ///< ldlw and stlw, between geometry stages.
  PrivateMemory = 1 << 5,
  ConstMemory = 1 << 6, ///< Writes to the const file.
  VaryingMemory = 1 << 7,
};

/// What a source is for. Only Value and Condition repeat in an instruction.
enum class Role : uint8_t {
  Value,       ///< An ALU source, or what a cross-lane instruction passes on.
  Condition,   ///< p0.c, which may be inverted.
  Address,     ///< A 64-bit pair, a byte address, an index or coordinates.
  Index,       ///< A register added to the address; the lane of a shuffle.
  Offset,      ///< An immediate added to the address. None means 0.
  Data,        ///< What is stored or combined.
  Parameters,  ///< cat5's second run: texel offsets, then the LOD or bias.
  Descriptor,  ///< The texture, image or buffer.
  Sampler,     ///< An immediate sampler number.
  ConstOffset, ///< The immediate dword of the const file that is written.
  A1,          ///< a1.x, if the instruction reads it.
};

/// What may stand in one source slot.
struct SourceInfo {
  Role role = Role::Value;
  bool optional = false; ///< May be a None operand.
  bool run = false;      ///< May span registers: see sourceLength.
  bool general = false;  ///< r0 to r47.
  bool shared = false;   ///< r48 to r55, in a vector instruction.
  bool constant = false;
  bool immediate = false; ///< See fitsImmediate.
  bool relativeRegister = false;
  bool relativeConst = false;
  bool neg = false;
  bool abs = false;
  /// The range of an integer immediate. Where it depends on the generation or
  /// the descriptor mode, this is the widest.
  int32_t minImmediate = 0, maxImmediate = 0;
};

struct OpcodeInfo {
  llvm::StringLiteral mnemonic;
  llvm::StringLiteral summary;
  uint8_t category;
  Timing timing;
  SourceKind sourceKind;
  AtomicOp atomic;
  /// 16 or 32 if the opcode fixes the size of its sources, otherwise 0.
  uint8_t sourceBits;
  /// The generations that have the opcode.
  uint8_t minGeneration, maxGeneration;
  /// MemorySpace bits. A barrier reads and writes all that it orders.
  uint8_t reads, writes;

  /// Must stay, and in order, whatever becomes of its results.
  bool hasSideEffects;
  /// Depends on which lanes are active.
  bool convergent;
  /// Needs helper invocations to be alive.
  bool needsHelpers;
  /// Has a Fields::target.
  bool isBranch;
  /// The first two sources may be swapped.
  bool commutative;
  bool allowsSat;
  bool allowsRepeat;
  /// May have a shared destination on a GPU with the scalar ALU. Then every
  /// register source is shared, whatever SourceInfo::shared says.
  bool allowsScalar;
  /// May write p0.c: see also GPU::bitopsCanWritePredicates.
  bool allowsPredicateDst;
  /// The destination's size may differ from the sources'.
  bool allowsConvertingDst;
  /// The destination may span registers: see destinationLength.
  bool dstIsRun;
  /// Some active lanes keep what the destination held (shfl, brcst.active).
  bool mergesIntoDst;
  /// The destination is the first register of the Data run (atomic.b).
  bool dstTiedToData;

  /// The fields that the opcode encodes.
  FieldMask fields;
  uint8_t numDsts, numSrcs;
  SourceInfo srcs[maxSrcs];

  constexpr bool has(Field field) const { return fields & maskOf(field); }

  /// The first source slot with this role.
  constexpr std::optional<unsigned> slotOf(Role role) const {
    for (unsigned slot = 0; slot < numSrcs; ++slot)
      if (srcs[slot].role == role)
        return slot;
    return std::nullopt;
  }
};

namespace detail {
extern const OpcodeInfo opcodeInfos[numOpcodes];
} // namespace detail

inline const OpcodeInfo &info(Opcode opcode) {
  return detail::opcodeInfos[unsigned(opcode)];
}

/// Whether a compiler may put these bits in source `slot` as an immediate.
/// With `half`, only the low 16 bits count. A float opcode takes the values of
/// the float table and their negations.
bool fitsImmediate(Opcode opcode, unsigned slot, uint32_t bits, bool half);

} // namespace adreno

#endif // IR3_ISA_OPCODE_H
