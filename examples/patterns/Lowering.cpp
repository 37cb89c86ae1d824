//===- Lowering.cpp - Divide 64-bit numbers with a shortcut ---------------===//
//
// A lowering that makes control flow. Most 64-bit numbers fit 32 bits, and then
// the narrow division will do. The idea is that of LLVM's BypassSlowDivision.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Lowering/Expansion.h"
#include "Dialect/NIR/Lowering/Patterns.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

/// Long division. The quotient enters `bits` as the dividend leaves it. A
/// `nir.udiv` would not do here, since the pattern would match it again.
static Value divideBitByBit(nir::Builder &b, Value dividend, Value divisor) {
  return nir::buildLoop(
      b, dividend.getType(), {dividend, b.i64(0), b.i32(0)},
      [&](ValueRange carried) -> SmallVector<Value> {
        Value bits = carried[0], rest = carried[1], step = carried[2];
        nir::breakIf(b, b.ieq(step, 64), bits);
        Value next = b.ior(b.ishl(rest, 1), b.ushr(bits, 63));
        Value fits = b.uge(next, divisor);
        return {b.ior(b.ishl(bits, 1), b.zext(fits, 64)),
                b.select(fits, b.isub(next, divisor), next), b.iadd(step, 1)};
      });
}

/// udiv(x, y) -> if both fit 32 bits, a narrow udiv; or else a loop
static LogicalResult bypassDivision(nir::UDivOp op, PatternRewriter &rewriter) {
  if (!op.getType().isInteger(64))
    return rewriter.notifyMatchFailure(op, "it does not have 64 bits");

  nir::Builder b(rewriter, op);
  Value x = op.getLhs(), y = op.getRhs();
  auto narrow = [&]() -> SmallVector<Value> {
    return {b.zext(b.udiv(b.unpackLow(x), b.unpackLow(y)), 64)};
  };
  auto wide = [&]() -> SmallVector<Value> { return {divideBitByBit(b, x, y)}; };
  Value areSmall = b.ieq(b.unpackHigh(b.ior(x, y)), 0);
  rewriter.replaceOp(op, b.ifElse(areSmall, narrow, wide));
  return success();
}

static void populate(RewritePatternSet &patterns) {
  ir3::addPattern(patterns, "bypass-division", bypassDivision);
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Lowering", "1",
          [](DialectRegistry *registry) {
            nir::loweringExtensions.add(*registry, populate);
          }};
}
