//===- ApplyPDLL.cpp - Rewrite patterns without a C++ build ---------------===//
//
// PDL matches attributes, but nir keeps constants and flags in native
// properties. The helpers here let a pattern reach them, and each pattern is
// edited to treat flags as the algebraic rules do.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Passes.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Rules/Rewriter.h"
#include "Support/FrontEnd.h"
#include "Support/Nesting.h"

#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDL/IR/PDLOps.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Rewrite/PatternApplicator.h"

#include <deque>

namespace ir3 {
#define GEN_PASS_DEF_APPLYPDLL
#include "Compiler/Passes.h.inc"
} // namespace ir3

using namespace mlir;

static constexpr StringLiteral prelude =
    "Constraint IsConstant(value: Value, number: Attr); "
    "Constraint IsInexact(alu: Op); "
    "Constraint Permits(alu: Op, permissions: Attr); "
    "Constraint HasOneUse(value: Value); "
    "Rewrite Constant(number: Attr) -> Value; ";

/// The type and bits of a scalar attribute.
static std::optional<std::pair<Type, uint64_t>> getNumber(Attribute attribute) {
  auto typed = dyn_cast_or_null<TypedAttr>(attribute);
  if (!typed || !nir::isScalar(typed.getType()))
    return std::nullopt;
  APInt bits;
  if (auto real = dyn_cast<FloatAttr>(attribute))
    bits = real.getValue().bitcastToAPInt();
  else if (auto integer = dyn_cast<IntegerAttr>(attribute))
    bits = integer.getValue();
  else
    return std::nullopt;
  return std::pair{typed.getType(), bits.getZExtValue()};
}

/// The permissions in a string such as "nsz, unflushed".
static std::optional<nir::Permission> getPermissions(Attribute attribute) {
  auto text = dyn_cast_or_null<StringAttr>(attribute);
  if (!text)
    return std::nullopt;
  nir::Permission all = nir::Permission::None;
  for (StringRef name : llvm::split(text, ',')) {
    std::optional<nir::Permission> one =
        nir::rules::parsePermission(name.trim());
    if (!one)
      return std::nullopt;
    all = all | *one;
  }
  return all;
}

/// The outcome of a constraint, with the reason for a watcher.
static LogicalResult require(PatternRewriter &rewriter, bool holds,
                             const Twine &reason) {
  return holds ? success()
               : ir3::RewriteReporter(rewriter.getContext())
                     .refuse<LogicalResult>(reason);
}

static LogicalResult isConstant(PatternRewriter &rewriter, Value value,
                                Attribute attribute) {
  auto number = getNumber(attribute);
  return require(rewriter,
                 number && value.getType() == number->first &&
                     nir::getConstantBits(value) == number->second,
                 "IsConstant does not hold");
}

static LogicalResult requirePermissions(PatternRewriter &rewriter,
                                        Operation *op, nir::Permission needed) {
  auto alu = dyn_cast<nir::AluOp>(op);
  return require(rewriter, alu && alu.permits(needed),
                 "a flag or the float controls withhold a permission");
}

static LogicalResult isInexact(PatternRewriter &rewriter, Operation *op) {
  return requirePermissions(rewriter, op,
                            nir::Permission::Fast | nir::Permission::Unflushed);
}

static LogicalResult permits(PatternRewriter &rewriter, Operation *op,
                             Attribute names) {
  return requirePermissions(rewriter, op, *getPermissions(names));
}

static LogicalResult hasOneUse(PatternRewriter &rewriter, Value value) {
  return require(rewriter, value.hasOneUse(), "HasOneUse does not hold");
}

static Value buildConstant(PatternRewriter &rewriter, Attribute attribute) {
  auto [type, bits] = *getNumber(attribute);
  return nir::Builder(rewriter, rewriter.getUnknownLoc()).constant(type, bits);
}

