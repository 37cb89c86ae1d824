//===- Machine.cpp - The ir3 dialect as CodeGen sees it -------------------===//

#include "Dialect/IR3/Analysis/Machine.h"

#include "Dialect/IR3/IR/Builder.h"

using namespace mlir;
using namespace ir3;
using adreno::Opcode;
using codegen::Run;
using codegen::Storage;

/// The hardware names a prefetch's destination in six bits.
static constexpr unsigned prefetchRegisters = 64;
/// Instructions of cat0 to cat3 read their sources as they are issued.
static constexpr unsigned lastAluCategory = 3;
/// Guesses, in ops, at how long the others take. They only steer the choice of
/// a register: the legalizer adds any wait.
static constexpr uint8_t afterLoad = 32, afterAtomic = 96, afterStore = 6;

/// For a general or shared register.
static Register toRegister(Storage storage) {
  if (storage.file == halfFile.id)
    return Register::general(true).withId(storage.unit - halfFile.firstUnit);
  Register reg{RegFile(storage.file), storage.width == 1};
  unsigned first = reg.isShared() ? adreno::reg::firstShared : 0;
  return reg.withId(first + (storage.unit - 2 * first) / storage.width);
}

bool AdrenoMachine::isFree(Operation *op) const { return ir3::isFree(op); }

Storage AdrenoMachine::getStorage(Value value) const {
  return toStorage(getRegister(value), merged);
}

/// The first register of the general file that has the size of `value`.
static Storage getFirstGeneral(Value value, bool merged) {
  return toStorage(Register::general(getRegister(value).half).withId(0),
                   merged);
}

static void constrainExit(ExitOp exit, bool merged, std::vector<Run> &runs) {
  bool chains = bool(cast<ShaderOp>(exit->getParentOp()).getInfo().chainsTo);
  uint16_t first = 0;
  for (int32_t size : exit.getRunSizes()) {
    runs.push_back({first, uint16_t(size),
                    getFirstGeneral(exit->getOperand(first), merged),
                    chains ? Run::Fixed : Run::Anywhere});
    first += size;
  }
}

static void findRuns(InstOp inst, bool merged, std::vector<Run> &runs) {
  int firstTied = -1;
  if (auto tied = inst.getTiedOperands();
      !tied.empty() && inst->getNumResults()) {
    firstTied = tied.front().getOperandNumber();
    runs.push_back({uint16_t(firstTied),
                    uint16_t(tied.size()),
                    {toStorage(getRegister(inst->getResult(0)), merged).file,
                     uint8_t(getRegister(tied.front().get()).width())},
                    Run::Tied});
  }
  uint16_t first = 0;
  for (SourceShape source : inst.desc().sources) {
    if (source.size > 1 && first != firstTied)
      if (Value value = inst->getOperand(first); !isFree(value))
        runs.push_back(
            {first, source.size, toStorage(getRegister(value), merged)});
    first += source.size;
  }
}

void AdrenoMachine::constrain(Operation *op, codegen::Constraints &constraints,
                              std::vector<Run> &runs) const {
  if (auto inst = dyn_cast<InstOp>(op)) {
    findRuns(inst, merged, runs);
    constraints.isCopy = inst.isCopy() && !usesCell(op);
    if (inst.getInfo().category <= lastAluCategory)
      return;
    constraints.lingersLong =
        inst.getInfo().atomic != adreno::AtomicOp::None &&
        inst.getInfo().timing == adreno::Timing::SYProducer;
    constraints.lingers = constraints.lingersLong ? afterAtomic
                          : op->getNumResults()   ? afterLoad
                                                  : afterStore;
    // These are issued more than once.
    constraints.writesEarly =
        inst.fields().repeat ||
        llvm::is_contained({Opcode::Samgq, Opcode::Dsxpp1, Opcode::Dsypp1},
                           inst.getOpcode());
  } else if (auto input = dyn_cast<InputOp>(op)) {
    constraints.isInput = true;
    if (input.getKind() == InputKind::Prefetch)
      constraints.numRegisters = prefetchRegisters;
  } else if (auto exit = dyn_cast<ExitOp>(op)) {
    constrainExit(exit, merged, runs);
  } else {
    constraints.goesFirst = isa<CellOp>(op);
  }
}

bool AdrenoMachine::isUndefined(Value value) const {
  return value.getDefiningOp<UndefOp>();
}

bool AdrenoMachine::isRematerializable(Operation *op) const {
  auto inst = dyn_cast<InstOp>(op);
  return inst && inst.isCopy() && ir3::isFree(inst.getSource(0));
}

void AdrenoMachine::setStorage(Value value, Storage storage) const {
  value.setType(dialect.getType(toRegister(storage)));
}

Value AdrenoMachine::createCopy(Value value, Storage to,
                                Operation *before) const {
  OpBuilder builder(before);
  ir3::Builder b(builder, before->getLoc(), dialect);
  return isUndefined(value) ? b.undef(toRegister(to))
                            : b.mov(value, toRegister(to));
}

std::pair<Value, Value> AdrenoMachine::createSwap(Value first, Value second,
                                                  Operation *before) const {
  OpBuilder builder(before);
  InstDesc desc;
  desc.fields.srcType = desc.fields.type =
      getRegister(first).half ? adreno::Type::U16 : adreno::Type::U32;
  InstOp swap =
      ir3::Builder(builder, before->getLoc(), dialect)
          .create(Opcode::Swz, {getRegister(second), getRegister(first)},
                  {first, second}, desc);
  return {swap->getResult(0), swap->getResult(1)};
}
