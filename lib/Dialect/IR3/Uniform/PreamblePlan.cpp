//===- PreamblePlan.cpp - Choose what the preamble computes ---------------===//
//
// A forward walk finds the draw-uniform instructions. A backward walk over them
// draws the border: the results that pass from the preamble to the body, each
// in a dword of the const file. A result that the body needs is stored, unless
// computing it from stored operands is as cheap as the `mov` that its users
// would need; then the body needs its operands instead.
//
// If the border is too long for the const file, each instruction passes its
// cost on to its users in equal shares, and the results that have gathered most
// for each dword are kept. Say that a load (8 slots) feeds an `add` (1) and an
// `rcp` (4), whose results the body reads. Storing the sum saves 4 + 1 slots,
// and storing the reciprocal 4 + 4, so the reciprocal gets the last dword. This
// is the greedy answer to a knapsack problem, as in Mesa's nir_opt_preamble.c.
//
//===----------------------------------------------------------------------===//

#include "PreamblePlan.h"

#include "Dialect/IR3/Utils/Descriptors.h"
#include "Instructions.h"
#include "Support/Remarks.h"

using namespace ir3;
using adreno::Opcode;
using mlir::Operation;
using mlir::OpOperand;
using mlir::Value;

namespace {
class Planner {
public:
  Planner(const adreno::ProgramInfo &info, const BlockLayout &layout,
          const Target &target)
      : info(info), layout(layout), target(target) {}

  void findUniformWork(mlir::Region &body);
  void drawBorder();
  void fitInto(unsigned dwords);
  void markMoved();
  /// The slots that leave the body, weighted by how often they run.
  float getTotalSaving() const;

  llvm::SmallVector<UniformInst> work;

private:
  void visit(InstOp inst, Operation *guard);
  bool canSpeculate(InstOp inst) const;
  bool hasUniformProduct(InstOp inst) const;
  void unfoldIndexedConst(InstOp inst);
  bool unfoldComparison(InstOp inst);
  unsigned getCost(InstOp inst) const;
  float getWeightedCost(InstOp inst) const {
    return getCost(inst) * layout[inst->getBlock()].getFrequency();
  }
  llvm::SmallVector<float> getSavings() const;

  bool isUniform(Value value) const {
    Operation *op = value.getDefiningOp();
    return op && (isFree(op) || indices.contains(op));
  }
  /// Whether `use` needs a `mov` once all uniform values are consts.
  bool needsMoveAfter(OpOperand &use) const {
    return needsMove(use, target.gpu, [&](Value value) {
      return indices.contains(value.getDefiningOp()) ? Port::Const
                                                     : getPort(value);
    });
  }

  const adreno::ProgramInfo &info;
  const BlockLayout &layout;
  const Target &target;
  /// Positions in `work`.
  llvm::DenseMap<Operation *, unsigned> indices;
};
} // namespace

bool Planner::canSpeculate(InstOp inst) const {
  if (isAlu(inst) || inst.desc().speculatable)
    return true;
  // The descriptor bounds the access, so only a wrong descriptor can fault.
  std::optional<NamedDescriptors> descriptors = getNamedDescriptors(inst);
  return !target.options.robustBufferAccess2 && inst.fields().bindless &&
         descriptors && areAlwaysValid(*descriptors, info);
}

/// op(c<a0.x + k>, x) -> op(mov(c<a0.x + k>), x), so that a uniform index need
/// not be set up by each wave.
void Planner::unfoldIndexedConst(InstOp inst) {
  Value index = inst.getIndex();
  auto isRelative = [](SourceShape each) { return each.modifiers.relative; };
  if (!index || inst.getInfo().category == 1 || !isUniform(index) ||
      llvm::count_if(inst.desc().sources, isRelative) != 1)
    return;
  SourceShape *shape = llvm::find_if(inst.desc().sources, isRelative);
  OpOperand &source =
      inst.getSourceOperands(shape - inst.desc().sources.data()).front();
  if (!source.get().getDefiningOp<ConstOp>() || getRegister(source.get()).half)
    return;

  mlir::OpBuilder builder(inst);
  InstOp mov =
      Builder(builder, inst.getLoc())
          .create(Opcode::Mov, Register::general(),
                  Source(source.get(), {.relative = true}), {}, {}, index);
  source.set(mov->getResult(0));
  shape->modifiers.relative = false;
  inst->eraseOperand(inst->getNumOperands() - 1);
  visit(mov, nullptr);
}

