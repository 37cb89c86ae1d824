//===- Ranges.cpp - Known bits and bounds of integers ---------------------===//
//
// Each op's rule gives bounds, bits or both, and each then tightens the other.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Ranges.h"

#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/Kernel.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace nir;

static uint64_t lowBits(unsigned count) {
  return llvm::maskTrailingOnes<uint64_t>(std::min(count, 64u));
}

/// Makes the bounds and the bits agree.
static Range tighten(Range range) {
  range.min = std::max(range.min, range.ones);
  range.max = std::min(range.max, range.maybeOnes);
  range.max &= ~lowBits(range.getTrailingZeros());
  uint64_t varying = lowBits(llvm::bit_width(range.min ^ range.max));
  range.maybeOnes &= range.max | varying;
  range.ones |= range.max & ~varying;
  return range;
}

Range Range::between(uint64_t min, uint64_t max) {
  return tighten({min, max, ~uint64_t(0), 0});
}

Range Range::anything(ScalarType type) {
  uint64_t mask = lowBits(getBitWidth(type));
  return {0, mask, mask, 0};
}

Range Range::unite(const Range &other) const {
  return {std::min(min, other.min), std::max(max, other.max),
          maybeOnes | other.maybeOnes, ones & other.ones};
}

static Range decide(bool isAlways, bool isNever) {
  return {isAlways, !isNever, !isNever, isAlways};
}

/// The bits of a + b + carry: one is known where both inputs and the carry into
/// it are, which the least and the greatest sum show.
static Range addBits(const Range &a, const Range &b, bool carry,
                     uint64_t mask) {
  uint64_t least = a.ones + b.ones + carry;
  uint64_t most = a.maybeOnes + b.maybeOnes + carry;
  uint64_t unknown = (a.maybeOnes ^ a.ones) | (b.maybeOnes ^ b.ones);
  unknown |= (least ^ a.ones ^ b.ones) ^ (most ^ a.maybeOnes ^ b.maybeOnes);
  return {0, mask, (least | unknown) & mask, least & ~unknown & mask};
}

static Range complement(const Range &a, uint64_t mask) {
  return {mask - a.max, mask - a.min, mask & ~a.ones, mask & ~a.maybeOnes};
}

static Range add(const Range &a, const Range &b, bool carry, uint64_t mask) {
  Range sum = addBits(a, b, carry, mask);
  auto wraps = [&](uint64_t x, uint64_t y) {
    return carry ? x >= mask - y : x > mask - y;
  };
  if (wraps(a.min, b.min) == wraps(a.max, b.max)) {
    sum.min = (a.min + b.min + carry) & mask;
    sum.max = (a.max + b.max + carry) & mask;
  }
  return sum;
}

static Range multiply(const Range &a, const Range &b, uint64_t mask) {
  uint64_t zeros = lowBits(a.getTrailingZeros() + b.getTrailingZeros());
  Range product{0, mask, mask & ~zeros, 0};
  std::optional<uint64_t> most = llvm::checkedMulUnsigned(a.max, b.max);
  if (most && *most <= mask) {
    product.min = a.min * b.min;
    product.max = *most;
  }
  return product;
}

static Range shiftLeft(const Range &a, const Range &count, unsigned width) {
  uint64_t mask = lowBits(width);
  if (count.max >= width)
    return {0, mask, mask & ~lowBits(a.getTrailingZeros()), 0};
  uint64_t least = uint64_t(1) << count.min, most = uint64_t(1) << count.max;
  Range result = multiply(a, {least, most, mask & -least, 0}, mask);
  if (count.isConstant()) {
    result.maybeOnes = a.maybeOnes << count.min & mask;
    result.ones = a.ones << count.min & mask;
  }
  return result;
}

static Range shiftRight(const Range &a, const Range &count, unsigned width) {
  if (count.max >= width)
    return Range::between(0, a.max);
  if (!count.isConstant())
    return Range::between(a.min >> count.max, a.max >> count.min);
  unsigned by = count.min;
  return {a.min >> by, a.max >> by, a.maybeOnes >> by, a.ones >> by};
}

static Range maskWith(const Range &a, const Range &b) {
  return {0, std::min(a.max, b.max), a.maybeOnes & b.maybeOnes,
          a.ones & b.ones};
}

/// The unsigned op that agrees with a signed one where no operand is negative.
static Opcode getUnsignedTwin(Opcode opcode) {
  switch (opcode) {
  case Opcode::IDiv:
    return Opcode::UDiv;
  case Opcode::IRem:
  case Opcode::IMod:
    return Opcode::UMod;
  case Opcode::IMin:
    return Opcode::UMin;
  case Opcode::IMax:
    return Opcode::UMax;
  case Opcode::IShr:
    return Opcode::UShr;
  case Opcode::ILt:
    return Opcode::ULt;
  case Opcode::IGe:
    return Opcode::UGe;
  case Opcode::SExt:
    return Opcode::ZExt;
  default:
    return opcode;
  }
}

