//===- Instruction.h - One decoded machine instruction --------------------===//
//
// Every category has the same shape: an opcode, fields, destinations and
// sources. Each opcode has a fixed number of each, in the order below. A source
// in [brackets] may be a None operand; one with a star is a run of consecutive
// registers, named by its first. Capitalized names are the slots' Roles.
//
//   br, bany, ball, kill       -      Condition
//   braa, brao                 -      Condition, Condition
//   predt, predf               -      Condition, which is always p0.x
//   mov, cat2, cat3, cat4      d      a, b, c, as far as it has them
//   bary.f                     d      location, ij*
//   swz                        d0 d1  a0, a1
//   gat                        d*     a0, a1, a2, a3
//   sct                        d0-d3  a*
//   movmsk                     d*
//
//   cat5 with a texture        d*     [Address*], [Parameters*], Descriptor*,
//                                     [Sampler], [A1], and for isam [Offset]
//   dsx, dsy, dsxpp, dsypp     d*     Value*
//   rgetpos, brcst.active      d*     Value
//   quad_shuffle.*             d*     Value*, and for .brcst Index
//
//   ldg, ldl, ldlw, ldp        d*     Address*, [Offset]
//   stg, stl, stlw, stp        -      Address*, [Offset], Data*
//   ldg.a                      d*     Address*, [Offset], Index
//   stg.a                      -      Address*, [Offset], Index, Data*
//   ldlv                       d*     [Offset]
//   ldib.b                     d*     Address*, [Offset], Descriptor
//   stib.b                     -      Address*, [Offset], Descriptor, Data*
//   resinfo.b                  d*     Descriptor
//   ldc                        d*     Address (vec4), [Offset] (0-3),
//   Descriptor ldc.k                      -      Address (vec4), Descriptor, A1
//   ldg.k                      -      Address*, [Offset], ConstOffset, [A1]
//   stc                        -      Data*, ConstOffset, [A1]
//   stsc                       -      [Offset], ConstOffset
//   atomic.*, atomic.g.*       d      Address*, Data*
//   atomic.b.*                 d      Address*, Descriptor, Data* (from d on)
//   shfl                       d      Value, Index
//
//   ldgb, ldib                 d*     Address*, Index*, Descriptor
//   stgb, stib                 -      Address*, Index*, Descriptor, Data*
//   atomic.s.*                 d      Address*, Index*, Descriptor, Data*
//   resinfo                    d*     Descriptor
//
// A cat5 Descriptor in registers is the pair (texture, sampler), and Sampler is
// then None. With A1 and immediates, one of the two numbers is in a1.x and its
// operand is None: the texture on a6xx, the sampler on a7xx.
//
// Relative operands read a0.x without naming it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_INSTRUCTION_H
#define IR3_ISA_INSTRUCTION_H

#include "ISA/Fields.h"
#include "ISA/Opcode.h"
#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <cassert>
#include <cstdint>

namespace adreno {

/// Register ids count components: rN.c is 4 N + c.
namespace reg {
inline constexpr unsigned numGeneral = 192;
inline constexpr unsigned firstShared = 192;
inline constexpr unsigned numShared = 32;
inline constexpr unsigned a0 = 244;
inline constexpr unsigned a1 = 245;
inline constexpr unsigned p0 = 248;
inline constexpr unsigned numPredicates = 4;
/// r63.x: a result written here is dropped.
inline constexpr unsigned discard = 252;
inline constexpr unsigned numConsts = 2048;

constexpr bool isGeneral(unsigned id) { return id < numGeneral; }
constexpr bool isShared(unsigned id) { return id - firstShared < numShared; }
constexpr bool isAddress(unsigned id) { return id == a0 || id == a1; }
constexpr bool isPredicate(unsigned id) { return id - p0 < numPredicates; }
} // namespace reg

enum class OperandKind : uint8_t {
  None,
  Register,         ///< `value` is a register id, of any file.
  Const,            ///< `value` is a component of the const file.
  Immediate,        ///< `value` holds the bits that the instruction sees.
  RelativeRegister, ///< r<a0.x + value>
  RelativeConst,    ///< c<a0.x + value>
};

struct Operand {
  OperandKind kind = OperandKind::None;
  /// Read or written as 16 bits. The decoder sets it even where the text has no
  /// `h`. The encoder ignores it on address and predicate registers, and on an
  /// immediate whose size follows from the rest of the instruction.
  bool half : 1 = false;
  bool neg : 1 = false;
  bool abs : 1 = false;
  /// The `!` of a condition.
  bool invert : 1 = false;
  /// (r): moves on by one with each repeat.
  bool advance : 1 = false;
  /// (last): the register is not read again. Only a hint, on a7xx.
  bool last : 1 = false;
  /// A float immediate is its f32 bits, or its f16 bits if half. A 16-bit
  /// integer may be extended either way; cat2 decodes it sign-extended.
  int32_t value = 0;

