//===- Selection.cpp - Multiply by shifting and subtracting ---------------===//
//
// A selection pattern. An Adreno takes three instructions to multiply by a
// factor of more than 16 bits, but two will do for one less than a power of
// two.
//
//===----------------------------------------------------------------------===//

#include "Conversion/NIRToIR3/Selector.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

/// imul(x, 2^k - 1) -> sub.u (shl.b x, k), x
static LogicalResult multiplyByOnes(nir::IMulOp op, ir3::Selector &s) {
  std::optional<uint64_t> factor = nir::getConstantBits(op.getRhs());
  if (!op.getType().isInteger(32) || !factor || !llvm::isMask_64(*factor))
    return s.refuse("the factor is not 2^k - 1 in 32 bits");
  unsigned k = llvm::popcount(*factor);
  if (k <= 16 || k == 32)
    return s.refuse("nothing would be saved");

  Value x = s.get(op.getLhs());
  Value shifted = s.alu(adreno::Opcode::ShlB, {x, s.imm(k)});
  return s.define(op, s.alu(adreno::Opcode::SubU, {shifted, x}));
}

static void populate(ir3::SelectionPatterns &patterns) {
  patterns.add("multiply-by-ones", multiplyByOnes);
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Selection", "1",
          [](DialectRegistry *registry) {
            ir3::selectionExtensions.add(*registry, populate);
          }};
}
