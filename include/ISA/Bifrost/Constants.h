//===- Constants.h - The FAU value of a tuple, and a clause's size --------===//
//
// A tuple reads one 64-bit FAU (fast-access uniform) value for both its units:
// a pair of uniforms, a special value, or a constant that is embedded in the
// clause. A scheduler asks here what fits, and the encoder gives the same
// answer because it asks here too.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BIFROST_CONSTANTS_H
#define IR3_ISA_BIFROST_CONSTANTS_H

#include "ISA/Bifrost/Instruction.h"

namespace ir3::bifrost {

/// What the sources of one tuple need of its FAU value.
struct FAUUse {
  /// The low word of the pair of uniforms or the special value, if any.
  Source pair = {};
  /// The branch target, if any. It takes the high word of a constant.
  Source target = {};
  uint8_t numLiterals = 0;
  std::array<uint32_t, 2> literals = {};
  /// A zero was needed, which is a literal only if there are others.
  bool zero = false;

  /// Adds source `index` of an instruction. Returns false, and changes nothing,
  /// if the tuple cannot read that too. Registers and passthroughs always fit,
  /// and so does zero where the FMA unit has its own.
  bool add(Source source, Opcode opcode, Unit unit, unsigned index);
  /// Adds every source of an instruction, or none. ATEST adds its datum too.
  bool add(const Instruction &instruction, Unit unit);

  llvm::ArrayRef<uint32_t> usedLiterals() const {
    return {literals.data(), numLiterals};
  }
  bool needsConstant() const {
    return numLiterals || target.kind != Source::Ignored;
  }
};

/// The size of a clause with these tuples, in any order, in units of 16 bytes.
/// Nothing if its constants do not fit. Tuples share constants where they can,
/// also if their literals differ in the low four bits.
std::optional<unsigned> countQuadwords(llvm::ArrayRef<FAUUse> tuples);

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_CONSTANTS_H