static Range transfer(const AluSignature &op, ArrayRef<Range> operands) {
  const Range &a = operands[0], &b = operands[operands.size() > 1];
  unsigned width = getBitWidth(op.source);
  uint64_t mask = lowBits(getBitWidth(op.result));
  Range unknown = Range::anything(op.result);
  bool isNatural = a.fitsIn(width - 1) && b.fitsIn(width - 1);
  bool differ = a.max < b.min || b.max < a.min || (a.ones & ~b.maybeOnes) ||
                (b.ones & ~a.maybeOnes);

  switch (isNatural ? getUnsignedTwin(op.opcode) : op.opcode) {
  case Opcode::IAdd:
    return add(a, b, /*carry=*/false, mask);
  case Opcode::ISub:
    return add(a, complement(b, mask), /*carry=*/true, mask);
  case Opcode::INeg:
    return add(Range::exactly(0), complement(a, mask), /*carry=*/true, mask);
  case Opcode::IMul:
    return multiply(a, b, mask);
  case Opcode::IMul24:
  case Opcode::UMul24:
    return multiply(a.fitsIn(23) ? a : unknown, b.fitsIn(23) ? b : unknown,
                    mask);
  case Opcode::UMulHigh:
    return Range::between(0, evaluate(op, {a.max, b.max}));
  case Opcode::UDiv:
    return b.min ? Range::between(a.min / b.max, a.max / b.min) : unknown;
  case Opcode::UMod:
    return b.min ? Range::between(0, std::min(a.max, b.max - 1)) : unknown;
  case Opcode::UMin:
    return Range::between(std::min(a.min, b.min), std::min(a.max, b.max));
  case Opcode::UMax:
    return Range::between(std::max(a.min, b.min), std::max(a.max, b.max));
  case Opcode::IMax:
    if (!a.fitsIn(width - 1) && !b.fitsIn(width - 1))
      return unknown;
    return Range::between(0, mask >> 1);
  case Opcode::UAddCarry:
    return decide(false, a.max <= mask - b.max);
  case Opcode::INot:
    return complement(a, mask);
  case Opcode::IAnd:
    return maskWith(a, b);
  case Opcode::IOr:
    return {std::max(a.min, b.min), llvm::SaturatingAdd(a.max, b.max),
            a.maybeOnes | b.maybeOnes, a.ones | b.ones};
  case Opcode::IXor:
    return {0, mask, (a.maybeOnes | b.maybeOnes) & ~(a.ones & b.ones),
            (a.ones & ~b.maybeOnes) | (b.ones & ~a.maybeOnes)};
  case Opcode::IShl:
    return shiftLeft(a, b, width);
  case Opcode::UShr:
    return shiftRight(a, b, width);
  case Opcode::UBfe:
    return Range::between(0,
                          lowBits(std::min<uint64_t>(operands[2].max, width)));
  case Opcode::BitCount:
    return Range::between(0, llvm::popcount(a.maybeOnes));
  case Opcode::IEq:
    return decide(false, differ);
  case Opcode::INe:
    return decide(differ, false);
  case Opcode::ULt:
  case Opcode::USubBorrow:
    return decide(a.max < b.min, a.min >= b.max);
  case Opcode::UGe:
    return decide(a.min >= b.max, a.max < b.min);
  case Opcode::Select:
    return a.isConstant() ? operands[a.min ? 1 : 2] : b.unite(operands[2]);
  case Opcode::ZExt:
    return a;
  case Opcode::Trunc:
    return a.max <= mask ? a : maskWith(a, Range::exactly(mask));
  case Opcode::Pack:
    return {0, mask, a.maybeOnes | b.maybeOnes << width,
            a.ones | b.ones << width};
  case Opcode::UnpackHigh:
    return shiftRight(a, Range::exactly(width / 2), width);
  default:
    return unknown;
  }
}

Range nir::evaluate(const AluSignature &op, ArrayRef<Range> operands) {
  if (llvm::all_of(operands, [](const Range &r) { return r.isConstant(); })) {
    SmallVector<uint64_t, 4> bits;
    for (const Range &operand : operands)
      bits.push_back(operand.min);
    if (std::optional<uint64_t> result = fold(op, bits))
      return Range::exactly(*result);
  }
  if (isFloat(op.source) || isFloat(op.result))
    return Range::anything(op.result);
  return tighten(transfer(op, operands));
}

