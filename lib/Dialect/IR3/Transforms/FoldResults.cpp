//===- FoldResults.cpp - Take an instruction into a result ----------------===//
//
// These change what the instruction before gives, so it must have no other use.
// A comparison is copied instead: that is no longer, and one step shallower.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace ir3;
using adreno::Condition;
using adreno::SourceKind;
using adreno::Type;

static bool isComparison(InstOp inst) {
  Opcode opcode = inst.getOpcode();
  return opcode == Opcode::CmpsF || opcode == Opcode::CmpsS ||
         opcode == Opcode::CmpsU;
}

static bool inOneFile(InstOp a, InstOp b) {
  return getRegister(a->getResult(0)).file == getRegister(b->getResult(0)).file;
}

/// A copy of `inst`, beside it, with another opcode and result.
static InstOp recreate(InstOp inst, Opcode opcode, Register result,
                       PatternRewriter &rewriter) {
  llvm::SmallVector<Value, 4> values(inst->getOperands());
  llvm::SmallVector<Source, 3> sources;
  const InstDesc &desc = inst.desc();
  for (unsigned slot = 0; slot < inst.getInfo().numSrcs; ++slot)
    sources.emplace_back(llvm::ArrayRef(values).slice(desc.firstOperand(slot),
                                                      desc.sources[slot].size),
                         desc.sources[slot].modifiers);
  rewriter.setInsertionPoint(inst);
  return Builder(rewriter, inst.getLoc()).create(opcode, result, sources, desc);
}

/// (sat)max.f(x, x) -> x, with (sat) on the instruction that gives x
static LogicalResult foldSaturation(Inst<Opcode::MaxF> inst,
                                    PatternRewriter &rewriter) {
  Value input = inst.getSource(0u);
  if (!inst.fields().sat || input != inst.getSource(1) || !isPlainAlu(inst) ||
      inst.modifiers(0) != Modifiers() || inst.modifiers(1) != Modifiers())
    return rewriter.notifyMatchFailure(inst, "it does more than saturate");
  InstOp producer = getPlainProducer(input);
  if (!producer || !producer.getInfo().allowsSat ||
      !inOneFile(inst, producer) ||
      producer.getInfo().sourceKind != SourceKind::Float)
    return rewriter.notifyMatchFailure(inst, "the producer cannot saturate");
  if (!input.hasNUses(2))
    return rewriter.notifyMatchFailure(inst, "the source has other uses");
  rewriter.modifyOpInPlace(producer, [&] { producer.fields().sat = true; });
  rewriter.replaceOp(inst, input);
  return success();
}

/// absneg.f(neg mul.f(a, b)) -> mul.f(neg a, b), for users without modifiers
static LogicalResult foldNegatedProduct(Inst<Opcode::AbsnegF> inst,
                                        PatternRewriter &rewriter) {
  if (inst.fields().sat || inst.modifiers(0) != Modifiers{.neg = true} ||
      !isPlainAlu(inst))
    return rewriter.notifyMatchFailure(inst, "it does more than negate");
  auto product = inst.getSource(0u).getDefiningOp<Inst<Opcode::MulF>>();
  if (!product || product.fields().sat || !inOneFile(inst, product))
    return rewriter.notifyMatchFailure(inst, "the source is no plain product");
  if (!product->hasOneUse())
    return rewriter.notifyMatchFailure(inst, "the product has other uses");
  rewriter.modifyOpInPlace(
      product, [&] { product.modifiers(0).neg = !product.modifiers(0).neg; });
  rewriter.replaceOp(inst, product->getResult(0));
  return success();
}

