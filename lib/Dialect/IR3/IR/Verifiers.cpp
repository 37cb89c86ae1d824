//===- Verifiers.cpp - The rules that ir3 ops keep ------------------------===//
//
// An op's own verifier checks its shape against the ISA table. The shader's
// checks the layout of blocks and what its phase promises.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/IR/Ops.h"
#include "Settings.h"
#include "Support/MachineDialect.h"

using namespace mlir;
using namespace ir3;
using adreno::Role;

static bool isData(Value value) {
  return getRegister(value).isGeneral() || getRegister(value).isShared();
}

static bool haveOneSize(ValueRange run) {
  return llvm::all_equal(llvm::map_range(
      run, [](Value value) { return getRegister(value).half; }));
}

/// Results in a run are all allocated, to consecutive registers, or none is.
static LogicalResult verifyResultRun(Operation *op) {
  for (OpResult result : op->getResults()) {
    Register first = getRegister(op->getResult(0));
    if (getRegister(result) !=
        (first.isAllocated() ? first.withId(first.id + result.getResultNumber())
                             : first))
      return op->emitOpError("needs consecutive results of one kind");
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Instructions

/// The sizes and fields of `inst`, which are all that its lengths depend on.
static adreno::Instruction getOutline(InstOp inst) {
  adreno::Instruction outline{inst.getOpcode(), inst.fields()};
  for (unsigned slot = 0; slot < inst.getInfo().numSrcs; ++slot)
    if (inst.getSource(slot))
      outline.srcs[slot] = adreno::Operand::reg(0);
  return outline;
}

static LogicalResult verifySource(InstOp inst, unsigned slot) {
  const adreno::SourceInfo &info = inst.getInfo().srcs[slot];
  OperandRange run = inst.getRun(slot);
  Modifiers modifiers = inst.modifiers(slot);
  auto error = [&] { return inst.emitOpError("source ") << slot << ' '; };

  if (run.empty())
    return info.optional ? success() : error() << "is missing";
  if (modifiers.advance ? run.size() != inst.fields().repeat + 1u
                        : run.size() > 1 && !info.run && !modifiers.relative)
    return error() << "cannot have " << run.size() << " values";
  if ((modifiers.neg && !info.neg) || (modifiers.abs && !info.abs) ||
      (modifiers.invert && info.role != Role::Condition) ||
      (modifiers.relative && !info.relativeRegister && !info.relativeConst))
    return error() << "has a modifier that its slot lacks";
  if (!haveOneSize(run))
    return error() << "mixes half and full values";

  for (Value value : run) {
    if (info.role == Role::Condition) {
      if (!getRegister(value).isPredicate())
        return error() << "must be a predicate";
    } else if (info.role == Role::A1) {
      if (getRegister(value) != Register::a1())
        return error() << "must be a1.x";
    } else if (!isData(value)) {
      return error() << "cannot be " << getRegister(value).getName();
    } else if (!info.general && !info.shared && !getImmediate(value)) {
      return error() << "must be an immediate";
    }
  }
  return success();
}

static LogicalResult verifyResults(InstOp inst) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  MutableArrayRef<OpOperand> tied = inst.getTiedOperands();
  unsigned count = inst->getNumResults();
  if (!count) {
    for (OpOperand &operand : tied)
      if (!operand.get().getDefiningOp<CellOp>())
        return inst.emitOpError("can write only an 'ir3.cell' in place");
    return success();
  }

  unsigned expected = info.numDsts;
  if (inst.desc().relativeDst || info.dstTiedToData)
    expected = tied.size();
  else if (info.dstIsRun || info.atomic != adreno::AtomicOp::None)
    expected = destinationLength(getOutline(inst));
  else if (info.numDsts == 1)
    expected += inst.fields().repeat;
  if (count != expected)
    return inst.emitOpError("needs ") << expected << " results, not " << count;
  if (!tied.empty() && tied.size() != count)
    return inst.emitOpError("needs a tied value for each result");
  for (auto [operand, result] : llvm::zip(tied, inst->getResults()))
    if (!isData(operand.get()) ||
        getRegister(operand.get()).half != getRegister(result).half)
      return inst.emitOpError("ties values of different kinds");

  Register first = getRegister(inst->getResult(0));
  if ((first.isPredicate() && !info.allowsPredicateDst) ||
      (first.isAddress() && inst.getOpcode() != adreno::Opcode::Mov))
    return inst.emitOpError("cannot write ") << first.getName();
  return info.numDsts > 1 ? success() : verifyResultRun(inst);
}

LogicalResult InstOp::verify() {
  const adreno::OpcodeInfo &info = getInfo();
  if (getNumOperands() != desc().firstOperand(adreno::maxSrcs) +
                              desc().numTied + desc().isRelative())
    return emitOpError("needs an 'index' exactly if an operand is 'indexed'");
  if (getIndex() && getRegister(getIndex()) != Register::a0())
    return emitOpError("must be indexed by a0.x");
  if (desc().firstOperand(info.numSrcs) != desc().firstOperand(adreno::maxSrcs))
    return emitOpError("has only ") << unsigned(info.numSrcs) << " sources";
  if (adreno::FieldMask extra = fields().changed() & ~info.fields)
    return emitOpError("has no field '")
           << adreno::info(adreno::Field(llvm::countr_zero(extra))).name << "'";

  for (unsigned slot = 0; slot < info.numSrcs; ++slot)
    if (failed(verifySource(*this, slot)))
      return failure();
  return verifyResults(*this);
}

//===----------------------------------------------------------------------===//
// Other ops

static LogicalResult verifyPlain(Operation *op) {
  Register reg = getRegister(op->getResult(0));
  if (reg != Register::general(reg.half))
    return op->emitOpError("must be 'full' or 'half'");
  return success();
}

LogicalResult ImmOp::verify() { return verifyPlain(*this); }

LogicalResult ConstOp::verify() {
  if (getIndex() >= adreno::reg::numConsts)
    return emitOpError("lies beyond the const file");
  return verifyPlain(*this);
}

LogicalResult UndefOp::verify() {
  if (!isData(getResult()))
    return emitOpError("must be a general or shared register");
  return success();
}

LogicalResult InputOp::verify() {
  auto shader = dyn_cast<ShaderOp>((*this)->getParentOp());
  if (!shader || (shader.getPhase() < Phase::Linear &&
                  (*this)->getBlock() != &shader.getBody().front()))
    return emitOpError("must be in the first block of a shader's body");
  if (getValues().empty() || getValues().size() > 4 || !isData(getResult(0)))
    return emitOpError("must fill 1 to 4 general or shared registers");
  if (getKind() == InputKind::System) {
    if (getIndex() > unsigned(adreno::lastSystemValue))
      return emitOpError("names no system value");
    unsigned count = getNumComponents(adreno::SystemValue(getIndex()));
    if (getValues().size() != count)
      return emitOpError("needs ") << count << " results";
  }
  if (getKind() == InputKind::Prefetch &&
      getIndex() >= shader.getInfo().prefetches.size())
    return emitOpError("names a prefetch that the record lacks");
  return verifyResultRun(*this);
}

LogicalResult CellOp::verify() {
  if (getValues().empty() || !getRegister(getResult(0)).isShared())
    return emitOpError("must give shared registers");
  return verifyResultRun(*this);
}

static LogicalResult verifyEdges(Operation *terminator) {
  for (auto [index, target] : llvm::enumerate(terminator->getSuccessors())) {
    OperandRange arguments = getSuccessorArguments(terminator, index);
    if (arguments.size() != target->getNumArguments())
      return terminator->emitOpError("passes ")
             << arguments.size() << " values to a block that takes "
             << target->getNumArguments();
    for (auto [from, to] : llvm::zip(arguments, target->getArguments()))
      if (!isa<RegType>(to.getType()) || !isData(from) || !isData(to) ||
          getRegister(from).half != getRegister(to).half)
        return terminator->emitOpError("cannot pass ")
               << from.getType() << " as " << to.getType();
  }
  return success();
}

LogicalResult GotoOp::verify() { return verifyEdges(*this); }

LogicalResult BranchOp::verify() {
  BranchKind kind = getKind();
  bool elects = kind == BranchKind::GetOne || kind == BranchKind::GetLast;
  unsigned count = kind == BranchKind::And || kind == BranchKind::Or ? 2
                   : elects                                          ? 0
                                                                     : 1;
  if (getConditions().size() != count)
    return emitOpError("needs ") << count << " conditions";
  for (Value condition : getConditions())
    if (!getRegister(condition).isPredicate())
      return emitOpError("needs predicates as conditions");
  if (elects && getThenBlock() != (*this)->getBlock()->getNextNode())
    return emitOpError("must send the chosen lanes to the next block");
  if (getPredicated() && kind != BranchKind::If)
    return emitOpError("can be predicated only on one condition");
  return verifyEdges(*this);
}

LogicalResult ExitOp::verify() {
  int64_t total = 0;
  for (int32_t size : getRunSizes()) {
    if (size < 1 || total + size > int64_t(getValues().size()) ||
        !haveOneSize(getValues().slice(total, size)))
      return emitOpError("needs runs of values of one size");
    total += size;
  }
  if (total != int64_t(getValues().size()) ||
      !llvm::all_of(getValues(), isData))
    return emitOpError("needs general or shared values, each in a run");
  return success();
}

LogicalResult EdgesOp::verify() {
  if (getTargets().empty())
    return emitOpError("needs a successor");
  return verifyEdges(*this);
}

//===----------------------------------------------------------------------===//
// Shaders

static LogicalResult verifyPhase(Operation &op, Phase phase) {
  if (op.getName().getDialectNamespace() != "ir3" || isa<ShaderOp>(op))
    return op.emitOpError("cannot stand in an 'ir3.shader'");
  auto error = [&] {
    return op.emitOpError("in phase '") << stringifyPhase(phase) << "' ";
  };
  bool linear = phase >= Phase::Linear;
  auto inst = dyn_cast<InstOp>(op);
  if (linear ? isa<GotoOp, BranchOp>(op)
             : isa<EdgesOp>(op) || (inst && inst.getInfo().isBranch))
    return error() << "is the wrong form of control flow";
  if (inst && inst.getInfo().isBranch &&
      unsigned(inst.fields().target) >= op.getBlock()->getNumSuccessors())
    return op.emitOpError("has a target that is not among the block's edges");

  for (Value result : op.getResults()) {
    Register reg = getRegister(result);
    if (!reg.isAllocated() && !isFree(&op) &&
        phase >= (reg.isPredicate() ? Phase::Pinned : Phase::Allocated))
      return error() << "needs a register for its result";
  }
  return success();
}

static LogicalResult verifyRegion(Region &region, Phase phase) {
  for (Block &block : region) {
    Operation *last = &block.back();
    if (isa<ExitOp>(last) != (&block == &region.back()))
      return last->emitError("'ir3.exit' must end the last block and no other");
    for (Operation &op : block)
      if (failed(verifyPhase(op, phase)))
        return failure();
  }
  return verifyBlockOrder(region);
}

LogicalResult ShaderOp::verifyRegions() {
  for (Region *region : {&getBody(), &getPreamble()})
    if (failed(verifyRegion(*region, getPhase())))
      return failure();
  if (!getPreamble().empty() && (getPhase() >= Phase::Linear ||
                                 getPreamble().back().back().getNumOperands()))
    return emitOpError("has a preamble with outputs, or in a linear shader");

  auto exit = cast<ExitOp>(getBody().back().back());
  size_t numRuns = exit.getRunSizes().size();
  if (getInfo().chainsTo ? numRuns > 1 : numRuns != getInfo().outputs.size())
    return exit.emitOpError("has ")
           << numRuns << " runs, which does not match the record's outputs";
  return success();
}