Ranges::Ranges(Operation *op, uint32_t maxWorkgroups)
    : info(getShaderInfo(op)), maxWorkgroups(0) {
  // OpenCL sets no limit on the number of groups.
  if (info.stage != Stage::Compute || isKernel(op))
    return;
  this->maxWorkgroups = maxWorkgroups;
  // nir-limit-workgroups leaves this.
  for (; op && !maxWorkgroups; op = op->getParentOp())
    if (isa<ModuleOp>(op))
      if (auto count = op->getAttrOfType<IntegerAttr>("nir.max_workgroups"))
        this->maxWorkgroups = count.getValue().getZExtValue();
}

Range Ranges::get(Value value, unsigned depth) {
  constexpr unsigned maxDepth = 24;
  if (std::optional<uint64_t> bits = getConstantBits(value))
    return Range::exactly(*bits);
  if (auto found = known.find(value); found != known.end())
    return found->second;
  ScalarType type = getScalarType(value.getType());
  if (isFloat(type) || depth > maxDepth)
    return Range::anything(type);
  Range range = compute(value, depth + 1);
  return known[value] = range;
}

static bool isNotNaN(uint64_t bits, Type type) {
  return !std::isnan(decodeFloat(bits, getScalarType(type)));
}

/// Follows at most `budget` ops, which is enough for an unrolled maximum.
static bool followsFromNumbers(Value value, unsigned &budget) {
  if (std::optional<uint64_t> bits = getConstantBits(value))
    return isNotNaN(*bits, value.getType());
  auto op = value.getDefiningOp<AluOp>();
  if (!op || !budget)
    return false;
  --budget;
  if (isa<FMinOp, FMaxOp>(op))
    return followsFromNumbers(op.getOperand(0), budget) ||
           followsFromNumbers(op.getOperand(1), budget);
  return isa<FSatOp, FSignOp, I2FOp, U2FOp>(op);
}

bool Ranges::isNumber(Value value) const {
  if (auto found = known.find(value);
      found != known.end() && found->second.isConstant())
    return isNotNaN(found->second.min, value.getType());
  unsigned budget = 256;
  return followsFromNumbers(value, budget);
}

namespace {
/// f2u(u2f(whole) * factor) at 32 bits, as a short division by a constant is.
struct Fraction {
  Value whole;
  double factor;
};
} // namespace

static std::optional<Fraction> matchFraction(Operation *op) {
  if (!isa<F2UOp>(op) || !op->getResult(0).getType().isInteger(32))
    return std::nullopt;
  auto product = op->getOperand(0).getDefiningOp<FMulOp>();
  if (!product || !product.getType().isF32() ||
      AluOp(product).getFlags() != AluFlags::Exact)
    return std::nullopt;
  auto whole = product.getLhs().getDefiningOp<U2FOp>();
  std::optional<uint64_t> bits = getConstantBits(product.getRhs());
  double factor = bits ? decodeFloat(*bits, ScalarType::F32) : 0;
  if (whole && AluOp(whole).getFlags() == AluFlags::Exact && factor > 0 &&
      factor < 1)
    return Fraction{whole.getInput(), factor};
  return std::nullopt;
}

Range Ranges::compute(Value value, unsigned depth) {
  Range unknown = Range::anything(getScalarType(value.getType()));
  if (!isScalar(value.getType()))
    return unknown;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    if (auto loop = dyn_cast<LoopOp>(argument.getOwner()->getParentOp()))
      findCounters(loop, depth);
    return known.lookup_or(value, unknown);
  }

  Operation *op = value.getDefiningOp();
  if (std::optional<Fraction> fraction = matchFraction(op)) {
    // Twice the error of the two roundings.
    double most = get(fraction->whole, depth).max * fraction->factor;
    return Range::between(0,
                          std::min<double>(most * (1 + 0x1p-21), unknown.max));
  }
  if (isa<AluOp>(op)) {
    SmallVector<Range, 4> operands;
    for (Value operand : op->getOperands())
      operands.push_back(get(operand, depth));
    return evaluate(getSignature(op, info.floatControls), operands);
  }
  if (isa<IfOp>(op)) {
    std::optional<Range> merged;
    for (Region &region : op->getRegions())
      if (auto yield = dyn_cast<YieldOp>(region.front().back())) {
        unsigned index = cast<OpResult>(value).getResultNumber();
        Range range = get(yield->getOperand(index), depth);
        merged = merged.value_or(range).unite(range);
      }
    return merged.value_or(unknown);
  }

  unsigned element = 0;
  if (auto extract = dyn_cast<ExtractOp>(op)) {
    element = extract.getIndex();
    op = extract.getVector().getDefiningOp();
  }
  if (auto source = dyn_cast_if_present<SystemValueOp>(op))
    return getSystemValue(source.getKind(), element).value_or(unknown);
  return unknown;
}