  bool operator==(const Operand &) const = default;

  static constexpr Operand make(OperandKind kind, int32_t value, bool half) {
    Operand operand;
    operand.kind = kind;
    operand.half = half;
    operand.value = value;
    return operand;
  }
  static constexpr Operand reg(unsigned id, bool half = false) {
    return make(OperandKind::Register, id, half);
  }
  static constexpr Operand constant(unsigned id, bool half = false) {
    return make(OperandKind::Const, id, half);
  }
  static constexpr Operand imm(uint32_t bits, bool half = false) {
    return make(OperandKind::Immediate, bits, half);
  }

  constexpr bool isNone() const { return kind == OperandKind::None; }
  constexpr bool isRegister() const { return kind == OperandKind::Register; }
  constexpr bool isImmediate() const { return kind == OperandKind::Immediate; }
  /// Reads the const file, directly or relatively.
  constexpr bool isConst() const {
    return kind == OperandKind::Const || kind == OperandKind::RelativeConst;
  }
  constexpr bool isRelative() const {
    return kind == OperandKind::RelativeRegister ||
           kind == OperandKind::RelativeConst;
  }
  constexpr bool isGeneral() const {
    return isRegister() && reg::isGeneral(value);
  }
  constexpr bool isShared() const {
    return isRegister() && reg::isShared(value);
  }
  constexpr bool isAddress() const {
    return isRegister() && reg::isAddress(value);
  }
  constexpr bool isPredicate() const {
    return isRegister() && reg::isPredicate(value);
  }
  constexpr bool isDiscard() const {
    return isRegister() && unsigned(value) == reg::discard;
  }
};

struct Instruction {
  Opcode opcode = Opcode::Nop;
  Fields fields;
  /// Slots beyond the opcode's counts are None.
  std::array<Operand, maxDsts> dsts;
  std::array<Operand, maxSrcs> srcs;

  bool operator==(const Instruction &) const = default;

  const OpcodeInfo &info() const { return adreno::info(opcode); }
  llvm::ArrayRef<Operand> destinations() const {
    return {dsts.data(), info().numDsts};
  }
  llvm::ArrayRef<Operand> sources() const {
    return {srcs.data(), info().numSrcs};
  }

  /// The first source with this role, or a None operand.
  Operand source(Role role) const {
    std::optional<unsigned> slot = info().slotOf(role);
    return slot ? srcs[*slot] : Operand();
  }
  void setSource(Role role, Operand operand) {
    std::optional<unsigned> slot = info().slotOf(role);
    assert(slot && "the opcode has no such source");
    srcs[*slot] = operand;
  }
};

/// The `dimensions` with which ldgb, stgb and atomic.s access a buffer.
inline constexpr unsigned bufferDimensions = 4;

/// Whether the instruction names a storage slot as `g[N]`, as before a6xx.
bool usesStorageSlot(const Instruction &instruction);

/// How many consecutive registers a register in source `slot` covers, in one
/// repeat. A 64-bit value counts as two.
unsigned sourceLength(const Instruction &instruction, unsigned slot);

/// How many consecutive registers a destination covers, in one repeat, up to
/// the last that is written. All of movmsk's count, since it does not repeat.
unsigned destinationLength(const Instruction &instruction);

/// Bit i is set if register `value + i` of the operand is read or written, in
/// any repeat. For a relative operand the base is also offset by a0.x.
uint32_t sourceMask(const Instruction &instruction, unsigned slot);
uint32_t destinationMask(const Instruction &instruction);

/// How many issue slots the statistics charge: 1 + rpt + nop, and 2 for swz.
unsigned issueSlots(const Instruction &instruction);

/// Whether the instruction runs once for the wave, given a GPU that has the
/// scalar ALU: cat1 to cat3 into a shared register, from no general register.
bool isScalarAlu(const Instruction &instruction);

/// Whether the opcode's timing, or a shared destination, makes a vector
/// instruction wait for the result with (ss). True of the scalar ALU too.
bool isSSProducer(const Instruction &instruction);

} // namespace adreno

#endif // IR3_ISA_INSTRUCTION_H
