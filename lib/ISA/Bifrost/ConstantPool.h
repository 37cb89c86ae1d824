//===- ConstantPool.h - The embedded constants of a clause ----------------===//

#ifndef IR3_LIB_ISA_BIFROST_CONSTANTPOOL_H
#define IR3_LIB_ISA_BIFROST_CONSTANTPOOL_H

#include "ISA/Bifrost/Constants.h"
#include "Quadwords.h"

namespace ir3::bifrost {

/// A tuple's view of a constant.
struct ConstantUse {
  unsigned index;
  /// The low word, with the four bits that the tuple supplies.
  uint32_t low;
};

class ConstantPool {
public:
  /// Shares constants among the tuples of a clause.
  explicit ConstantPool(llvm::ArrayRef<FAUUse> tuples);

  /// The size of the clause, or nothing if the constants do not fit.
  std::optional<unsigned> quadwords() const;
  /// Gives each constant its place in `bits`. The target, if there is one, is
  /// `offset` quadwords from the clause.
  void place(ClauseBits &bits, int offset);
  /// After `place`, the constant for one of the tuples.
  ConstantUse find(const FAUUse &tuple) const;

private:
  struct Constant {
    /// Only the top 28 bits of the low word are stored.
    std::optional<uint32_t> low = {}, high = {};
    bool isTarget = false;

    /// The low word that serves `tuple`, if this constant can.
    std::optional<uint32_t> serve(const FAUUse &tuple) const;
    uint64_t bits() const;
  };

  bool serves(const FAUUse &tuple) const;
  void addPairs(llvm::ArrayRef<FAUUse> tuples);
  void addSingles(llvm::ArrayRef<FAUUse> tuples);

  const ClauseShape &shape;
  llvm::SmallVector<Constant, maxTuples> constants;
  bool severalTargets = false;
};

} // namespace ir3::bifrost

#endif // IR3_LIB_ISA_BIFROST_CONSTANTPOOL_H