/// cmps p0, u, v -> cmps.ne p0, (cmps u, v), 0, since one of two consts would
/// cost a `mov` and its delay.
bool Planner::unfoldComparison(InstOp inst) {
  if (inst->getNumResults() != 1 ||
      !getRegister(inst->getResult(0)).isPredicate() ||
      inst->getNumOperands() != 2 || inst.getIndex() || !isAlu(inst))
    return false;
  for (auto [slot, operand] : llvm::enumerate(inst->getOperands())) {
    std::optional<uint32_t> bits = getImmediate(operand);
    if (!isUniform(operand) ||
        (bits && adreno::fitsImmediate(inst.getOpcode(), slot, *bits,
                                       getRegister(operand).half)))
      return false;
  }
  mlir::OpBuilder builder(inst);
  auto word = llvm::cast<InstOp>(cloneWith(builder, inst, inst->getOperands()));
  setRegister(word->getResult(0), Register::general());
  Builder b(builder, inst.getLoc());
  inst->getResult(0).replaceAllUsesWith(b.alu(
      Opcode::CmpsS, Register::predicate(), {word->getResult(0), b.imm(0)},
      {.condition = adreno::Condition::NE}));
  inst->erase();
  visit(word, nullptr);
  return true;
}

/// In mad(u, v, x), the product of two consts would cost a `mov` each time.
bool Planner::hasUniformProduct(InstOp inst) const {
  return isFused(inst) && inst.getOpcode() != Opcode::MadshM16 &&
         isUniform(inst.getSource(0U)) && isUniform(inst.getSource(1)) &&
         !isUniform(inst.getSource(2));
}

void Planner::visit(InstOp inst, Operation *guard) {
  if (!llvm::all_of(inst->getOperands(),
                    [&](Value operand) { return isUniform(operand); }) ||
      !followsOperands(inst))
    return;
  Register result = getRegister(inst->getResult(0));
  if (!result.isGeneral() && !result.isAddress())
    return;
  if (guard && !canSpeculate(inst)) {
    if (wantsRemarks(inst))
      mlir::emitRemark(inst.getLoc())
          << "this load is the same for the whole draw but stays out of the "
             "preamble, because "
          << describeLine(guard->getLoc()) << " may skip it";
    return;
  }
  indices[inst] = work.size();
  work.push_back({inst});
}

void Planner::findUniformWork(mlir::Region &body) {
  // A comparison alone would not pay for a preamble.
  bool hasPreamble =
      !llvm::cast<ShaderOp>(body.getParentOp()).getPreamble().empty();
  Operation *kill = nullptr;
  for (mlir::Block &block : body) {
    Operation *guard = layout[&block].guard;
    for (InstOp inst : llvm::make_early_inc_range(block.getOps<InstOp>())) {
      if (inst.getOpcode() == Opcode::Kill)
        kill = inst;
      if (hasPreamble && unfoldComparison(inst))
        continue;
      unfoldIndexedConst(inst);
      if (!hasUniformProduct(inst)) {
        visit(inst, guard ? guard : kill);
        continue;
      }
      Operation *next = inst->getNextNode();
      unfuse(inst);
      visit(next->getPrevNode()->getOperand(0).getDefiningOp<InstOp>(), guard);
    }
  }
}

/// The slots that `inst` would take in the body if its operands were consts.
unsigned Planner::getCost(InstOp inst) const {
  // Rough prices. Each is one instruction, but also makes its reader wait.
  constexpr unsigned transcendental = 4, load = 8;
  if (!isAlu(inst))
    return load;
  if (inst.getInfo().category == 4)
    return transcendental;
  return 1 + llvm::any_of(inst->getOpOperands(),
                          [&](OpOperand &use) { return needsMoveAfter(use); });
}

