//===- UseScalarAlu.cpp - Keep wave-uniform values in shared registers ----===//
//
// The scalar ALU runs an instruction once for the wave, with no delay slots
// before the next one and no general register. But few slots of a vector
// instruction can read the result, and the first to do so waits for it.
//
// So the values that could be shared are priced in connected groups. An
// instruction at the edge of a group first leaves it, if it can then do the
// work of the `mov` that its users need. A group is converted if the delay
// slots and moves that it saves outweigh the moves that remain.
//
// An early preamble has no general registers, and takes no time from any wave.
// A preamble that can become one is therefore converted whole.
//
// Requires: phase `selected`.
// Ensures:  no new shared value is read beyond a loop that lanes leave at
//           different times, even by a compare that the back end repeats.
// Cost:     one walk, and a few over the uniform values.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Uniform/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "Instructions.h"
#include "Uniformity.h"

#include "llvm/ADT/IntEqClasses.h"

namespace ir3 {
#define GEN_PASS_DEF_USESCALARALUPASS
#include "Dialect/IR3/Uniform/Passes.h.inc"
} // namespace ir3

using namespace ir3;
using adreno::Opcode;
using llvm::SmallVector;
using mlir::Operation;
using mlir::OpOperand;
using mlir::Value;

// Prices, in slots.
/// Of the three delay slots between vector instructions, most get filled.
static constexpr float delayPrice = 1;
/// A `mov` and the delay that follows it.
static constexpr float movePrice = 1 + delayPrice;
/// A general register that a load does not take.
static constexpr float registerPrice = 0.25;

/// The scalar ALU needs two instructions for a `mad`. An early start is worth
/// that for about one product of matrices.
static constexpr int mostUnfused = 64;

static void makeShared(Value value) {
  setRegister(value, Register::shared(getRegister(value).half));
}

//===----------------------------------------------------------------------===//
// Early preambles
//===----------------------------------------------------------------------===//

static bool canRunEarly(InstOp inst) {
  if (inst->getNumResults() &&
      getRegister(inst->getResult(0)).file >= RegFile::Predicate)
    return getRegister(inst->getResult(0)) == Register::a1() &&
           isFree(inst.getSource(0U));
  if (isAlu(inst))
    return hasScalarForm(inst) || isFused(inst);
  if (inst.fields().bindless && !inst.desc().speculatable)
    return false;
  if (inst.getOpcode() == Opcode::Stc || inst.getOpcode() == Opcode::LdgK)
    return true;
  if (inst->getNumResults() && inst.getOpcode() != Opcode::Ldc)
    return false;
  auto portOf = [](Value value) {
    return isFree(value) ? getPort(value) : Port::Shared;
  };
  return llvm::none_of(inst->getOpOperands(), [&](OpOperand &use) {
    return !use.get().getDefiningOp<UndefOp>() && needsMove(use, {}, portOf);
  });
}

static bool convertForEarlyStart(mlir::Region &preamble, const Target &target) {
  if (!target.gpu.hasEarlyPreamble || target.options.noEarlyPreamble ||
      !preamble.hasOneBlock() ||
      !llvm::all_of(preamble.getOps<InstOp>(), canRunEarly) ||
      llvm::count_if(preamble.getOps<InstOp>(), isFused) > mostUnfused)
    return false;
  for (InstOp inst : llvm::make_early_inc_range(preamble.getOps<InstOp>()))
    if (isFused(inst))
      unfuse(inst);
  for (InstOp inst : preamble.getOps<InstOp>())
    for (Value result : inst->getResults())
      if (getRegister(result).isGeneral())
        makeShared(result);
  return true;
}

//===----------------------------------------------------------------------===//
// Other code
//===----------------------------------------------------------------------===//

namespace {
class ScalarConverter {
public:
  ScalarConverter(mlir::Region &region, const adreno::GPU &gpu)
      : gpu(gpu), layout(region), uniformity(region, layout),
        values(uniformity.getScalars()) {}

  void run();

private:
  Value getScalarUser(OpOperand &use) const;
  bool needsMoveAfter(OpOperand &use) const;
  bool needsCopy(OpOperand &use) const;
  bool isBetterAsVector(Value value) const;
  float getGain(Value value) const;
  void convert(Value value);

  const adreno::GPU &gpu;
  BlockLayout layout;
  Uniformity uniformity;
  SmallVector<Value> values;
  /// The positions in `values` of those that are still to become shared.
  llvm::DenseMap<Value, unsigned> chosen;
};
} // namespace

/// The chosen value that `use` helps to make in the shared file, or null.
Value ScalarConverter::getScalarUser(OpOperand &use) const {
  auto inst = llvm::dyn_cast<InstOp>(use.getOwner());
  Value made = !inst                 ? Value(getPassedArgument(use))
               : hasScalarForm(inst) ? Value(inst->getResult(0))
                                     : Value();
  return made && chosen.contains(made) ? made : Value();
}

