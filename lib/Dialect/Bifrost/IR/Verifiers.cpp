//===- Verifiers.cpp - The rules that bifrost ops keep --------------------===//
//
// An op's own verifier checks its shape against the ISA table. The shader's
// checks the layout of blocks and what its phase promises. For the rules of
// tuples and clauses it asks the ISA's checker.
//
//===----------------------------------------------------------------------===//

#include "Dialect/Bifrost/IR/Code.h"
#include "Dialect/Bifrost/IR/Sources.h"
#include "Dialect/Bifrost/Target/Attribute.h"
#include "ISA/Bifrost/Check.h"
#include "Internal.h"
#include "Support/MachineDialect.h"

using namespace mlir;

namespace ir3::bifrost {

//===----------------------------------------------------------------------===//
// Instructions

/// How many staging values and results an op may have.
struct Counts {
  unsigned minStaging = 0, maxStaging = 0, minResults = 0, maxResults = 0;
};

static Counts getCounts(InstOp inst) {
  const Shape &shape = inst.getShape();
  if (inst.getOpcode() == Opcode::TEXC)
    return {0, 8, 1, 8};
  if (inst.getOpcode() == Opcode::BLEND)
    return {1, 4, 0, 0};
  unsigned reads = 0, results = shape.isPair ? 2 : inst.getInfo().hasResult;
  if (shape.add == Opcode::ATOM_CX) {
    reads = shape.readsStaging;
    results = shape.writesStaging ? 2 : 0;
  } else if (shape.isMessage) {
    Staging staging =
        stagingOf(shape.add, inst.modifiers()).value_or(Staging());
    reads = staging.reads;
    results = staging.writes;
  }
  return {reads, reads, results, results};
}

static LogicalResult verifyCount(InstOp inst, unsigned count, unsigned min,
                                 unsigned max, StringRef what) {
  if (count >= min && count <= max)
    return success();
  InFlightDiagnostic error = inst.emitOpError("needs ") << min;
  if (max != min)
    error << " to " << max;
  return error << ' ' << what << ", not " << count;
}

static LogicalResult verifyPassthroughCount(Operation *op, const InstDesc &desc,
                                            unsigned numSources) {
  for (Passthrough way : ArrayRef(desc.passthroughs).drop_front(numSources))
    if (way != Passthrough::None)
      return op->emitOpError("has a passthrough for a source that it lacks");
  return success();
}

LogicalResult InstOp::verify() {
  if (getShape().isHalf)
    return emitOpError("is half of a pair, whose op has the other's name");
  if (getInfo().isBranch)
    return emitOpError(
        "must be a terminator: 'bifrost.goto' or 'bifrost.branch'");
  if (getOpcode() == Opcode::NOP)
    return emitOpError("is no op: leave its unit empty");
  if (getNumOperands() < getNumSources() + desc().numSecondStaging)
    return emitOpError("needs ") << getNumSources() << " sources";
  std::optional<Unit> unit = desc().unit;
  if (unit && isPair())
    return emitOpError("takes both units");
  if (!isEncodable(getOpcode(), modifiers()))
    return emitOpError("cannot be encoded with these modifiers");
  if (unit && !canEncode(getOpcode(), *unit, modifiers()))
    return emitOpError("cannot run on '") << unitNames[unsigned(*unit)] << "'";

  Counts counts = getCounts(*this);
  if (failed(verifyCount(*this, getStaging().size(), counts.minStaging,
                         counts.maxStaging, "staging values")) ||
      failed(verifyCount(*this, desc().numSecondStaging, 0,
                         getOpcode() == Opcode::BLEND ? 4 : 0,
                         "second values")) ||
      failed(verifyCount(*this, getNumResults(), counts.minResults,
                         counts.maxResults, "results")))
    return failure();
  if (getOpcode() == Opcode::TEXC && !getImmediate(getSource(2)))
    return emitOpError("needs a literal for its descriptor");
  if ((desc().reorderable || desc().isVolatile) && !isMessage())
    return emitOpError("is no message, and so accesses no memory");
  return verifyPassthroughCount(*this, desc(), getNumSources());
}

//===----------------------------------------------------------------------===//
// Other ops

static LogicalResult verifyPlain(Operation *op) {
  if (getRegister(op->getResult(0)) != Register())
    return op->emitOpError("takes no register");
  return success();
}

LogicalResult ImmOp::verify() { return verifyPlain(*this); }

LogicalResult UniformOp::verify() {
  if (getWord() >= maxUniformWords)
    return emitOpError("lies beyond the uniforms");
  return verifyPlain(*this);
}

LogicalResult SpecialOp::verify() {
  if (getWord() >= numSpecialWords)
    return emitOpError("names no special value");
  return verifyPlain(*this);
}

LogicalResult PreloadOp::verify() {
  if (getNumber() >= numRegisters)
    return emitOpError("names no register");
  if (!(*this)->getBlock()->isEntryBlock())
    return emitOpError("must be in the first block");
  for (Operation *op = (*this)->getPrevNode(); op; op = op->getPrevNode()) {
    auto other = dyn_cast<PreloadOp>(op);
    if (other ? other.getNumber() == getNumber() : !isFree(op))
      return emitOpError("must precede every instruction, and be the only one "
                         "of its register");
  }
  return success();
}

/// BranchOpInterface has counted the arguments.
static LogicalResult verifyEdges(Operation *terminator) {
  for (Block *target : terminator->getSuccessors())
    if (!llvm::all_of(target->getArgumentTypes(), llvm::IsaPred<RegType>))
      return terminator->emitOpError(
          "leads to a block whose arguments are not registers");
  return success();
}

LogicalResult GotoOp::verify() { return verifyEdges(*this); }

LogicalResult BranchOp::verify() {
  if (!isConditionalBranch(getOpcode()) ||
      getSources().size() + 1 != infoOf(getOpcode()).numSources)
    return emitOpError("needs a conditional branch and its sources");
  if (!canEncode(getOpcode(), modifiers()))
    return emitOpError("cannot be encoded with these modifiers");
  if (failed(verifyPassthroughCount(*this, desc(), getSources().size())))
    return failure();
  return verifyEdges(*this);
}

//===----------------------------------------------------------------------===//
// Phases

static InstDesc *getDesc(Operation *op) {
  if (auto inst = dyn_cast<InstOp>(op))
    return &inst.desc();
  auto branch = dyn_cast<BranchOp>(op);
  return branch ? &branch.desc() : nullptr;
}

static bool isRunFrom(ValueRange run, Register first) {
  return llvm::all_of(llvm::enumerate(run), [&](auto element) {
    Register reg = getRegister(element.value());
    return reg.isAllocated() && reg.id == first.id + element.index();
  });
}

static LogicalResult verifyRegisters(Operation &op) {
  for (OpResult result : op.getResults()) {
    if (getRegister(result) == Register() && !isFree(&op))
      return op.emitOpError("needs a register for its result");
    if (auto fixed = getFixedRegister(result);
        fixed && getRegister(result) != Register(*fixed))
      return op.emitOpError("needs its result in r") << *fixed;
  }
  for (OpOperand &operand : op.getOpOperands())
    if (auto fixed = getFixedRegister(operand);
        fixed && getRegister(operand.get()) != Register(*fixed))
      return op.emitOpError("needs operand ")
             << operand.getOperandNumber() << " in r" << *fixed;
  for (auto [index, target] : llvm::enumerate(op.getSuccessors()))
    for (auto [from, to] :
         llvm::zip(getSuccessorArguments(&op, index), target->getArguments()))
      if (!getRegister(to).isAllocated() ||
          (from.get().getType() != to.getType() &&
           !from.get().getDefiningOp<UndefOp>()))
        return op.emitOpError("cannot pass ")
               << from.get().getType() << " as " << to.getType();

  auto inst = dyn_cast<InstOp>(op);
  if (!inst || !inst.isMessage())
    return success();
  ValueRange read = inst.getStaging(), written = inst->getResults();
  if (read.empty() && written.empty())
    return success();
  Register first = getRegister(read.empty() ? written.front() : read.front());
  if (!isRunFrom(read, first) || !isRunFrom(written, first))
    return op.emitOpError("needs consecutive staging registers, which start "
                          "where its results do");
  return success();
}

static LogicalResult verifyPhase(Operation &op, Phase phase) {
  if (op.getName().getDialectNamespace() != "bifrost" || isa<ShaderOp>(op))
    return op.emitOpError("cannot stand in a 'bifrost.shader'");
  auto error = [&] {
    return op.emitOpError("in phase '") << stringifyPhase(phase) << "' ";
  };
  if (phase < Phase::Packed) {
    if (isa<ClauseOp, TupleOp>(op))
      return error() << "is too early";
    InstDesc *desc = getDesc(&op);
    auto inst = dyn_cast<InstOp>(op);
    if ((desc && desc->passthroughs != InstDesc().passthroughs) ||
        llvm::any_of(op.getResults(), [&](Value result) {
          return getRegister(result).isPassthrough() &&
                 (phase < Phase::Allocated || !inst || !findStageReader(inst));
        }))
      return error() << "cannot have a passthrough";
  }
  if (auto branch = dyn_cast<BranchOp>(op);
      branch && phase >= Phase::Linear &&
      branch.getOtherwise() != op.getBlock()->getNextNode())
    return error() << "needs the next block for the lanes that do not branch";
  return phase >= Phase::Allocated ? verifyRegisters(op) : success();
}

/// The way by which an instruction of tuple `index` must read `value`.
static Passthrough findPassthrough(Value value, const ClauseOps &clause,
                                   size_t index, Unit reader) {
  auto result = dyn_cast<OpResult>(value);
  auto isFrom = [&](size_t tuple, Unit unit) {
    auto inst =
        dyn_cast_if_present<InstOp>(clause.tuples[tuple][unsigned(unit)]);
    return result && inst == result.getOwner() && !inst.hasResultRun() &&
           (!inst.isPair() || result.getResultNumber() == unsigned(unit));
  };
  if (reader == Unit::ADD && isFrom(index, Unit::FMA))
    return Passthrough::Stage;
  if (index && isFrom(index - 1, Unit::FMA))
    return Passthrough::PreviousFMA;
  if (index && isFrom(index - 1, Unit::ADD))
    return Passthrough::PreviousADD;
  return Passthrough::None;
}

static LogicalResult verifyPassthroughs(const ClauseOps &clause, size_t index,
                                        Unit unit) {
  Operation *op = clause.tuples[index][unsigned(unit)];
  InstDesc *desc = op ? getDesc(op) : nullptr;
  if (!desc)
    return success();
  auto inst = dyn_cast<InstOp>(op);
  for (auto [i, source] : llvm::enumerate(
           inst ? inst.getSources() : cast<BranchOp>(op).getSources())) {
    Passthrough way = findPassthrough(source, clause, index, unit);
    if (way == Passthrough::None &&
        (desc->passthroughs[i] != way || getRegister(source).isPassthrough()))
      return op->emitOpError("source ")
             << i << " is not within reach of a passthrough";
    if (desc->passthroughs[i] != way)
      return op->emitOpError("source ")
             << i << " must come through '" << passthroughNames[unsigned(way)]
             << "'";
  }
  return success();
}

static LogicalResult verifyClauses(Region &region, const GPU &gpu) {
  FailureOr<Code> code = getCode(region);
  if (failed(code))
    return failure();
  for (auto [index, clause] : llvm::enumerate(code->ops)) {
    for (size_t tuple = 0; tuple < clause.tuples.size(); ++tuple)
      for (Unit unit : bothUnits)
        if (failed(verifyPassthroughs(clause, tuple, unit)))
          return failure();
    if (std::optional<Violation> violation =
            checkClause(code->clauses[index], gpu)) {
      violation->clause = index;
      return code->report(*violation);
    }
  }
  // The encoder knows whether the ports and the constants suffice.
  return code->encode();
}

static LogicalResult verifyBlocks(Region &region, Phase phase) {
  if (failed(verifyBlockOrder(region)))
    return failure();
  for (Operation &op : region.getOps())
    if (failed(verifyPhase(op, phase)))
      return failure();
  return success();
}

LogicalResult ShaderOp::verifyRegions() {
  if (getMain().empty() == getPosition().empty() ||
      (getPosition().empty() && !getVarying().empty()))
    return emitOpError("needs 'main', or 'position' and perhaps 'varying'");
  if (getMain().empty() && getInfo().stage != Stage::Vertex)
    return emitOpError("has 'position', but is no vertex shader");
  for (Region *region : getEntryPoints())
    if (failed(verifyBlocks(*region, getPhase())))
      return failure();
  if (getPhase() < Phase::Packed)
    return success();
  FailureOr<Target> target = getTarget(*this);
  return success(succeeded(target) &&
                 llvm::all_of(getEntryPoints(), [&](Region *region) {
                   return succeeded(verifyClauses(*region, target->gpu));
                 }));
}

} // namespace ir3::bifrost
