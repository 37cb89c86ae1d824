//===- OperandRules.cpp - Put operands where the hardware reads -----------===//

#include "Dialect/IR3/Prepare/OperandRules.h"

#include "Dialect/IR3/Analysis/Timing.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace ir3;
using adreno::Opcode;
using mlir::OpOperand;
using mlir::Value;

/// Beyond this many instructions, a second move is cheaper than a register.
static constexpr unsigned reuseDistance = 48;

static bool isUndef(Value value) { return value.getDefiningOp<UndefOp>(); }

static bool isIn(Value value, RegFile file) {
  return getRegister(value).file == file && !isFree(value);
}

/// Tells apart the immediates and consts, and the files that they are moved to.
static uint64_t getKey(Value free, RegFile file) {
  auto constant = free.getDefiningOp<ConstOp>();
  uint64_t bits =
      constant ? constant.getIndex() : getImmediate(free).value_or(0);
  return bits << 8 | unsigned(file) << 2 | bool(constant) << 1 |
         getRegister(free).half;
}

OperandLegalizer::OperandLegalizer(mlir::MLIRContext *context,
                                   const adreno::GPU &gpu)
    : gpu(gpu), builder(context), b(builder, builder.getUnknownLoc()) {}

/// The arithmetic shortly before its user that gives `operand`, if any does.
static InstOp findRecentWriter(OpOperand &operand) {
  // In ops. Further back, the copy's delay is likely to be hidden.
  constexpr unsigned reach = 16;
  auto inst = operand.get().getDefiningOp<InstOp>();
  if (!inst || !isIn(operand.get(), RegFile::General) ||
      inst->getNumResults() != 1 || inst.getInfo().category > 3 ||
      inst.getInfo().reads || inst.getIndex() || inst.desc().numTied ||
      !isMovable(inst))
    return {};
  mlir::Operation *op = operand.getOwner();
  for (unsigned count = 0; op && op != inst && count < reach; ++count)
    op = op->getPrevNode();
  return op == inst ? inst : InstOp();
}

/// Gives `operand` a register of its own.
void OperandLegalizer::copy(OpOperand &operand, RegFile file) {
  Value source = operand.get();
  bool half = getRegister(source).half;
  auto move = source.getDefiningOp<InstOp>();
  if (isUndef(source))
    source = b.imm(0, half);
  else if (move && move.isCopy() && isFree(move.getSource(0)))
    source = move.getSource(0);

  // A half move to a shared register misses the upper lanes of a wave.
  if (half && file == RegFile::Shared && isIn(source, RegFile::General) &&
      gpu.halfToSharedMovQuirk) {
    Value wide = b.cov(source, adreno::Type::U16, adreno::Type::U32);
    source = b.cov(wide, adreno::Type::U32, adreno::Type::U16);
    setRegister(source, Register::shared(true));
    return operand.set(source);
  }
  operand.set(b.mov(source, {file, half}));
}

/// Makes `operand` a register of `file`, which other users may share.
void OperandLegalizer::moveToFile(OpOperand &operand, RegFile file) {
  Value source = operand.get();
  if (isIn(source, file))
    return;
  if (!isFree(source))
    return copy(operand, file);

  auto constant = source.getDefiningOp<ConstOp>();
  // A float instruction narrows a half const as a float, which a copy would
  // not.
  if (auto user = dyn_cast<InstOp>(operand.getOwner());
      constant && getRegister(source).half && user &&
      user.getInfo().sourceKind == adreno::SourceKind::Float) {
    operand.set(b.cov(b.constant(constant.getIndex()), adreno::Type::F32,
                      adreno::Type::F16));
    return setRegister(operand.get(), {file, true});
  }
  Move &move = moves[getKey(source, file)];
  if (move.value && time - move.time <= reuseDistance)
    operand.set(move.value);
  else
    copy(operand, file);
  move = {operand.get(), time};
}

/// The used result that its op puts `step` registers from `value`.
static Value getSibling(Value value, int step) {
  auto result = dyn_cast<mlir::OpResult>(value);
  if (!result)
    return {};
  unsigned number = result.getResultNumber() + step;
  if (number >= result.getOwner()->getNumResults())
    return {};
  Value sibling = result.getOwner()->getResult(number);
  return sibling.use_empty() ? Value() : sibling;
}