/// What is wrong with `op`, if PDL's interpreter would abort on it.
static std::optional<std::string> findFault(Operation *op) {
  if (auto matched = dyn_cast<pdl::OperationOp>(op)) {
    std::optional<StringRef> name = matched.getOpName();
    if (name && !RegisteredOperationName::lookup(*name, op->getContext()))
      return ("unknown op '" + *name + "'").str();
  }
  if (!isa<pdl::ApplyNativeConstraintOp, pdl::ApplyNativeRewriteOp>(op))
    return std::nullopt;
  StringRef name = op->getAttrOfType<StringAttr>("name");
  if (!prelude.contains((" " + name + "(").str()))
    return ("'" + name + "' needs C++, so it must come from a plugin").str();
  auto literal = op->getOperands().back().getDefiningOp<pdl::AttributeOp>();
  Attribute value = literal ? literal.getValueAttr() : nullptr;
  if (name == "Constant" && !getNumber(value))
    return R"(Constant takes a literal scalar, such as attr<"1.0 : f32">)";
  if (name == "Permits" && !getPermissions(value))
    return R"(Permits takes a list, such as attr<"\"nsz, unflushed\"">)";
  return std::nullopt;
}

/// PDLL takes an op that is written as an operand for all of its results, and
/// PDL cannot tell where one such range ends. Among several operands, an op
/// therefore stands for its first result.
static void takeFirstResults(pdl::OperationOp op) {
  if (op.getOperandValues().size() < 2)
    return;
  OpBuilder builder(op);
  for (OpOperand &operand : op.getOperandValuesMutable())
    if (auto all = operand.get().getDefiningOp<pdl::ResultsOp>();
        all && !all.getIndex())
      operand.set(pdl::ResultOp::create(builder, all.getLoc(),
                                        builder.getType<pdl::ValueType>(),
                                        all.getParent(), 0));
}

//===----------------------------------------------------------------------===//
// Flags
//===----------------------------------------------------------------------===//

static LogicalResult isPlain(PatternRewriter &rewriter, Operation *op) {
  auto alu = dyn_cast<nir::AluOp>(op);
  return require(rewriter, !alu || nir::rules::isPlain(alu.getFlags()),
                 "a flag changes the meaning of an op");
}

/// The flags for an op that does the work of all of `matched`.
static LogicalResult mergeFlags(PatternRewriter &rewriter,
                                PDLResultList &results,
                                ArrayRef<PDLValue> matched) {
  std::optional<nir::AluFlags> flags;
  for (const PDLValue &op : matched)
    if (auto alu = dyn_cast<nir::AluOp>(op.cast<Operation *>()))
      flags =
          nir::mergePrecision(flags.value_or(alu.getFlags()), alu.getFlags());
  results.push_back(rewriter.getI32IntegerAttr(
      unsigned(flags.value_or(nir::AluFlags::None))));
  return success();
}

static void addFlags(PatternRewriter &, Operation *op, Attribute flags) {
  if (auto alu = dyn_cast<nir::AluOp>(op))
    alu.setFlags(alu.getFlags() |
                 nir::AluFlags(cast<IntegerAttr>(flags).getInt()));
}

/// Makes the pattern match only plain ops, and give their flags to those that
/// it builds. The flags are read first, since the rewrite may erase the ops.
static void keepFlags(pdl::PatternOp pattern) {
  pdl::RewriteOp rewrite = pattern.getRewriter();
  ImplicitLocOpBuilder builder(pattern.getLoc(), rewrite);
  SmallVector<Value> matched;
  for (auto op : pattern.getBodyRegion().getOps<pdl::OperationOp>())
    matched.push_back(op);
  for (Value op : matched)
    pdl::ApplyNativeConstraintOp::create(builder, TypeRange(), "IsPlain", op);

  Block &body = rewrite.getBodyRegion().front();
  builder.setInsertionPointToStart(&body);
  Value flags =
      pdl::ApplyNativeRewriteOp::create(
          builder, builder.getType<pdl::AttributeType>(), "MergeFlags", matched)
          .getResult(0);
  for (auto built : body.getOps<pdl::OperationOp>()) {
    builder.setInsertionPointAfter(built);
    pdl::ApplyNativeRewriteOp::create(builder, TypeRange(), "AddFlags",
                                      ValueRange{built, flags});
  }
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

namespace {

/// Each pattern is compiled alone, so that a watcher can tell them apart.
struct NamedPattern {
  ir3::RewriteInfo info;
  unsigned benefit;
  /// Empty if the root may be any op.
  std::string root;
  FrozenRewritePatternSet compiled;
};

struct ApplyPDLLPass : ir3::impl::ApplyPDLLBase<ApplyPDLLPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<nir::NirDialect>();
  }

  LogicalResult initialize(MLIRContext *context) override;

  void runOnOperation() override;

  /// By falling benefit, and then as written.
  std::vector<NamedPattern> patterns;
};

} // namespace

