//===- Materialize.cpp - Move free values that do not fit -----------------===//
//
// A tuple reads one 64-bit FAU (fast-access uniform) value: a pair of uniforms,
// two literals or a special value. An instruction that names more must take the
// rest from registers.
//
// A first walk counts, for each value, the instructions of the block in which
// it is one too many. A second keeps the rarest in place and moves the others,
// so that `x * u0 + 0.5` and `y * u2 + 0.5` share one MOV of the literal.
//
// Ensures: each instruction fits a tuple, if one of four register sources comes
//          through a passthrough. Staging runs and edges hold no free value but
//          undef, so that their copies are scheduled with the rest.
// Cost:    two walks.
//
//===----------------------------------------------------------------------===//

#include "Dialect/Bifrost/IR/Builder.h"
#include "Dialect/Bifrost/IR/Sources.h"
#include "Dialect/Bifrost/Prepare/Passes.h"
#include "Dialect/Bifrost/Utils/ShaderPass.h"

using namespace mlir;

namespace ir3::bifrost {

#define GEN_PASS_DEF_MATERIALIZEPASS
#include "Dialect/Bifrost/Prepare/Passes.h.inc"

namespace {

/// The sources of an instruction or a branch that are free values.
struct FreeSources {
  explicit FreeSources(Operation *op);

  /// Those that must go to registers if the others are kept in this order, as a
  /// bit for each source.
  unsigned findMisfits() const;

  Opcode opcode = Opcode::NOP;
  Modifiers modifiers;
  SmallVector<std::pair<unsigned, Source>, maxSources> sources;

private:
  unsigned findMisfits(Unit unit) const;
};

class Materializer {
public:
  explicit Materializer(MLIRContext *context)
      : builder(context), b(builder, UnknownLoc::get(context)) {}

  void run(Block &block);

private:
  struct Demand {
    unsigned conflicts = 0;
    /// A register that holds the value, and the position of its last use.
    Value copy;
    unsigned lastUse = 0;
  };

  Demand &getDemand(Source source) {
    return demands[uint64_t(source.kind) << 32 | source.value];
  }
  bool hasCopy(const Demand &demand, unsigned position) const;
  void copy(OpOperand &operand);
  void fitSources(Operation *op, unsigned position, FreeSources &free);
  void fitOtherOperands(Operation *op);

  OpBuilder builder;
  Builder b;
  llvm::SmallDenseMap<uint64_t, Demand, 16> demands;
};

struct Materialize
    : ShaderPass<impl::MaterializePassBase<Materialize>, Phase::Selected> {
  LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    Materializer materializer(&getContext());
    for (Region *region : shader.getEntryPoints())
      for (Block &block : *region)
        materializer.run(block);
    shader.getProperties().phase = Phase::Materialized;
    return success();
  }
};

} // namespace

FreeSources::FreeSources(Operation *op) {
  unsigned count = 0;
  if (auto inst = dyn_cast<InstOp>(op)) {
    opcode = inst.getOpcode();
    modifiers = inst.modifiers();
    count = inst.getNumSources();
  } else if (auto branch = dyn_cast<BranchOp>(op)) {
    opcode = branch.getOpcode();
    modifiers = branch.modifiers();
    count = branch.getSources().size();
  }
  for (unsigned index = 0; index < count; ++index)
    if (Source source = getSource(op->getOperand(index));
        source.kind != Source::Register && source.kind != Source::Ignored)
      sources.emplace_back(index, source);
}

unsigned FreeSources::findMisfits(Unit unit) const {
  FAUUse use = getImpliedFAUUse(opcode);
  unsigned misfits = 0;
  for (auto [index, source] : sources)
    misfits |= !addFAUSource(use, opcode, unit, index, source) << index;
  return misfits;
}

