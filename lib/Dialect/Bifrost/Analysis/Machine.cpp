//===- Machine.cpp - The bifrost dialect as CodeGen sees it ---------------===//

#include "Dialect/Bifrost/Analysis/Machine.h"

#include "Dialect/Bifrost/IR/Builder.h"

using namespace mlir;
using ir3::codegen::Run;
using ir3::codegen::Storage;

namespace ir3::bifrost {

/// In ops. Writing a staging register that a message has yet to read ends the
/// clause and costs a wait, so those are avoided for about a clause. Any other
/// reuse only keeps the packer from exchanging two instructions.
static constexpr uint8_t afterStaging = 16, afterSource = 3;

SmallVector<Storage, 0> toStorage(uint64_t registers) {
  SmallVector<Storage, 0> all;
  for (; registers; registers &= registers - 1)
    all.push_back(wholeFile.at(llvm::countr_zero(registers), 1));
  return all;
}

bool needsAllThreads(const ProgramInfo &info, const GPU &gpu) {
  auto [x, y, z] = info.compute.workgroupSize;
  uint64_t size = uint64_t(x) * y * z;
  return size > threadsPerCore(gpu, numRegisters) &&
         size <= threadsPerCore(gpu, numRegisters / 2);
}

bool BifrostMachine::isFree(Operation *op) const { return bifrost::isFree(op); }

Storage BifrostMachine::getStorage(Value value) const {
  Register reg = getRegister(value);
  return {0, !reg.isPassthrough(),
          reg.isAllocated() ? uint16_t(reg.id) : Storage::noUnit};
}

/// Adds the run of `size` operands from `first` on, unless it asks for nothing.
static void addRun(InstOp inst, unsigned first, unsigned size, Run::Kind kind,
                   std::vector<Run> &runs) {
  if (!size)
    return;
  Run run{uint16_t(first), uint16_t(size), {0, 1}, kind};
  if (std::optional<unsigned> fixed =
          getFixedRegister(inst->getOpOperand(first))) {
    run.kind = Run::Fixed;
    run.storage.unit = *fixed;
  }
  if (run.kind != Run::Anywhere || size > 1 ||
      (first >= inst.getNumSources() && isFree(inst->getOperand(first))))
    runs.push_back(run);
}

void BifrostMachine::constrain(Operation *op, codegen::Constraints &constraints,
                               std::vector<Run> &runs) const {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst) {
    constraints.isInput = isa<PreloadOp>(op);
    return;
  }
  constraints.isCopy = inst.isCopy();
  constraints.scattersResults = !inst.hasResultRun();
  // The ADD half of a pair may not read the register that the FMA half writes.
  constraints.writesEarly = inst.getShape().add == Opcode::SHADDXH_I32;
  constraints.lingers = afterSource;
  if (!inst.isMessage()) {
    constraints.isJoined = inst.desc().unit == Unit::ADD &&
                           llvm::any_of(op->getOperands(), [](Value source) {
                             return getRegister(source).isPassthrough();
                           });
    return;
  }

  unsigned sources = inst.getNumSources(), staging = inst.getStaging().size();
  bool isTied = inst.hasResultRun() && op->getNumResults();
  addRun(inst, sources, staging, isTied ? Run::Tied : Run::Anywhere, runs);
  addRun(inst, sources + staging, inst.getSecondStaging().size(), Run::Anywhere,
         runs);
  for (unsigned source = 0; source < sources; ++source)
    addRun(inst, source, 1, Run::Anywhere, runs);
  if (staging || op->getNumResults() > 1)
    constraints.lingers = afterStaging;
  if (uint64_t clobbers = getClobbers(op)) {
    // Only BLEND has any.
    static const SmallVector<Storage, 0> ofBlend = toStorage(clobbers);
    constraints.clobbers = ofBlend;
  }
}

bool BifrostMachine::isUndefined(Value value) const {
  return value.getDefiningOp<UndefOp>();
}

bool BifrostMachine::isRematerializable(Operation *op) const {
  auto inst = dyn_cast<InstOp>(op);
  return inst && !inst.isMessage() && op->getNumResults() == 1 && isMovable(op);
}

void BifrostMachine::setStorage(Value value, Storage storage) const {
  value.setType(dialect.getType(Register(storage.unit)));
}

Value BifrostMachine::createCopy(Value value, Storage to,
                                 Operation *before) const {
  OpBuilder builder(before);
  Builder b(builder, before->getLoc(), dialect);
  return isUndefined(value) ? b.undef(Register(to.unit))
                            : b.mov(value, Register(to.unit));
}

} // namespace ir3::bifrost
