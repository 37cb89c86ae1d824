//===- Selector.cpp - The selector's free values and blocks ---------------===//

#include "Common.h"
#include "Conversion/NIRToBifrost/Passes.h"
#include "Dialect/Bifrost/Transforms/Patterns.h"
#include "Dialect/NIR/Analysis/Ranges.h"

namespace ir3::bifrost {

Selector::Selector(mlir::OpBuilder &builder, const Target &target,
                   mlir::func::FuncOp function, ShaderOp result, EntryRole role,
                   const SelectionPatterns &patterns)
    : Builder(builder, function.getLoc()),
      SelectorBase(builder, loc, function, result.getEntryPoint(role), patterns,
                   target.gpu.name),
      target(target), gpu(target.gpu), result(result), role(role),
      info(result.getMutableInfo()) {}

bool Selector::allows(Opcode opcode, const Modifiers &modifiers) const {
  return isUsable(opcode, modifiers, gpu);
}

nir::Ranges &Selector::getRanges() {
  auto &ranges = getState<std::optional<nir::Ranges>>();
  if (!ranges)
    ranges.emplace(function, maxWorkgroupCount);
  return *ranges;
}

LogicalResult Selector::run() {
  if (mlir::failed(selectFunction()))
    return failure();
  if (isReachable())
    exit();
  return success();
}

//===----------------------------------------------------------------------===//
// Free values
//===----------------------------------------------------------------------===//

static uint64_t getKey(Source::Kind kind, uint32_t number) {
  return uint64_t(kind) << 32 | number;
}

Value Selector::imm(uint32_t bits) {
  return getFreeValue(getKey(Source::Literal, bits),
                      [&] { return Builder::imm(bits); });
}

Value Selector::uniform(unsigned word) {
  return getFreeValue(getKey(Source::Uniform, word),
                      [&] { return Builder::uniform(word); });
}

Value Selector::special(Special which, bool high) {
  return getFreeValue(
      getKey(Source::SpecialWord, Source::special(which, high).value),
      [&] { return Builder::special(which, high); });
}

Value Selector::undef() {
  return getFreeValue(getKey(Source::Ignored, 0),
                      [&] { return Builder::undef(); });
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

void Selector::appendRegisterTypes(mlir::Type nirType,
                                   llvm::SmallVectorImpl<mlir::Type> &types) {
  types.append(countRegisters(nirType), type());
}

Block *Selector::createBlock(unsigned numArguments) {
  return createBlockFor(
      SmallVector<mlir::Type>(numArguments, builder.getI32Type()));
}

void Selector::jump(const Edge &edge) {
  Builder::jump(edge.block, edge.arguments);
  builder.clearInsertionPoint();
}

void Selector::branch(Value condition, const Edge &ifTrue,
                      const Edge &ifFalse) {
  Builder::branch(condition, ifTrue.block, ifTrue.arguments, ifFalse.block,
                  ifFalse.arguments);
  builder.clearInsertionPoint();
}

/// A branch tests 16 bits against zero, so a number that has no more needs no
/// comparison.
void Selector::branchOn(Boolean condition, const Edge &first,
                        const Edge &second) {
  auto [tested, inverted] = condition.stripNegations();
  Operation *test = tested.getDefiningOp();
  if (llvm::isa_and_present<nir::IEqOp, nir::INeOp>(test) &&
      target.options.optLevel > 0 && getWidth(test->getOperand(0)) == 32 &&
      nir::getConstantBits(test->getOperand(1)) == 0 &&
      getRanges().get(test->getOperand(0)).fitsIn(16)) {
    tested = test->getOperand(0);
    inverted ^= llvm::isa<nir::IEqOp>(test);
  }
  branch(get(tested), inverted ? second : first, inverted ? first : second);
}

void Selector::branchNever(Block *never, const Edge &always) {
  branch(imm(0), {never, Values(never->getNumArguments(), undef())}, always);
}

ValueRange Selector::ifThen(Value condition, llvm::function_ref<Values()> body,
                            const Values &otherwise) {
  Block *inner = createBlock(), *join = createBlock(otherwise.size());
  branch(condition, {inner}, {join, otherwise});
  startBlock(inner);
  jump({join, body()});
  startBlock(join);
  return join->getArguments();
}

/// Counts up until each lane has met its index. That needs no exchange between
/// lanes, which on some GPUs cannot reach across a warp. A wild index ends the
/// count too.
ValueRange Selector::forEachIndex(Value index,
                                  llvm::function_ref<Values(Value)> body) {
  constexpr uint32_t largestIndex = 0xffff;
  Block *header = createBlock(1), *inner = createBlock();
  Block *latch = createBlock();
  Value wanted = bitAnd(index, imm(largestIndex));
  jump({header, {imm(0)}});

  startBlock(header);
  Value current = header->getArgument(0);
  branch(compare(Opcode::ICMP_I32, Condition::Eq, current, wanted), {inner},
         {latch});
  startBlock(inner);
  Values results = body(current);
  Block *done = createBlock(results.size());
  jump({done, results});
  startBlock(latch);
  jump({header, {add(current, 1)}});
  startBlock(done);
  return done->getArguments();
}

} // namespace ir3::bifrost