/// The opcode that does what `producer` does and then converts as `cov` would.
static std::optional<Opcode> getConvertingOpcode(InstOp producer,
                                                 const adreno::Fields &cov) {
  Opcode opcode = producer.getOpcode();
  bool givesFloat = opcode == Opcode::BaryF ||
                    (producer.getInfo().sourceKind == SourceKind::Float &&
                     !isComparison(producer));
  // The size of a move's result is part of its type.
  if (opcode == Opcode::Mov || !producer.getInfo().allowsConvertingDst ||
      givesFloat != adreno::isFloat(cov.type))
    return std::nullopt;
  if (isComparison(producer))
    return opcode;
  if (converts(producer) || (!givesFloat && producer.fields().sat))
    return std::nullopt;
  if (givesFloat || adreno::isHalf(cov.type))
    return opcode;

  // An integer is widened by the sign of the opcode.
  bool isSigned = adreno::isSigned(cov.srcType);
  switch (opcode) {
  case Opcode::AddU:
  case Opcode::AddS:
    return isSigned ? Opcode::AddS : Opcode::AddU;
  case Opcode::SubU:
  case Opcode::SubS:
    return isSigned ? Opcode::SubS : Opcode::SubU;
  case Opcode::MulU24:
  case Opcode::MulS24:
  case Opcode::MullU:
    // These would keep the whole product.
    return std::nullopt;
  default:
    if (isSigned == (producer.getInfo().sourceKind == SourceKind::Signed))
      return opcode;
    return std::nullopt;
  }
}

/// Whether this only changes the size of a number, as a result can.
static bool isResize(InstOp inst) {
  const adreno::Fields &cov = inst.fields();
  return inst.getOpcode() == Opcode::Mov && cov.srcType != Type::U8 &&
         cov.type != Type::U8 && cov.rounding == adreno::Rounding::Zero &&
         adreno::isHalf(cov.srcType) != adreno::isHalf(cov.type) &&
         adreno::isFloat(cov.srcType) == adreno::isFloat(cov.type);
}

/// cov.f32f16(add.f(a, b)) -> add.f(a, b) with a half result
static LogicalResult foldConversion(Inst<Opcode::Mov> inst,
                                    PatternRewriter &rewriter) {
  if (!isResize(inst) || !isPlainAlu(inst))
    return rewriter.notifyMatchFailure(inst, "it is no plain change of size");
  InstOp producer = getPlainProducer(inst.getSource(0u));
  std::optional<Opcode> opcode =
      producer ? getConvertingOpcode(producer, inst.fields()) : std::nullopt;
  if (!opcode || !inOneFile(inst, producer))
    return rewriter.notifyMatchFailure(inst, "the producer cannot convert");
  if (!producer->hasOneUse() && !isComparison(producer))
    return rewriter.notifyMatchFailure(inst, "the source has other uses");
  rewriter.replaceOp(inst, recreate(producer, *opcode,
                                    getRegister(inst->getResult(0)), rewriter));
  return success();
}

static std::optional<Condition> getOpposite(InstOp comparison) {
  // In the order of adreno::Condition.
  constexpr Condition opposites[] = {Condition::GE, Condition::GT,
                                     Condition::LE, Condition::LT,
                                     Condition::NE, Condition::EQ};
  Condition condition = comparison.fields().condition;
  // NaN is neither less nor greater.
  if (comparison.getOpcode() == Opcode::CmpsF && condition < Condition::EQ)
    return std::nullopt;
  return opposites[unsigned(condition)];
}

/// cmps.ne(cmps.lt(a, b), 0) -> cmps.lt(a, b), and so for and.b into p0
static LogicalResult foldZeroTest(InstOp inst, PatternRewriter &rewriter,
                                  bool hasBitPredicates) {
  Condition test = inst.fields().condition;
  if (test < Condition::EQ || getImmediate(inst.getSource(1)) != 0u ||
      !isPlainAlu(inst))
    return rewriter.notifyMatchFailure(inst,
                                       "it is no plain test against zero");
  InstOp producer = getPlainProducer(inst.getSource(0u));
  Register result = getRegister(inst->getResult(0));
  if (!producer || !producer.getInfo().allowsPredicateDst ||
      !(result.isPredicate() || inOneFile(inst, producer)))
    return rewriter.notifyMatchFailure(inst,
                                       "the producer cannot write the result");
  // A predicate that is kept across blocks may have to be computed again, from
  // sources that would have to live as long.
  if (producer->getBlock() != inst->getBlock() && !producer->hasOneUse())
    return rewriter.notifyMatchFailure(inst,
                                       "the source is shared between blocks");

  std::optional<Condition> condition = producer.fields().condition;
  if (!isComparison(producer)) {
    if (!result.isPredicate() || !hasBitPredicates || test == Condition::EQ ||
        converts(producer))
      return rewriter.notifyMatchFailure(
          inst, "the bit operation cannot be the test");
  } else if (test == Condition::EQ) {
    condition = getOpposite(producer);
  }
  if (!condition)
    return rewriter.notifyMatchFailure(inst, "the comparison has no opposite");
  InstOp direct = recreate(producer, producer.getOpcode(), result, rewriter);
  direct.fields().condition = *condition;
  rewriter.replaceOp(inst, direct);
  return success();
}

