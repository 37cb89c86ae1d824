//===- MaliPlugin.cpp - A selection pattern and a peephole for Mali -------===//

#include "Conversion/NIRToBifrost/Selector.h"
#include "Dialect/Bifrost/Transforms/Patterns.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;
namespace bifrost = ir3::bifrost;
using bifrost::Opcode;

/// imul(x, 3) -> x + x + x, which the ADD unit can do
static LogicalResult triple(nir::IMulOp op, bifrost::Selector &s) {
  if (!op.getType().isInteger(32) || nir::getConstantBits(op.getRhs()) != 3)
    return s.refuse("the factor is not 3 in 32 bits");
  Value x = s.get(op.getLhs());
  return s.define(op, s.add(s.add(x, x), x));
}

/// BITREV(BITREV(x)) -> x
static LogicalResult reverseTwice(bifrost::Inst<Opcode::BITREV_I32> outer,
                                  PatternRewriter &rewriter) {
  auto inner = bifrost::getDefiningInst(outer.getSource(0), Opcode::BITREV_I32);
  if (!inner)
    return rewriter.notifyMatchFailure(outer, "its source is not reversed");
  rewriter.replaceOp(outer, inner.getSource(0));
  return success();
}

static void addPatterns(DialectRegistry *registry) {
  bifrost::selectionExtensions.add(*registry,
                                   [](bifrost::SelectionPatterns &patterns) {
                                     patterns.add("triple", triple);
                                   });
  bifrost::foldExtensions.add(
      *registry, [](RewritePatternSet &patterns, const bifrost::GPU &) {
        ir3::addPattern(patterns, "reverse-twice", reverseTwice);
      });
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Mali", "1", addPatterns};
}
