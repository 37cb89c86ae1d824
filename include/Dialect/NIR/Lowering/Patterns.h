//===- Patterns.h - The lowerings, as families of patterns ----------------===//
//
// A target describes what it lacks in `LoweringOptions`, builds a `Lowering`
// once from the patterns, and runs that on each shader.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_LOWERING_PATTERNS_H
#define IR3_DIALECT_NIR_LOWERING_PATTERNS_H

#include "Dialect/NIR/IR/Enums.h"
#include "Shader/Layout.h"
#include "Support/Extensions.h"
#include "Support/Patterns.h"
#include "mlir/IR/BuiltinOps.h"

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
  bool hasShuffles = false;
  bool hasClusters = false;
  bool hasByteVectors = false;
  bool expandCubeGradients = false;
  bool hasProjection = false;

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

/// A plugin's lowerings join those of every back end. Among patterns of equal
/// benefit, only scalarization comes before them.
inline constexpr ir3::ExtensionPoint<mlir::RewritePatternSet &>
    loweringExtensions{"nir-lower"};

/// Those of plugins and every family that `options` asks for, in the order in
/// which they must be tried: all others expect scalars, and expansions expect
/// legal widths.
void populateLoweringPatterns(mlir::RewritePatternSet &patterns,
                              const LoweringOptions &options);

void populateScalarizePatterns(mlir::RewritePatternSet &patterns);
void populateAccessPatterns(mlir::RewritePatternSet &patterns,
                            bool hasByteVectors = false);
void populateAtomicPatterns(mlir::RewritePatternSet &patterns, bool splitInt64);
void populateTexturePatterns(mlir::RewritePatternSet &patterns,
                             bool hasProjection = false);
void populateCubeGradientPatterns(mlir::RewritePatternSet &patterns);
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

/// Applies patterns in one forward walk that also visits the ops which they
/// build, and then erases the values that they left unused.
///
/// The patterns for an op are tried by benefit, and then in the order in which
/// they were added. The walk goes on from where the root was, so it misses ops
/// that are inserted further up. A pattern must not erase an op that holds its
/// root. One that keeps matching its own output is reported.
class Lowering {
public:
  explicit Lowering(mlir::RewritePatternSet &&patterns)
      : patterns(std::move(patterns), /*areOptional=*/false) {}

  mlir::LogicalResult run(mlir::Operation *root);

private:
  ir3::PatternTable patterns;
};

/// One `Lowering` for each set of options so far. A GPU has two or three.
class LoweringCache {
public:
  /// `addOwn` adds a target's patterns, which are tried after the common ones
  /// of equal benefit.
  Lowering &
  get(mlir::MLIRContext *context, const LoweringOptions &options,
      llvm::function_ref<void(mlir::RewritePatternSet &)> addOwn = {});
  void clear() { lowerings.clear(); }

private:
  std::vector<std::pair<LoweringOptions, Lowering>> lowerings;
};

/// Marks the bindings whose descriptors `layout` lets be unwritten, so that no
/// pass speculates an access through them.
void markPartiallyBound(mlir::ModuleOp module,
                        const ir3::PipelineLayout &layout);

/// Gives every explicit access to a uniform or storage buffer the buffer's size
/// as its `bound`, for hardware that checks none.
void boundBufferAccesses(mlir::ModuleOp module);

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