unsigned FreeSources::findMisfits() const {
  if (sources.empty())
    return 0;
  // The FMA unit has a zero of its own, so it takes all that the other does.
  const OpcodeInfo &info = infoOf(opcode);
  if (!info.runsOn(Unit::FMA) || !info.runsOn(Unit::ADD))
    return findMisfits(info.runsOn(Unit::FMA) ? Unit::FMA : Unit::ADD);
  unsigned misfits = findMisfits(Unit::ADD);
  return misfits && canEncode(opcode, Unit::FMA, modifiers)
             ? findMisfits(Unit::FMA)
             : misfits;
}

bool Materializer::hasCopy(const Demand &demand, unsigned position) const {
  // In instructions. Further on, another MOV costs less than the register.
  constexpr unsigned reach = 48;
  return demand.copy && position - demand.lastUse <= reach;
}

void Materializer::copy(OpOperand &operand) {
  builder.setInsertionPoint(operand.getOwner());
  b.loc = operand.getOwner()->getLoc();
  operand.set(b.mov(operand.get()));
}

void Materializer::fitSources(Operation *op, unsigned position,
                              FreeSources &free) {
  // Lower ranks are kept first.
  auto getRank = [&](std::pair<unsigned, Source> entry) -> unsigned {
    auto [index, source] = entry;
    bool isDescriptor = free.opcode == Opcode::TEXC
                            ? index == 2
                            : free.opcode == Opcode::BLEND && index > 0;
    if (isDescriptor)
      return 0;
    const Demand &demand = getDemand(source);
    return hasCopy(demand, position) ? ~0U : 1 + demand.conflicts;
  };
  llvm::sort(free.sources, [&](auto x, auto y) {
    return std::pair(getRank(x), x.first) < std::pair(getRank(y), y.first);
  });
  auto countMoves = [&](unsigned misfits) {
    return llvm::count_if(free.sources, [&](auto entry) {
      return (misfits >> entry.first & 1) && getRank(entry) != ~0U;
    });
  };
  // Two values that share the FAU are better kept than a rarer one.
  unsigned misfits = free.findMisfits();
  if (countMoves(misfits) > 1 && getRank(free.sources.front())) {
    std::rotate(free.sources.begin(), free.sources.begin() + 1,
                free.sources.end());
    if (unsigned other = free.findMisfits();
        countMoves(other) < countMoves(misfits))
      misfits = other;
  }

  for (auto [index, source] : free.sources) {
    Demand &demand = getDemand(source);
    --demand.conflicts;
    if (!(misfits >> index & 1))
      continue;
    if (hasCopy(demand, position))
      op->setOperand(index, demand.copy);
    else
      copy(op->getOpOperand(index));
    demand.copy = op->getOperand(index);
    demand.lastUse = position;
  }
}

void Materializer::fitOtherOperands(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  auto branch = dyn_cast<BranchOp>(op);
  unsigned numSources = inst     ? inst.getNumSources()
                        : branch ? branch.getSources().size()
                                 : 0;
  if (inst && inst.modifiers().abs(1) &&
      llvm::none_of(bothUnits, [&](Unit unit) { return canRunOn(inst, unit); }))
    copy(op->getOpOperand(1));

  for (OpOperand &operand : op->getOpOperands().drop_front(numSources)) {
    Value value = operand.get();
    auto before = op->getOperands().slice(
        numSources, operand.getOperandNumber() - numSources);
    if (!value.getDefiningOp<UndefOp>() &&
        (isFree(value) || (inst && llvm::is_contained(before, value))))
      copy(operand);
  }
}

void Materializer::run(Block &block) {
  struct Conflict {
    Operation *op;
    unsigned position;
    FreeSources free;
  };
  SmallVector<Conflict, 8> conflicts;
  demands.clear();
  unsigned position = 0;
  for (Operation &op : block) {
    if (!op.getNumOperands())
      continue;
    ++position;
    fitOtherOperands(&op);
    if (FreeSources free(&op); free.findMisfits()) {
      for (auto [index, source] : free.sources)
        ++getDemand(source).conflicts;
      conflicts.push_back({&op, position, std::move(free)});
    }
  }
  for (Conflict &conflict : conflicts)
    fitSources(conflict.op, conflict.position, conflict.free);
}

} // namespace ir3::bifrost
