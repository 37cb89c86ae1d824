//===- ApplyPDLL.cpp - Rewrite patterns without a C++ build ---------------===//
//
// PDL matches attributes, but nir keeps constants and flags in native
// properties. The helpers here let a pattern reach them.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Passes.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Support/FrontEnd.h"
#include "Support/Nesting.h"

#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDL/IR/PDLOps.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace ir3 {
#define GEN_PASS_DEF_APPLYPDLL
#include "Compiler/Passes.h.inc"
} // namespace ir3

using namespace mlir;

static constexpr StringLiteral prelude =
    "Constraint IsConstant(value: Value, number: Attr); "
    "Constraint IsInexact(alu: Op); "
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

static LogicalResult isConstant(PatternRewriter &, Value value,
                                Attribute attribute) {
  auto number = getNumber(attribute);
  return success(number && value.getType() == number->first &&
                 nir::getConstantBits(value) == number->second);
}

static LogicalResult isInexact(PatternRewriter &, Operation *op) {
  auto alu = dyn_cast<nir::AluOp>(op);
  return success(alu && alu.permits(nir::Permission::Fast));
}

static LogicalResult hasOneUse(PatternRewriter &, Value value) {
  return success(value.hasOneUse());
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
  if (name != "Constant")
    return std::nullopt;
  auto literal = op->getOperand(0).getDefiningOp<pdl::AttributeOp>();
  if (!literal || !getNumber(literal.getValueAttr()))
    return R"(Constant takes a literal scalar, such as attr<"1.0 : f32">)";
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

namespace {

struct ApplyPDLLPass : ir3::impl::ApplyPDLLBase<ApplyPDLLPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<nir::NirDialect>();
  }

  LogicalResult initialize(MLIRContext *context) override;

  void runOnOperation() override {
    walkAndApplyPatterns(getOperation(), patterns);
  }

  FrozenRewritePatternSet patterns;
};

} // namespace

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
  PDLPatternModule rules(std::move(module));
  rules.registerConstraintFunction("IsConstant", isConstant);
  rules.registerConstraintFunction("IsInexact", isInexact);
  rules.registerConstraintFunction("HasOneUse", hasOneUse);
  rules.registerRewriteFunction("Constant", buildConstant);
  patterns = RewritePatternSet(std::move(rules));
  return success();
}
