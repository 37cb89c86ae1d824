//===- Permissions.h - What a rewrite may do to a float op ----------------===//
//
// The first seven permissions are SPIR-V's. An op has each of them unless one
// of its flags, or the shader's float controls, withholds it. A rewrite names
// those that it needs, and may touch only ops that have them all.
//
// No permission changes what a comparison makes of NaN, because shaders guard
// against NaN with comparisons that are not marked in any way.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_PERMISSIONS_H
#define IR3_DIALECT_NIR_IR_PERMISSIONS_H

#include "Dialect/NIR/IR/Enums.h"

namespace nir {

enum class Permission : uint16_t {
  None = 0,
  /// Leave out the rounding between two ops.
  Contract = 1 << 0,
  /// Regroup sums and products, and factor them.
  Reassoc = 1 << 1,
  /// Multiply by a reciprocal instead of dividing.
  Recip = 1 << 2,
  /// Use any other identity of the real numbers.
  Transform = 1 << 3,
  /// Assume that no operand or result is NaN.
  NoNaN = 1 << 4,
  /// Assume that no operand or result is infinite.
  NoInf = 1 << 5,
  /// Give a zero of either sign.
  NoSignedZero = 1 << 6,
  /// Pass on a denormal that the op might have flushed.
  Unflushed = 1 << 7,
  /// Go by way of far larger values. A `relaxed` op may lack their range.
  Rescale = 1 << 8,

  Finite = NoNaN | NoInf,
  NoSpecials = Finite | NoSignedZero,
  Rearrange = Contract | Reassoc | Recip | Transform,
  /// All that SPIR-V can grant.
  Fast = Rearrange | NoSpecials,
};

constexpr Permission operator|(Permission a, Permission b) {
  return Permission(unsigned(a) | unsigned(b));
}

/// The flags that withhold `permissions`, which must be among SPIR-V's.
constexpr AluFlags withhold(Permission permissions) {
  return AluFlags(unsigned(permissions) * unsigned(AluFlags::NoContract));
}

/// The flags that only restrict rewrites. An op that stands for several takes
/// those of them all.
constexpr AluFlags restrictions = AluFlags::Exact | withhold(Permission::Fast);

/// The flags of an op that does the work of two: it is as restricted as either,
/// and `relaxed` if both are.
constexpr AluFlags mergePrecision(AluFlags a, AluFlags b) {
  return ((a | b) & restrictions) | (a & b & AluFlags::Relaxed);
}

/// Whether an op with these flags has all of `needed`.
bool permits(AluFlags flags, FloatControls controls, Permission needed);

} // namespace nir

#endif // IR3_DIALECT_NIR_IR_PERMISSIONS_H
