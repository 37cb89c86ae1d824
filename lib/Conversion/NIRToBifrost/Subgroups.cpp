//===- Subgroups.cpp - Votes, ballots, shuffles and scans -----------------===//
//
// Everything is built from WMASK, a ballot, and CLPER, which reads any lane. A
// subgroup has only four or eight, so a scan reads each in turn. That needs no
// loop and no test for inactive lanes, since one of those reads as zero: values
// travel xored with the identity, which is then what such a lane contributes.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Conversion/NIRToBifrost/Passes.h"
#include "Dialect/NIR/IR/Evaluate.h"

namespace ir3::bifrost {

static Modifiers inGroupsOf(unsigned size) {
  return Modifiers().setSubgroup(size == 8 ? Subgroup::Subgroup8
                                           : Subgroup::Subgroup4);
}

Value Selector::lane() {
  Value inWarp = special(Special::LaneId);
  unsigned size = getSubgroupSize(gpu);
  return size == gpu.warpSize ? inWarp : bitAnd(inWarp, imm(size - 1));
}

Value Selector::readLane(Value value, Value index, unsigned size) {
  if (!gpu.hasFullClper)
    return alu(Opcode::CLPER_OLD_I32, {value, index});
  return alu(Opcode::CLPER_I32, {value, index}, inGroupsOf(size));
}

Value Selector::readLaneXor(Value value, Value mask, unsigned size) {
  if (!gpu.hasFullClper)
    return readLane(value, bitXor(special(Special::LaneId), mask), size);
  return alu(Opcode::CLPER_I32, {value, mask},
             inGroupsOf(size).setLaneOp(LaneOp::Xor));
}

Value Selector::ballot(Value condition) {
  unsigned size = getSubgroupSize(gpu);
  if (size == gpu.warpSize)
    return alu(Opcode::WMASK, {condition}, inGroupsOf(size));
  // Nobody knows where WMASK puts the bits of a warp's second subgroup.
  Value own =
      bitAnd(condition, alu(Opcode::LSHIFT_OR_I32, {imm(1), imm(0), lane()}));
  Value all = imm(0);
  for (unsigned index : llvm::seq(size))
    all = bitOr(all, readLane(own, imm(index), size));
  return all;
}

/// The lowest active lane in which `condition` holds.
static Value findFirstLane(Selector &s, Value condition) {
  return s.alu(Opcode::CLZ_U32,
               {s.alu(Opcode::BITREV_I32, {s.ballot(condition)})});
}

static LogicalResult selectLane(nir::SystemValueOp op, Selector &s) {
  if (op.getKind() != nir::SystemValue::SubgroupInvocation)
    return s.refuse("it is another system value");
  return s.define(op, s.lane());
}

static LogicalResult selectBallot(nir::BallotOp op, Selector &s) {
  if (!op.getType().isInteger(32))
    return s.refuse("the mask is not one word");
  return s.define(op, s.ballot(s.get(op.getCondition())));
}

static LogicalResult selectElect(nir::ElectOp op, Selector &s) {
  Value first = findFirstLane(s, s.imm(-1));
  return s.define(op,
                  s.compare(Opcode::ICMP_I32, Condition::Eq, first, s.lane()));
}

static LogicalResult selectVote(nir::VoteOp op, Selector &s) {
  if (op.getKind() == nir::VoteKind::Equal ||
      !op.getInput().getType().isInteger(1))
    return s.refuse("it has yet to be lowered");
  bool isAny = op.getKind() == nir::VoteKind::Any;
  Value x = s.get(op.getInput());
  Value lanes = s.ballot(isAny ? x : s.bitNot(x));
  return s.define(op, s.compare(Opcode::ICMP_I32,
                                isAny ? Condition::Ne : Condition::Eq, lanes,
                                s.imm(0)));
}

static LogicalResult selectRead(Operation *op, Selector &s) {
  if (!fitsInRegister(op->getResult(0).getType()))
    return s.refuse("it does not fit a register");
  auto where = llvm::dyn_cast<nir::ReadWhereOp>(op);
  Value first =
      findFirstLane(s, where ? s.get(where.getCondition()) : s.imm(-1));
  return s.define(op, s.readLane(s.get(op->getOperands().back()), first,
                                 getSubgroupSize(s.gpu)));
}

static LogicalResult selectShuffle(nir::ShuffleOp op, Selector &s) {
  bool isXor = op.getKind() == nir::ShuffleKind::Xor;
  if (!fitsInRegister(op.getType()) ||
      (!isXor && op.getKind() != nir::ShuffleKind::Index))
    return s.refuse("it has yet to be lowered");
  Value x = s.get(op.getInput()), lane = s.get(op.getLane());
  unsigned size = getSubgroupSize(s.gpu);
  return s.define(op, isXor ? s.readLaneXor(x, lane, size)
                            : s.readLane(x, lane, size));
}

static LogicalResult selectScan(nir::ScanOp op, Selector &s) {
  mlir::Type type = op.getType();
  if (!type.isInteger(32) && !type.isF32() && !type.isF16())
    return s.refuse("it has yet to be lowered");
  auto combine = [&](Value a, Value b) {
    nir::Opcode opcode = nir::getCombiner(op.getReduction());
    return type.isInteger() ? combineIntegers(s, opcode, type, a, b)
                            : combineFloats(s, opcode, type, a, b);
  };
  Value identity =
      s.imm(nir::getIdentity(op.getReduction(), nir::getScalarType(type)));
  // The sign of a sum of zeros is the shader's to ask for.
  if (op.getReduction() == nir::Reduction::Fadd &&
      s.shader.floatControls == nir::FloatControls::None)
    identity = s.imm(0);

  Value own = s.get(op.getInput()), sent = s.bitXor(own, identity);
  unsigned size = getSubgroupSize(s.gpu);
  if (op.getClusterSize())
    size = std::min(size, op.getClusterSize());
  if (size == 1)
    return s.define(op, own);
  if (size == 2)
    return s.define(
        op, combine(own, s.bitXor(s.readLaneXor(sent, s.imm(1), 4), identity)));

  // The last lane adds only to itself, so a scan never reads it.
  bool isReduction = op.getKind() == nir::ScanKind::Reduce;
  Value total;
  for (unsigned index : llvm::seq(isReduction ? size : size - 1)) {
    Value term = s.bitXor(s.readLane(sent, s.imm(index), size), identity);
    if (!isReduction)
      term = s.select(
          s.compare(Opcode::ICMP_U32, Condition::Gt, s.lane(), s.imm(index)),
          term, identity);
    total = total ? combine(total, term) : term;
  }
  return s.define(op, op.getKind() == nir::ScanKind::Inclusive
                          ? combine(total, own)
                          : total);
}

void populateSubgroupPatterns(SelectionPatterns &patterns) {
  patterns.add("select-lane", selectLane);
  patterns.add("select-ballot", selectBallot);
  patterns.add("select-elect", selectElect);
  patterns.add("select-vote", selectVote);
  patterns.addFor<nir::ReadFirstOp, nir::ReadWhereOp>("select-read",
                                                      selectRead);
  patterns.add("select-shuffle", selectShuffle);
  patterns.add("select-scan", selectScan);
}

} // namespace ir3::bifrost
