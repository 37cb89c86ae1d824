//===- Ranges.h - Known bits and bounds of integers -----------------------===//
//
// What is known of a value wherever it is used. Answers are computed on demand,
// to a bounded depth, and remembered.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_ANALYSIS_RANGES_H
#define IR3_DIALECT_NIR_ANALYSIS_RANGES_H

#include "Dialect/NIR/IR/Evaluate.h"
#include "Dialect/NIR/IR/Ops.h"
#include "Support/ValueMap.h"

namespace nir {

struct ShaderInfo;

/// A set of bit patterns, as unsigned numbers. Of a float it says either
/// nothing or everything.
struct Range {
  uint64_t min = 0;
  uint64_t max = 0;
  /// The bits that may be set, and those that must be.
  uint64_t maybeOnes = 0;
  uint64_t ones = 0;

  static Range exactly(uint64_t bits) { return {bits, bits, bits, bits}; }
  static Range between(uint64_t min, uint64_t max);
  static Range anything(ScalarType type);

  bool isConstant() const { return min == max; }
  bool contains(uint64_t bits) const {
    return bits >= min && bits <= max && !(bits & ~maybeOnes) &&
           !(ones & ~bits);
  }
  /// Every member is a multiple of two to this power; 64 if all are zero.
  unsigned getTrailingZeros() const { return llvm::countr_zero(maybeOnes); }
  /// Whether every member fits in an unsigned number of `width` bits.
  bool fitsIn(unsigned width) const { return llvm::isUIntN(width, max); }

  Range unite(const Range &other) const;
};

/// A range that holds the result for any operands within `operands`.
Range evaluate(const AluSignature &signature, llvm::ArrayRef<Range> operands);

class Ranges {
public:
  /// `op` is any op of the shader. `maxWorkgroups` is the most that a dispatch
  /// has along one axis, or 0 if that is unknown.
  explicit Ranges(mlir::Operation *op, uint32_t maxWorkgroups = 0);

  /// The range of a scalar, or of each element of a vector.
  Range get(mlir::Value value) { return get(value, 0); }

  /// Whether a scalar is sure not to be NaN.
  bool isNumber(mlir::Value value) const;

  /// Records what the caller knows of `value`.
  void assume(mlir::Value value, Range range) { known[value] = range; }
  /// To be called before `value` is destroyed, if more questions will follow.
  void forget(mlir::Value value) { known.erase(value); }

private:
  Range get(mlir::Value value, unsigned depth);
  Range compute(mlir::Value value, unsigned depth);
  void findCounters(LoopOp loop, unsigned depth);
  Range getCounter(mlir::BlockArgument argument, mlir::Value step,
                   unsigned depth);
  std::optional<Range> getSystemValue(SystemValue kind, unsigned element) const;

  const ShaderInfo &info;
  uint32_t maxWorkgroups;
  ir3::ValueMap<Range> known;
};

} // namespace nir

#endif // IR3_DIALECT_NIR_ANALYSIS_RANGES_H
