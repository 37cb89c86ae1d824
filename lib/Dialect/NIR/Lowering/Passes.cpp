//===- Passes.cpp - The passes that apply the lowering patterns -----------===//
//
// Each checks its options and builds its patterns once, when the pass manager
// initializes it.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Lowering/Passes.h"
#include "AluRules.h"
#include "Dialect/NIR/IR/RequireFunctions.h"

namespace nir {
#define GEN_PASS_DEF_LOWERGEOMETRYPASS
#define GEN_PASS_DEF_LOWERISHELPERPASS
#define GEN_PASS_DEF_NARROWRELAXEDPASS
#define GEN_PASS_DEF_NARROWIOPASS
#define GEN_PASS_DEF_SCALARIZEPASS
#define GEN_PASS_DEF_LOWERMEMORYPASS
#define GEN_PASS_DEF_LOWERPASS
#include "Dialect/NIR/Lowering/Passes.h.inc"
} // namespace nir

using namespace nir;

const AluRule *nir::findAluRule(Opcode opcode) {
  for (ArrayRef<AluRule> rules :
       {getIntegerRules(), getDivisionRules(), getFloatRules()})
    for (const AluRule &rule : rules)
      if (rule.opcode == opcode)
        return &rule;
  return nullptr;
}

void nir::addAluRule(RewritePatternSet &patterns, const AluRule &rule,
                     ExpansionCondition condition) {
  addExpansion(patterns,
               mlir::StringAttr::get(patterns.getContext(),
                                     "expand-" + stringifyOpcode(rule.opcode)),
               rule.opcode, std::move(condition),
               [expand = rule.expand](Builder &b, Operation *op) {
                 return expand(b, AluOp(op));
               });
}

bool nir::hasExpansion(Opcode opcode) { return findAluRule(opcode); }

void nir::populateExpandPatterns(RewritePatternSet &patterns,
                                 const LoweringOptions &options) {
  for (ArrayRef<AluRule> rules :
       {getIntegerRules(), getDivisionRules(), getFloatRules()})
    for (const AluRule &rule : rules)
      if (options.expands(rule.opcode))
        addAluRule(patterns, rule, rule.condition);
}

void nir::populateLoweringPatterns(RewritePatternSet &patterns,
                                   const LoweringOptions &options) {
  populateScalarizePatterns(patterns);
  loweringExtensions.populate(patterns.getContext(), patterns);
  if (options.shuffleDerivatives)
    populateDerivativePatterns(patterns);
  if (options.ballotSize)
    populateSubgroupPatterns(patterns, options);
  populateSystemValuePatterns(patterns, options);
  if (options.simplifyAccesses) {
    populateAccessPatterns(patterns, options.hasByteVectors);
    populateAtomicPatterns(patterns, options.splitInt64);
  }
  if (options.simplifyTextures)
    populateTexturePatterns(patterns, options.hasProjection);
  if (options.expandCubeGradients)
    populateCubeGradientPatterns(patterns);
  if (options.splitInt64)
    populateInt64Patterns(patterns);
  if (options.minIntWidth > 8)
    populateWidenPatterns(patterns, options.minIntWidth);
  populateExpandPatterns(patterns, options);
}

Lowering &LoweringCache::get(MLIRContext *context,
                             const LoweringOptions &options,
                             function_ref<void(RewritePatternSet &)> addOwn) {
  for (auto &[known, lowering] : lowerings)
    if (known == options)
      return lowering;
  RewritePatternSet patterns(context);
  populateLoweringPatterns(patterns, options);
  if (addOwn)
    addOwn(patterns);
  return lowerings.emplace_back(options, std::move(patterns)).second;
}

namespace {
struct LowerGeometryPass : nir::impl::LowerGeometryPassBase<LowerGeometryPass> {
  void runOnOperation() override {
    if (failed(requireFunctions(getOperation())) ||
        failed(lowerGeometry(getOperation())))
      signalPassFailure();
  }
};

struct LowerIsHelperPass : nir::impl::LowerIsHelperPassBase<LowerIsHelperPass> {
  void runOnOperation() override {
    if (failed(requireFunctions(getOperation())) ||
        failed(lowerIsHelper(getOperation())))
      signalPassFailure();
  }
};

struct ScalarizePass : nir::impl::ScalarizePassBase<ScalarizePass> {
  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet patterns(context);
    populateScalarizePatterns(patterns);
    lowering.emplace(std::move(patterns));
    return success();
  }