bool ScalarConverter::needsMoveAfter(OpOperand &use) const {
  return needsMove(use, gpu, [&](Value value) {
    return chosen.contains(value) ? Port::Shared : getPort(value);
  });
}

/// Whether `use` of a chosen value must read a copy in a general register.
bool ScalarConverter::needsCopy(OpOperand &use) const {
  if (getScalarUser(use))
    return false;
  if (needsMoveAfter(use) || uniformity.leavesDivergentLoop(use))
    return true;
  // The back end may compute a predicate or an address again at any use.
  return llvm::any_of(use.getOwner()->getResults(), [&](Value result) {
    return getRegister(result).isAddress() ||
           (getRegister(result).isPredicate() &&
            llvm::any_of(result.getUses(), [&](OpOperand &later) {
              return uniformity.leavesDivergentLoop(later);
            }));
  });
}

bool ScalarConverter::isBetterAsVector(Value value) const {
  auto inst = value.getDefiningOp<InstOp>();
  return inst && isAlu(inst) &&
         llvm::none_of(value.getUses(),
                       [&](OpOperand &use) { return getScalarUser(use); }) &&
         llvm::any_of(value.getUses(),
                      [&](OpOperand &use) { return needsCopy(use); }) &&
         llvm::none_of(inst->getOpOperands(), [&](OpOperand &use) {
           return !isFree(use.get()) && needsMoveAfter(use);
         });
}

float ScalarConverter::getGain(Value value) const {
  float gain = 0;
  if (llvm::any_of(value.getUses(),
                   [&](OpOperand &use) { return needsCopy(use); }))
    gain -= movePrice;

  auto inst = value.getDefiningOp<InstOp>();
  if (inst && !isAlu(inst)) {
    gain += registerPrice;
  } else if (inst) {
    if (llvm::any_of(inst->getOperands(), [&](Value operand) {
          auto source = operand.getDefiningOp<InstOp>();
          return source && isAlu(source) && chosen.contains(operand) &&
                 source->getBlock() == inst->getBlock();
        }))
      gain += delayPrice;
    if (llvm::any_of(inst->getOpOperands(), [&](OpOperand &use) {
          return getPort(use.get()) == Port::Shared &&
                 needsMove(use, gpu, getPort);
        }))
      gain += movePrice;
  }
  return gain * layout[value.getParentBlock()].getFrequency();
}

void ScalarConverter::convert(Value value) {
  // Made at once, while the lanes that will want it are all still active.
  Value copy;
  SmallVector<Operation *, 4> readers;
  for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
    if (!needsCopy(use)) {
      readers.push_back(use.getOwner());
      continue;
    }
    if (!copy) {
      mlir::OpBuilder builder(value.getContext());
      builder.setInsertionPointAfterValue(value);
      copy = Builder(builder, value.getLoc()).mov(value);
    }
    use.set(copy);
  }
  makeShared(value);
  llvm::for_each(readers, commuteUniformFactor);
}

void ScalarConverter::run() {
  for (auto [index, value] : llvm::enumerate(values))
    chosen[value] = index;
  for (Value value : llvm::reverse(values))
    if (isBetterAsVector(value))
      chosen.erase(value);

  llvm::IntEqClasses groups(values.size());
  for (auto [index, value] : llvm::enumerate(values)) {
    if (!chosen.contains(value))
      continue;
    if (Operation *op = value.getDefiningOp())
      groups.join(index, chosen.at(op->getResult(0)));
    for (OpOperand &use : value.getUses())
      if (Value user = getScalarUser(use))
        groups.join(index, chosen.at(user));
  }
  groups.compress();

  SmallVector<float> gains(groups.getNumClasses());
  for (auto [index, value] : llvm::enumerate(values))
    if (chosen.contains(value))
      gains[groups[index]] += getGain(value);
  for (auto [index, value] : llvm::enumerate(values))
    if (gains[groups[index]] <= 0)
      chosen.erase(value);
  for (Value value : values)
    if (chosen.contains(value))
      convert(value);
}

namespace {
struct UseScalarAlu
    : ShaderPass<impl::UseScalarAluPassBase<UseScalarAlu>, Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader,
                                  const Target &target) override {
    if (!target.gpu.hasScalarAlu || !target.gpu.hasSharedRegfile)
      return mlir::success();
    ScalarConverter(shader.getBody(), target.gpu).run();
    mlir::Region &preamble = shader.getPreamble();
    if (!preamble.empty() && !convertForEarlyStart(preamble, target))
      ScalarConverter(preamble, target.gpu).run();
    return mlir::success();
  }
};
} // namespace