/// Whether `right` may take the register after `left`. Null is a fresh copy.
bool OperandLegalizer::canFollow(Value left, Value right) {
  auto agrees = [](Value wanted, Value found) {
    return !wanted || wanted == found;
  };
  return (!left || (agrees(rightOf.lookup(left), right) &&
                    agrees(getSibling(left, 1), right))) &&
         (!right || (agrees(leftOf.lookup(right), left) &&
                     agrees(getSibling(right, -1), left)));
}

/// Allocation copies a value that cannot stay in a run, but right before its
/// user, where the copy's delay is hard to hide. This makes the copies that are
/// foreseeable, so that they are scheduled.
void OperandLegalizer::legalizeRun(Run run, RegFile file) {
  // Where another run follows a value with something else, or this one would
  // follow it with a copy.
  llvm::SmallBitVector isTaken(run.size());
  for (size_t index = run.size(); index-- > 1;) {
    Value value = run[index - 1].get();
    Value wanted = rightOf.lookup_or(value, getSibling(value, 1));
    isTaken[index - 1] =
        wanted && (wanted != run[index].get() || isTaken[index]);
  }

  llvm::SmallPtrSet<Value, 8> seen;
  Value left;
  for (auto [index, operand] : llvm::enumerate(run)) {
    if (isUndef(operand.get()) && (isa<ExitOp>(operand.getOwner()) ||
                                   getRegister(operand.get()).isAllocated())) {
      left = nullptr;
      continue;
    }
    Value value = operand.get();
    if (!isIn(value, file) || !seen.insert(value).second || isTaken[index] ||
        (left && !canFollow(left, value))) {
      // Computing it again takes the same slot as a copy, and has no delay.
      if (InstOp writer = findRecentWriter(operand);
          writer && file == RegFile::General && !writer.isCopy())
        operand.set(builder.clone(*writer)->getResult(0));
      else
        copy(operand, file);
    }
    if (left) {
      rightOf.try_emplace(left, operand.get());
      leftOf.try_emplace(operand.get(), left);
    }
    left = operand.get();
  }
}

/// A run that needs no register of the shader's own, such as a base address, is
/// shared with nearby users.
void OperandLegalizer::legalizeSourceRun(Run run, RegFile file) {
  llvm::SmallVector<uint64_t, 4> key;
  for (OpOperand &operand : run) {
    if (!isFree(operand.get()) || isUndef(operand.get()))
      return legalizeRun(run, file);
    key.push_back(getKey(operand.get(), file));
  }
  llvm::erase_if(runs, [&](const FreeRun &known) {
    return time - known.time > reuseDistance;
  });
  auto *known = llvm::find_if(
      runs, [&](const FreeRun &candidate) { return candidate.key == key; });
  if (known == runs.end()) {
    legalizeRun(run, file);
    runs.push_back({key,
                    llvm::map_to_vector<4>(
                        run, [](OpOperand &operand) { return operand.get(); }),
                    time});
    return;
  }
  known->time = time;
  for (auto [operand, value] : llvm::zip(run, known->values))
    operand.set(value);
}

bool OperandLegalizer::accepts(InstOp inst, unsigned slot, bool scalar) {
  const adreno::SourceInfo &info = inst.getInfo().srcs[slot];
  Value value = inst.getSource(slot);
  Register reg = getRegister(value);
  mlir::Operation *source = value.getDefiningOp();
  if (auto imm = llvm::dyn_cast_if_present<ImmOp>(source))
    return fitsImmediate(inst.getOpcode(), slot, imm.getBits(), reg.half);
  if (llvm::isa_and_present<ConstOp>(source))
    return info.constant;
  if (llvm::isa_and_present<UndefOp>(source))
    return reg.isAllocated();
  if (!reg.isShared())
    return !scalar;
  // A predicate or an address may be computed again, after the cell has
  // changed.
  if (value.getDefiningOp<CellOp>() && inst->getNumResults() &&
      getRegister(inst->getResult(0)).file >= RegFile::Predicate)
    return false;
  return scalar || info.shared;
}

/// cat2 has one port for immediates, and one for consts and shared registers.
void OperandLegalizer::limitUniformSources(InstOp inst, bool scalar) {
  auto usesPort = [&](Value value) {
    return value.getDefiningOp<ConstOp>() ||
           (!scalar && isIn(value, RegFile::Shared));
  };
  Value first = inst.getSource(0), second = inst.getSource(1);
  bool collide = second && ((usesPort(first) && usesPort(second)) ||
                            (getImmediate(first) && getImmediate(second)));
  // The scalar ALU would take an instruction with only consts and shared
  // sources, and it cannot write a predicate.
  bool needsLanes = gpu.hasScalarAlu && inst->getNumResults() &&
                    getRegister(inst->getResult(0)).isPredicate() &&
                    usesPort(first) && (!second || usesPort(second));
  if (!collide && !needsLanes)
    return;

  unsigned slot = inst.modifiers(0).relative && second ? 1 : 0;
  if (!inst.modifiers(slot).relative)
    moveToFile(inst.getSourceOperands(slot).front(),
               scalar ? RegFile::Shared : RegFile::General);
}