  void runOnOperation() override {
    if (failed(requireFunctions(getOperation())) || !lowering ||
        failed(lowering->run(getOperation())))
      signalPassFailure();
  }

  std::optional<Lowering> lowering;
};

struct NarrowRelaxedPass : nir::impl::NarrowRelaxedPassBase<NarrowRelaxedPass> {
  void runOnOperation() override {
    if (failed(requireFunctions(getOperation())))
      return signalPassFailure();
    narrowRelaxed(getOperation());
  }
};

struct NarrowIOPass : nir::impl::NarrowIOPassBase<NarrowIOPass> {
  void runOnOperation() override {
    if (failed(requireFunctions(getOperation())))
      return signalPassFailure();
    narrowIO(getOperation());
  }
};

struct LowerMemoryPass : nir::impl::LowerMemoryPassBase<LowerMemoryPass> {
  using LowerMemoryPassBase::LowerMemoryPassBase;

  void runOnOperation() override {
    if (failed(requireFunctions(getOperation())) ||
        failed(lowerMemory(getOperation(), useMul24)))
      signalPassFailure();
  }
};

struct LowerPass : nir::impl::LowerPassBase<LowerPass> {
  using LowerPassBase::LowerPassBase;

  mlir::FailureOr<LoweringOptions> readOptions(MLIRContext *context);

  LogicalResult initialize(MLIRContext *context) override {
    mlir::FailureOr<LoweringOptions> options = readOptions(context);
    if (failed(options))
      return failure();
    RewritePatternSet patterns(context);
    populateLoweringPatterns(patterns, *options);
    lowering.emplace(std::move(patterns));
    return success();
  }

  void runOnOperation() override {
    if (failed(requireFunctions(getOperation())) || !lowering ||
        failed(lowering->run(getOperation())))
      signalPassFailure();
  }

  std::optional<Lowering> lowering;
};
} // namespace

mlir::FailureOr<LoweringOptions> LowerPass::readOptions(MLIRContext *context) {
  auto refuse = [&](const llvm::Twine &message) -> LogicalResult {
    return emitError(mlir::UnknownLoc::get(context), "nir-lower: " + message);
  };
  LoweringOptions options{.splitInt64 = splitInt64,
                          .minIntWidth = minIntWidth,
                          .ballotSize = ballotSize,
                          .subgroupSize = subgroupSize,
                          .hasRelativeShuffles = hasRelativeShuffles,
                          .hasQuadShuffles = hasQuadShuffles,
                          .hasScans = hasScans,
                          .simplifyAccesses = simplifyAccesses,
                          .simplifyTextures = simplifyTextures,
                          .shuffleDerivatives = shuffleDerivatives,
                          .hasShuffles = hasShuffles,
                          .hasClusters = hasClusters,
                          .hasByteVectors = hasByteVectors,
                          .expandCubeGradients = expandCubeGradients,
                          .hasProjection = hasProjection};
  if (!llvm::is_contained({8u, 16u, 32u}, options.minIntWidth))
    return refuse("min-int-width must be 8, 16 or 32");
  if (!llvm::is_contained({0u, 32u, 64u, 128u}, options.ballotSize))
    return refuse("ballot-size must be 32, 64 or 128");
  if (options.subgroupSize && (!llvm::isPowerOf2_32(options.subgroupSize) ||
                               options.subgroupSize > options.ballotSize))
    return refuse("subgroup-size must be a power of two, up to ballot-size");

  for (const std::string &name : expand) {
    std::optional<Opcode> opcode = symbolizeOpcode(name);
    if (!opcode || !hasExpansion(*opcode))
      return refuse("there is no expansion of '" + name + "'");
    options.expand(*opcode);
  }
  for (const std::string &name : systemValues) {
    std::optional<SystemValue> kind = symbolizeSystemValue(name);
    if (!kind || !hasDerivation(*kind))
      return refuse("the system value '" + name + "' cannot be derived");
    options.derive(*kind);
  }
  return options;
}
