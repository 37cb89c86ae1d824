//===- Elementary.h - The functions that nir has no op for ----------------===//
//
// Each is right at every width at which it may run: a `relaxed` op may be
// narrowed to 16 bits long after it is built. Those whose steps need more range
// or precision than their result are therefore computed at 32 bits.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_ELEMENTARY_H
#define IR3_LIB_TARGET_SPIRV_ELEMENTARY_H

#include "BodyBuilder.h"

namespace ir3::spirv {

/// While it lives, the builder makes ops that are never narrowed.
class FullPrecision {
public:
  FullPrecision(nir::Builder &b, mlir::Type type)
      : b(b), flags(b.flags), width(nir::getBitWidth(type)) {
    b.flags &= ~nir::AluFlags::Relaxed;
  }
  ~FullPrecision() { b.flags = flags; }

  /// An argument at 32 bits or more, and a result at the arguments' width.
  Value widen(Value x) const { return b.f2f(x, std::max(width, 32u)); }
  Value restore(Value x) const { return b.f2f(x, width); }

private:
  nir::Builder &b;
  nir::AluFlags flags;
  unsigned width;
};

Value emitSin(nir::Builder &b, Value x);
Value emitTan(nir::Builder &b, Value x);
Value emitAsin(nir::Builder &b, Value x);
Value emitAcos(nir::Builder &b, Value x);
Value emitAtan(nir::Builder &b, Value x);
Value emitAtan2(nir::Builder &b, Value y, Value x);
Value emitSinh(nir::Builder &b, Value x);
Value emitCosh(nir::Builder &b, Value x);
Value emitTanh(nir::Builder &b, Value x);
Value emitAsinh(nir::Builder &b, Value x);
Value emitAcosh(nir::Builder &b, Value x);
Value emitAtanh(nir::Builder &b, Value x);

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_ELEMENTARY_H
