//===- Quadwords.h - The fields of a clause, spread over its bytes --------===//

#ifndef IR3_LIB_ISA_BIFROST_QUADWORDS_H
#define IR3_LIB_ISA_BIFROST_QUADWORDS_H

#include "ISA/Bifrost/Instruction.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace ir3::bifrost {

/// What the number of tuples decides about a clause.
struct ClauseShape {
  /// The quadwords that hold the header and the tuples.
  unsigned quadwords;
  /// They have room for constant 0 too, and perhaps to say that it is a target.
  bool holdsConstant, holdsTarget;
  /// Each further quadword holds two constants, up to this many in all.
  unsigned maxConstants;
};

const ClauseShape &clauseShape(unsigned numTuples);

/// The M that makes the high word of a constant a branch target.
inline constexpr unsigned targetModifier = 4;
/// Any M from 1 to 7 makes a constant relative to the clause in some way.
constexpr bool isRelative(unsigned modifier) {
  return modifier >= 1 && modifier <= 7;
}
/// The M of a quadword of two constants.
constexpr unsigned pairModifier(uint64_t first, uint64_t second) {
  return ((first >> 60) - (second >> 60)) & 15;
}

struct ClauseBits {
  struct TupleBits {
    uint64_t ports;
    uint32_t fma, add;
  };

  uint64_t header = 0;
  llvm::SmallVector<TupleBits, maxTuples> tuples;
  /// As many as its quadwords hold. The low four bits of each are not stored.
  llvm::SmallVector<uint64_t, 7> constants;
  /// The M of constant 0, where the shape holds a target.
  unsigned firstModifier = 0;

  unsigned quadwords() const;
};

void packClause(const ClauseBits &clause, std::vector<uint8_t> &bytes);
/// The clause at the start of `bytes`.
llvm::Expected<ClauseBits> unpackClause(llvm::ArrayRef<uint8_t> bytes);

uint64_t packHeader(const Header &header);
llvm::Expected<Header> unpackHeader(uint64_t bits);

} // namespace ir3::bifrost

#endif // IR3_LIB_ISA_BIFROST_QUADWORDS_H