void OperandLegalizer::legalizeInstruction(InstOp inst) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  mlir::ValueRange written = getWritten(inst);
  bool writesShared = !written.empty() && getRegister(written[0]).isShared();
  // ldc.u writes shared registers too, but reads general ones.
  bool scalar = writesShared && info.category > 1 && info.category < 5;

  for (unsigned slot = 0; slot < info.numSrcs; ++slot) {
    const adreno::SourceInfo &source = info.srcs[slot];
    Run run = inst.getSourceOperands(slot);
    if (run.empty() || !source.general)
      continue;
    Modifiers modifiers = inst.modifiers(slot);
    if ((modifiers.relative || modifiers.advance) &&
        run[0].get().getDefiningOp<ConstOp>() &&
        (run.size() == 1 || modifiers.advance))
      continue;

    if (info.dstTiedToData && source.role == adreno::Role::Data) {
      // The result's place need hold nothing, and the rest is overwritten.
      unsigned results = adreno::sizeInBytes(inst.fields().type) > 4 ? 2 : 1;
      for (auto [index, operand] : llvm::enumerate(run))
        if (!(index < results && isUndef(operand.get())) &&
            (!isIn(operand.get(), RegFile::General) ||
             !operand.get().hasOneUse()))
          copy(operand, RegFile::General);
    } else if (run.size() > 1 || modifiers.relative) {
      bool shared = source.shared && !modifiers.relative &&
                    llvm::none_of(run, [](OpOperand &operand) {
                      return isIn(operand.get(), RegFile::General);
                    });
      legalizeSourceRun(run, shared && gpu.hasScalarAlu ? RegFile::Shared
                                                        : RegFile::General);
    } else if (!accepts(inst, slot, scalar)) {
      bool shared = scalar || (info.writes & adreno::ConstMemory &&
                               source.shared && gpu.hasScalarAlu);
      moveToFile(run[0], shared ? RegFile::Shared : RegFile::General);
    }
  }

  if (info.category == 2 && info.reads == 0)
    limitUniformSources(inst, scalar);
  if (inst.desc().numTied && inst->getNumResults())
    legalizeRun(inst.getTiedOperands(),
                writesShared ? RegFile::Shared : RegFile::General);
}

void OperandLegalizer::legalizeExit(ExitOp exit) {
  Run rest = exit->getOpOperands();
  // What is handed to the next stage goes in fixed registers.
  if (cast<ShaderOp>(exit->getParentOp()).getInfo().chainsTo)
    for (auto [index, operand] : llvm::enumerate(rest))
      if (getRegister(operand.get()).id != index && !isUndef(operand.get()))
        copy(operand, RegFile::General);

  for (int32_t size : exit.getRunSizes()) {
    legalizeRun(rest.take_front(size), RegFile::General);
    rest = rest.drop_front(size);
  }
}

void OperandLegalizer::legalizeEdges(mlir::Operation *terminator) {
  for (auto [index, target] : llvm::enumerate(terminator->getSuccessors()))
    for (auto [operand, argument] :
         llvm::zip(getSuccessorArguments(terminator, index),
                   target->getArguments())) {
      // Any other undefined argument might be read, if only by a copy.
      if (isUndef(operand.get()) && argument.hasOneUse() &&
          isa<ExitOp>(*argument.user_begin()))
        continue;
      if (RegFile file = getRegister(argument).file; !isIn(operand.get(), file))
        copy(operand, file);
    }
}

void OperandLegalizer::legalize(mlir::Operation *op) {
  if (std::exchange(block, op->getBlock()) != op->getBlock()) {
    moves.clear();
    runs.clear();
  }
  ++time;
  builder.setInsertionPoint(op);
  b.loc = op->getLoc();
  if (auto inst = dyn_cast<InstOp>(op))
    legalizeInstruction(inst);
  else if (auto exit = dyn_cast<ExitOp>(op))
    legalizeExit(exit);
  else
    legalizeEdges(op);
}