void Planner::drawBorder() {
  // Whether an instruction leaves the body, which is so once nothing needs it.
  llvm::BitVector leaves(work.size());
  for (unsigned index : llvm::reverse(llvm::seq<unsigned>(work.size()))) {
    InstOp inst = work[index].inst;
    unsigned needed = 0;
    bool costsMove = false;
    for (mlir::OpResult result : inst->getResults()) {
      for (OpOperand &use : result.getUses()) {
        auto user = indices.find(use.getOwner());
        if (user != indices.end() && leaves[user->second])
          continue;
        needed |= 1U << result.getResultNumber();
        costsMove |= needsMoveAfter(use);
      }
    }
    bool stays =
        needed &&
        (getRegister(inst->getResult(0)).isAddress() || inst.isCopy() ||
         (costsMove && !inst.getIndex() && getCost(inst) == 1));
    leaves[index] = !stays;
    work[index].stored = stays ? 0 : needed;
  }
}

/// What the body saves by storing each instruction's results.
llvm::SmallVector<float> Planner::getSavings() const {
  llvm::SmallVector<float> shares;
  for (const UniformInst &each : work) {
    InstOp inst = each.inst;
    float total = getWeightedCost(inst);
    for (Value operand : inst->getOperands())
      if (auto source = indices.find(operand.getDefiningOp());
          source != indices.end())
        total += shares[source->second];
    unsigned numUses = llvm::count_if(inst->getUsers(), [&](Operation *user) {
      return indices.contains(user);
    });
    shares.push_back(total / std::max(numUses + bool(each.stored), 1U));
  }
  return shares;
}

void Planner::fitInto(unsigned dwords) {
  auto getSize = [&](unsigned index) -> unsigned {
    return llvm::popcount(work[index].stored);
  };
  llvm::SmallVector<unsigned, 32> border;
  unsigned wanted = 0;
  for (unsigned index : llvm::seq<unsigned>(work.size())) {
    if (work[index].stored)
      border.push_back(index);
    wanted += getSize(index);
  }
  if (wanted <= dwords)
    return;

  llvm::SmallVector<float> savings = getSavings();
  llvm::sort(border, [&](unsigned a, unsigned b) {
    return std::pair(-savings[a] / getSize(a), a) <
           std::pair(-savings[b] / getSize(b), b);
  });
  bool explains = wantsRemarks(work.front().inst);
  for (unsigned index : border) {
    if (getSize(index) <= dwords) {
      dwords -= getSize(index);
      continue;
    }
    work[index].stored = 0;
    if (std::exchange(explains, false))
      mlir::emitRemark(work[index].inst.getLoc())
          << "this value is the same for the whole draw but stays out of the "
             "preamble, because the const file is full";
  }
}

void Planner::markMoved() {
  for (UniformInst &each : llvm::reverse(work)) {
    each.isMoved |= bool(each.stored);
    if (!each.isMoved)
      continue;
    for (Value operand : each.inst->getOperands())
      if (auto source = indices.find(operand.getDefiningOp());
          source != indices.end())
        work[source->second].isMoved = true;
  }
}

float Planner::getTotalSaving() const {
  float total = 0;
  for (const UniformInst &each : work)
    total += each.isMoved ? getWeightedCost(each.inst) : 0;
  return total;
}

llvm::SmallVector<UniformInst> ir3::planPreamble(ShaderOp shader,
                                                 const BlockLayout &layout,
                                                 const Target &target,
                                                 unsigned dwords) {
  Planner planner(shader.getMutableInfo(), layout, target);
  planner.findUniformWork(shader.getBody());
  planner.drawBorder();
  planner.fitInto(dwords);
  planner.markMoved();
  // Every wave branches past a preamble, so a new one must save more than that.
  constexpr float priceOfPreamble = 2;
  if (shader.getPreamble().empty() &&
      planner.getTotalSaving() <= priceOfPreamble)
    return {};
  return std::move(planner.work);
}
