//===- Code.cpp - Packed IR as the ISA's clauses --------------------------===//

#include "Dialect/Bifrost/IR/Code.h"

#include "Internal.h"

using namespace mlir;

namespace ir3::bifrost {

bool endsAtOnce(Block *block) {
  return isa<ExitOp>(block->back()) &&
         llvm::none_of(*block, llvm::IsaPred<InstOp>);
}

LogicalResult Code::report(const Violation &violation) const {
  const ClauseOps &clause = ops[violation.clause.value_or(0)];
  Operation *culprit = ClauseOp(clause.header);
  if (violation.tuple && *violation.tuple < clause.tuples.size())
    for (Unit unit : bothUnits)
      if (Operation *op = clause.tuples[*violation.tuple][unsigned(unit)];
          op && violation.unit.value_or(unit) == unit)
        culprit = op;
  return emitError(culprit->getLoc()) << violation.message;
}

FailureOr<EncodedCode> Code::encode() const {
  llvm::Expected<EncodedCode> encoded = bifrost::encode(clauses);
  if (encoded)
    return std::move(*encoded);
  llvm::handleAllErrors(encoded.takeError(), [&](const CodeError &error) {
    (void)report(error.violation);
  });
  return failure();
}

static Source readSource(Value value, Passthrough way) {
  if (way == Passthrough::None)
    return getSource(value);
  if (way == Passthrough::Stage)
    return Source::stage();
  return Source::previous(way == Passthrough::PreviousFMA ? Unit::FMA
                                                          : Unit::ADD);
}

static Destination getDestination(InstOp inst, Unit unit) {
  if (inst.getOpcode() == Opcode::BLEND)
    return Destination::reg(returnRegister);
  if (!inst->getNumResults() ||
      (inst.hasResultRun() && inst.getOpcode() != Opcode::ATEST))
    return {};
  Register reg =
      getRegister(inst->getResult(inst.isPair() ? unsigned(unit) : 0));
  return reg.isAllocated() ? Destination::reg(reg.id) : Destination();
}

static void readInstruction(InstOp inst, Unit unit, Instruction &result) {
  const Shape &shape = inst.getShape();
  result.opcode = unit == Unit::FMA ? shape.fma : shape.add;
  result.dest = getDestination(inst, unit);
  result.modifiers = getModifiersIn(unit, inst.getOpcode(), inst.modifiers());
  for (unsigned i = 0, e = result.info().numSources; i < e; ++i) {
    unsigned from = unit == Unit::FMA ? i : shape.addSources[i];
    if (from == Shape::fromFMA)
      result.sources[i] = Source::stage();
    else if (from != Shape::ignored)
      result.sources[i] =
          readSource(inst.getSource(from), inst.desc().passthroughs[from]);
  }
}

/// Leaves the target zero.
static void readTerminator(Operation *terminator, Instruction &result) {
  result.opcode = Opcode::JUMP;
  if (auto branch = dyn_cast<BranchOp>(terminator)) {
    result.opcode = branch.getOpcode();
    result.modifiers = branch.modifiers();
    for (auto [i, value] : llvm::enumerate(branch.getSources()))
      result.sources[i] = readSource(value, branch.desc().passthroughs[i]);
  }
  result.sources[result.info().numSources - 1] = Source::zero();
}

/// Enters `op` in the last tuple.
static LogicalResult place(Operation *op, Clause &clause, ClauseOps &ops) {
  auto inst = dyn_cast<InstOp>(op);
  bool isPair = inst && inst.isPair();
  std::optional<Unit> unit = isPair ? Unit::FMA
                             : inst ? inst.desc().unit
                                    : Unit::ADD;
  if (!unit)
    return op->emitOpError("needs a unit");
  auto &[fma, add] = ops.tuples.back();
  if (add || (fma && unit == Unit::FMA))
    return op->emitOpError("comes too late for its unit in this tuple");
  Tuple &tuple = clause.tuples.back();
  ops.tuples.back()[unsigned(*unit)] = op;
  if (!inst) {
    readTerminator(op, tuple.add);
    return success();
  }
  readInstruction(inst, *unit, tuple[*unit]);
  if (isPair) {
    add = op;
    readInstruction(inst, Unit::ADD, tuple.add);
  }
  if (inst.isMessage())
    clause.header.staging = getStagingRegisters(inst).first;
  return success();
}

static LogicalResult readBlock(Block &block, Code &code) {
  size_t first = code.clauses.size();
  for (Operation &op : block) {
    bool inClause = code.clauses.size() > first;
    if (isa<InstOp>(op) || (&op == &block.back() && isBranchInstruction(&op))) {
      if (!inClause || code.clauses.back().tuples.empty())
        return op.emitOpError("needs a tuple");
      if (failed(place(&op, code.clauses.back(), code.ops.back())))
        return failure();
    } else if (isa<TupleOp>(op)) {
      if (!inClause)
        return op.emitOpError("needs a clause");
      code.clauses.back().tuples.emplace_back();
      code.ops.back().tuples.push_back({});
    } else if (auto header = dyn_cast<ClauseOp>(op)) {
      code.clauses.push_back({header.getHeader()});
      code.ops.push_back({header});
    }
  }
  return success();
}

FailureOr<Code> getCode(Region &entryPoint) {
  Code code;
  llvm::SmallDenseMap<Block *, unsigned, 16> starts;
  for (Block &block : entryPoint) {
    starts[&block] = code.clauses.size();
    if (failed(readBlock(block, code)))
      return failure();
  }
  for (auto [clause, ops] : llvm::zip(code.clauses, code.ops)) {
    if (ops.tuples.empty() || ops.tuples.size() > maxTuples)
      return ops.header.emitOpError("needs 1 to 8 tuples");
    Operation *last = ops.tuples.back()[unsigned(Unit::ADD)];
    if (!last || !last->getNumSuccessors() || endsAtOnce(last->getSuccessor(0)))
      continue;
    Instruction &branch = clause.tuples.back().add;
    if (unsigned target = starts[last->getSuccessor(0)];
        target < code.clauses.size())
      branch.sources[branch.info().numSources - 1] = Source::target(target);
  }
  completeHeaders(code.clauses);
  return code;
}

} // namespace ir3::bifrost