void Ranges::findCounters(LoopOp loop, unsigned depth) {
  // A step that depends on an argument must not ask about it again.
  for (BlockArgument argument : loop.getBody()->getArguments())
    if (isScalar(argument.getType()))
      known[argument] = Range::anything(getScalarType(argument.getType()));
  ContinueOp next = getOnlyContinue(loop);
  if (!next)
    return;
  for (BlockArgument argument : loop.getBody()->getArguments())
    if (Value step = getStep(argument, next);
        step && isScalar(step.getType())) {
      Range range = getCounter(argument, step, depth);
      known[argument] = range;
    }
}

/// Whether `compare` ends every iteration in which `value` reaches a limit.
static bool isUpperGuard(Operation *compare, Value value, LoopOp loop) {
  if (!isa<ILtOp, IGeOp, ULtOp, UGeOp>(compare) ||
      compare->getOperand(0) != value)
    return false;
  return llvm::any_of(compare->getUsers(), [&](Operation *user) {
    std::optional<Exit> exit = Exit::match(user);
    return exit && user->getBlock() == loop.getBody() &&
           exit->leavesOn == isa<IGeOp, UGeOp>(compare);
  });
}

/// An argument that grows by a step keeps the alignment that its start and step
/// share. If every iteration leaves unless it is below a limit, it cannot pass
/// that by more than a step.
Range Ranges::getCounter(BlockArgument argument, Value stepValue,
                         unsigned depth) {
  auto loop = cast<LoopOp>(argument.getOwner()->getParentOp());
  Range range = Range::anything(getScalarType(argument.getType()));
  Range start = get(loop.getInits()[argument.getArgNumber()], depth);
  Range step = get(stepValue, depth);
  uint64_t fixed = lowBits(step.getTrailingZeros());
  range.maybeOnes &= start.maybeOnes | ~fixed;
  range.ones = start.ones & fixed;

  Value next = loop.getBody()->back().getOperand(argument.getArgNumber());
  for (Value tested : {Value(argument), next}) {
    for (Operation *compare : tested.getUsers()) {
      if (!isUpperGuard(compare, tested, loop))
        continue;
      bool isSigned = isa<ILtOp, IGeOp>(compare);
      uint64_t ceiling = lowBits(getBitWidth(argument.getType()) - isSigned);
      uint64_t limit =
          std::min(get(compare->getOperand(1), depth).max, ceiling);
      // The greatest value that goes on to the next iteration.
      uint64_t last = limit - (limit > 0);
      if (tested == next)
        last = std::max(last, start.max);
      if (start.max > ceiling || step.max > ceiling - last)
        continue;
      range.min = start.min;
      range.max = std::min(
          range.max,
          tested == next ? last : std::max(start.max, last + step.max));
    }
  }
  return tighten(range);
}

std::optional<Range> Ranges::getSystemValue(SystemValue kind,
                                            unsigned element) const {
  // No API offers more than these.
  constexpr uint64_t maxSubgroupSize = 128, maxSamples = 64;
  constexpr uint64_t maxDispatchedSize = 1024;
  auto below = [](uint64_t count) { return Range::between(0, count - 1); };
  const std::array<uint32_t, 3> &size = info.workgroupSize;
  uint64_t invocations = uint64_t(size[0]) * size[1] * size[2];
  bool hasSize = info.stage == Stage::Compute && invocations;

  switch (kind) {
  case SystemValue::LocalInvocationId:
    return below(hasSize ? size[element] : maxDispatchedSize);
  case SystemValue::WorkgroupSize:
    return hasSize ? std::nullopt
                   : std::optional(Range::between(1, maxDispatchedSize));
  case SystemValue::LocalInvocationIndex:
  case SystemValue::SubgroupId:
    return below(hasSize ? invocations : maxDispatchedSize);
  case SystemValue::WorkgroupId:
  case SystemValue::NumWorkgroups:
    return maxWorkgroups ? std::optional(Range::between(0, maxWorkgroups))
                         : std::nullopt;
  case SystemValue::GlobalInvocationId: {
    uint64_t count = (maxWorkgroups + uint64_t(1)) *
                     (hasSize ? size[element] : maxDispatchedSize);
    return maxWorkgroups && llvm::isUInt<32>(count)
               ? std::optional(below(count))
               : std::nullopt;
  }
  case SystemValue::SubgroupInvocation:
    return below(maxSubgroupSize);
  case SystemValue::SubgroupSize:
    return Range::between(1, maxSubgroupSize);
  case SystemValue::SampleId:
    return below(maxSamples);
  default:
    return std::nullopt;
  }
}