/// Takes `pattern` out of its module.
static NamedPattern compile(pdl::PatternOp pattern, StringRef file) {
  std::string place = file.str();
  if (auto at = pattern.getLoc()->findInstanceOf<FileLineColRange>()) {
    // The main file reaches `mlir-pdll` under another name.
    if (at.getFilename().strref().ends_with(".pdll"))
      place = at.getFilename().str();
    place += ":" + llvm::utostr(at.getStartLine());
  }
  NamedPattern named{{pattern.getSymName().value_or(place).str(), place},
                     pattern.getBenefit()};
  if (Value root = pattern.getRewriter().getRoot())
    if (auto op = root.getDefiningOp<pdl::OperationOp>())
      named.root = op.getOpName().value_or("");

  keepFlags(pattern);
  OwningOpRef<ModuleOp> module = ModuleOp::create(pattern.getLoc());
  pattern->moveBefore(module->getBody(), module->end());
  PDLPatternModule rules(std::move(module));
  rules.registerConstraintFunction("IsConstant", isConstant);
  rules.registerConstraintFunction("IsInexact", isInexact);
  rules.registerConstraintFunction("IsPlain", isPlain);
  rules.registerConstraintFunction("Permits", permits);
  rules.registerConstraintFunction("HasOneUse", hasOneUse);
  rules.registerRewriteFunction("Constant", buildConstant);
  rules.registerRewriteFunction("MergeFlags", PDLRewriteFunction(mergeFlags));
  rules.registerRewriteFunction("AddFlags", addFlags);
  named.compiled = RewritePatternSet(std::move(rules));
  return named;
}

void ApplyPDLLPass::runOnOperation() {
  std::deque<PatternApplicator> applicators;
  for (const NamedPattern &pattern : patterns)
    applicators.emplace_back(pattern.compiled).applyDefaultCostModel();
  ir3::RewriteReporter reporter(&getContext());
  PatternRewriter rewriter(&getContext());
  getOperation().getBody()->walk([&](Operation *op) {
    for (auto [pattern, applicator] : llvm::zip(patterns, applicators)) {
      if (!pattern.root.empty() && pattern.root != op->getName().getStringRef())
        continue;
      if (succeeded(reporter.attempt(
              op, [&] { return pattern.info; },
              [&] { return applicator.matchAndRewrite(op, rewriter); })))
        return;
    }
  });
}

LogicalResult ApplyPDLLPass::initialize(MLIRContext *context) {
  auto fail = [&](const Twine &message) {
    return emitError(UnknownLoc::get(context), message);
  };
  if (file.empty())
    return fail("apply-pdll needs a file, as in apply-pdll{file=rules.pdll}");
  llvm::Expected<std::string> text =
      ir3::compilePDLL(file, prelude, *includeDirs);
  if (!text)
    return fail(toString(text.takeError()));
  if (ir3::findExcessNesting(*text))
    return fail(file + ": " + ir3::ExcessNesting::getMessage());
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(*text, context);
  if (!module)
    return failure();
  std::optional<std::string> fault;
  module->walk([&](Operation *op) { fault = fault ? fault : findFault(op); });
  if (fault)
    return fail(file + ": " + *fault);

  module->walk(takeFirstResults);
  module->walk([](pdl::ResultsOp all) {
    if (all.use_empty())
      all.erase();
  });
  patterns.clear();
  for (auto pattern :
       llvm::make_early_inc_range(module->getOps<pdl::PatternOp>())) {
    auto place =
        llvm::partition_point(patterns, [&](const NamedPattern &other) {
          return other.benefit >= pattern.getBenefit();
        });
    patterns.insert(place, compile(pattern, file));
  }
  return success();
}