/// The f16 bits of an f32 immediate, if they are the same number.
static std::optional<uint32_t> getHalfImmediate(Value value) {
  std::optional<uint32_t> bits = getImmediate(value);
  if (!bits)
    return std::nullopt;
  llvm::APFloat number(llvm::bit_cast<float>(*bits));
  bool inexact = false;
  number.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmTowardZero,
                 &inexact);
  if (inexact || number.isDenormal())
    return std::nullopt;
  return number.bitcastToAPInt().getZExtValue();
}

/// The half register that `value` is widened from, or null.
static Value getWidenedFloat(Value value) {
  InstOp cov = getDefiningInst(value, Opcode::Mov);
  return cov && isPlainAlu(cov) && cov.fields().srcType == Type::F16 &&
                 cov.fields().type == Type::F32
             ? cov.getSource(0u)
             : Value();
}

/// The blender takes a colour in half registers as well as in full ones.
static LogicalResult narrowColor(ExitOp exit, PatternRewriter &rewriter) {
  auto shader = exit->getParentOfType<ShaderOp>();
  llvm::MutableArrayRef<mlir::OpOperand> rest = exit->getOpOperands();
  for (auto [output, size] :
       llvm::zip(shader.getInfo().outputs, exit.getRunSizes())) {
    llvm::MutableArrayRef<mlir::OpOperand> run = rest.take_front(size);
    rest = rest.drop_front(size);
    auto values = llvm::map_range(run, [](auto &use) { return use.get(); });
    if (output.semantic != adreno::Semantic::Color ||
        llvm::none_of(values, getWidenedFloat) ||
        !llvm::all_of(values, [](Value value) {
          return getWidenedFloat(value) || getHalfImmediate(value) ||
                 value.getDefiningOp<UndefOp>();
        }))
      continue;
    Builder b(rewriter, exit.getLoc());
    rewriter.modifyOpInPlace(exit, [&] {
      for (mlir::OpOperand &use : run) {
        if (Value half = getWidenedFloat(use.get()))
          use.set(half);
        else if (std::optional<uint32_t> bits = getHalfImmediate(use.get()))
          use.set(b.imm(*bits, true));
        else
          use.set(b.undef(Register::general(true)));
      }
    });
    return success();
  }
  return rewriter.notifyMatchFailure(exit, "no colour is widened from halves");
}

void ir3::populateResultPatterns(RewritePatternSet &patterns,
                                 const adreno::GPU &gpu) {
  addPattern(patterns, "fold-saturation", foldSaturation);
  addPattern(patterns, "fold-negated-product", foldNegatedProduct);
  if (gpu.hasConvertingAlu)
    addPattern(patterns, "fold-conversion", foldConversion);
  addPattern<Inst<Opcode::CmpsS>>(patterns, "fold-zero-test",
                                  [has = gpu.bitopsCanWritePredicates](
                                      InstOp inst, PatternRewriter &rewriter) {
                                    return foldZeroTest(inst, rewriter, has);
                                  });
}

void ir3::populateColorPatterns(RewritePatternSet &patterns,
                                const adreno::GPU &gpu) {
  if (gpu.mergedRegisters)
    addPattern(patterns, "narrow-color", narrowColor);
}
