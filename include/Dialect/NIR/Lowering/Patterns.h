//===- Patterns.h - The lowerings, as families of patterns ----------------===//
//
// A target describes what it lacks in `LoweringOptions`, builds a `Lowering`
// once from the patterns, and runs that on each shader.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_LOWERING_PATTERNS_H
#define IR3_DIALECT_NIR_LOWERING_PATTERNS_H

#include "Dialect/NIR/IR/Enums.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

#include <bitset>

namespace nir {

/// The options of the pass `nir-lower`, which documents them.
struct LoweringOptions {
  std::bitset<numAluOpcodes> expanded;
  bool splitInt64 = false;
  unsigned minIntWidth = 8;
  std::bitset<getMaxEnumValForSystemValue() + 1> derived;
  unsigned ballotSize = 0;
  unsigned subgroupSize = 0;
  bool hasRelativeShuffles = false;
  bool hasQuadShuffles = false;
  bool hasScans = false;
  bool simplifyAccesses = false;
  bool simplifyTextures = false;
  bool shuffleDerivatives = false;

  void expand(Opcode opcode) { expanded.set(static_cast<size_t>(opcode)); }
  bool expands(Opcode opcode) const {
    return expanded.test(static_cast<size_t>(opcode));
  }
  void derive(SystemValue kind) { derived.set(static_cast<size_t>(kind)); }
  bool derives(SystemValue kind) const {
    return derived.test(static_cast<size_t>(kind));
  }

  bool operator==(const LoweringOptions &) const = default;
};

/// Whether `LoweringOptions::expand` can remove the op.
bool hasExpansion(Opcode opcode);
/// Whether `LoweringOptions::derive` can remove the system value.
bool hasDerivation(SystemValue kind);

/// Every family that `options` asks for, in the order in which they must be
/// tried: all others expect scalars, and expansions expect legal widths.
void populateLoweringPatterns(mlir::RewritePatternSet &patterns,
                              const LoweringOptions &options);

void populateScalarizePatterns(mlir::RewritePatternSet &patterns);
void populateAccessPatterns(mlir::RewritePatternSet &patterns);
void populateAtomicPatterns(mlir::RewritePatternSet &patterns, bool splitInt64);
void populateTexturePatterns(mlir::RewritePatternSet &patterns);
void populateDerivativePatterns(mlir::RewritePatternSet &patterns);
void populateInt64Patterns(mlir::RewritePatternSet &patterns);
void populateWidenPatterns(mlir::RewritePatternSet &patterns,
                           unsigned minIntWidth);
void populateExpandPatterns(mlir::RewritePatternSet &patterns,
                            const LoweringOptions &options);
void populateSubgroupPatterns(mlir::RewritePatternSet &patterns,
                              const LoweringOptions &options);
void populateSystemValuePatterns(mlir::RewritePatternSet &patterns,
                                 const LoweringOptions &options);

/// Applies patterns to nir ops in one forward walk that also visits the ops
/// which they build, and then erases the values that they left unused.
///
/// The patterns for an op are tried in the order in which they were added. One
/// may insert ops only before its root or within its regions, may erase only
/// its root, and must not match its own output.
class Lowering {
public:
  explicit Lowering(mlir::RewritePatternSet &&patterns);

  void run(mlir::Operation *root) const;

private:
  bool lowerBlock(mlir::Block &block, mlir::PatternRewriter &rewriter) const;

  std::vector<std::unique_ptr<mlir::RewritePattern>> owned;
  std::array<llvm::SmallVector<const mlir::RewritePattern *, 4>, numOpcodes>
      byOpcode;
};

/// What the passes of the same names do.
mlir::LogicalResult lowerGeometry(mlir::ModuleOp module);
mlir::LogicalResult lowerIsHelper(mlir::ModuleOp module);
/// `maxWorkgroups` is as for `Ranges`.
mlir::LogicalResult lowerMemory(mlir::ModuleOp module, bool useMul24,
                                uint32_t maxWorkgroups = 0);
void narrowRelaxed(mlir::ModuleOp module);
void narrowIO(mlir::ModuleOp module);

} // namespace nir

#endif // IR3_DIALECT_NIR_LOWERING_PATTERNS_H
