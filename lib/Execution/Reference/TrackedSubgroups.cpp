//===- TrackedSubgroups.cpp - Ops that read other lanes -------------------===//
//
// What a lane gives to others is in doubt if its being there is.
//
//===----------------------------------------------------------------------===//

#include "TrackedWave.h"

using namespace mlir;
using namespace nir;
using namespace ir3::exec::ref;

/// `Undefined` if the lane is not active at all.
Doubt TrackedWave::getPresenceDoubt(unsigned lane) const {
  if (!llvm::binary_search(active, lane))
    return Doubt::Undefined;
  return std::max(getForkDoubt(lane),
                  lanes[lane].mayHaveEnded ? lanes[lane].killed : Doubt::None);
}

/// Unless it is fine, a derivative may come from either row or column.
void TrackedWave::trackDerivative(DerivativeOp op) {
  using enum DerivativeKind;
  executeDerivative(op);
  DerivativeKind kind = op.getKind();
  unsigned step = kind == X || kind == XFine || kind == XCoarse ? 1 : 2;
  bool isFine = kind == XFine || kind == YFine;
  bool isEither = kind == X || kind == Y || (!isFine && isOtherDevice);
  Cells input = at(op.getInput()), result = at(op.getResult());
  AluRule negate{{Opcode::FNeg, input.type, input.type}};
  AluRule add{{Opcode::FAdd, input.type, input.type, AluFlags::NoReassoc}};

  for (unsigned lane : active) {
    Doubt doubt = Doubt::None;
    for (unsigned other = lane & ~3u; other <= (lane | 3); ++other)
      if (other != lane)
        doubt = std::max(doubt, getPresenceDoubt(other));
    if (doubt != Doubt::None) {
      setAny(result, lane, doubt);
      continue;
    }
    for (unsigned i = 0; i != result.numElements; ++i) {
      auto from = [&](unsigned first) {
        return estimate(add, {get(input, first + step, i),
                              estimate(negate, get(input, first, i))});
      };
      unsigned first = lane & ~(isFine ? step : 3);
      Estimate value = from(first);
      // A coarse one is the same for the quad, and a fine one the lane's own.
      unsigned second = isOtherDevice ? first + (3 - step) : lane & ~step;
      set(result, lane, i,
          isEither ? value.join(from(second), Doubt::Rounding) : value);
    }
  }
}

void TrackedWave::trackShuffle(ShuffleOp op, ArrayRef<uint32_t> members) {
  Cells input = at(op.getInput()), amount = at(op.getLane());
  Cells result = at(op.getResult());
  uint32_t first = llvm::alignDown(members[0], subgroupSize);
  uint32_t cluster = op.getClusterSize() ? op.getClusterSize() : subgroupSize;
  ShuffleKind kind = op.getKind();
  bool isInQuad =
      kind == ShuffleKind::QuadBroadcast || kind == ShuffleKind::QuadSwap;
  bool mustAgree =
      kind == ShuffleKind::Broadcast || kind == ShuffleKind::Rotate;
  bool disagrees = mustAgree && llvm::any_of(members, [&](uint32_t lane) {
                     return amount(lane) != amount(members[0]);
                   });
  for (unsigned lane : members) {
    uint32_t source = getSourceLane(kind, lane - first, amount(lane), cluster);
    Doubt doubt = getDoubt(amount, lane);
    if (doubt == Doubt::None)
      doubt =
          disagrees || source >= subgroupSize || (isInQuad && amount(lane) > 3)
              ? Doubt::Undefined
              : getPresenceDoubt(first + source);
    if (!isInQuad && isOtherDevice && info.stage != Stage::Compute)
      doubt = std::max(doubt, Doubt::Rounding);
    if (doubt != Doubt::None)
      setAny(result, lane, doubt);
    else
      for (unsigned i = 0; i != result.numElements; ++i)
        set(result, lane, i, get(input, first + source, i));
  }
}

/// Floats may be combined in any order, which is what their bounds allow for.
void TrackedWave::trackScan(ScanOp op, ArrayRef<uint32_t> members) {
  Cells input = at(op.getInput()), result = at(op.getResult());
  AluRule combine{{getCombiner(op.getReduction()), input.type, input.type}};
  uint32_t size = op.getClusterSize() ? op.getClusterSize() : subgroupSize;
  forEachGroup(members, size, [&](ArrayRef<uint32_t> cluster) {
    for (unsigned i = 0; i != input.numElements; ++i) {
      Estimate total = Estimate::exact(
          getIdentity(op.getReduction(), input.type), input.type);
      total.hasEitherZero = true;
      for (unsigned lane : cluster) {
        Estimate before = total;
        total = estimate(combine, {before, get(input, lane, i)});
        set(result, lane, i,
            op.getKind() == ScanKind::Exclusive ? before : total);
      }
      if (op.getKind() == ScanKind::Reduce)
        for (unsigned lane : cluster)
          set(result, lane, i, total);
    }
  });
}

void TrackedWave::trackSubgroupOp(Operation *op, ArrayRef<uint32_t> members) {
  executeSubgroupOp(op, members);
  if (auto shuffle = dyn_cast<ShuffleOp>(op))
    return trackShuffle(shuffle, members);

  // Outside a workgroup, a device fills subgroups as it likes.
  Doubt doubt = isOtherDevice && info.stage != Stage::Compute ? Doubt::Rounding
                                                              : Doubt::None;
  for (unsigned lane : members)
    doubt = std::max(doubt, getPresenceDoubt(lane));
  Cells result = at(op->getResult(0));
  auto scan = dyn_cast<ScanOp>(op);
  if (scan && doubt == Doubt::None)
    return trackScan(scan, members);

  Cells input = at(op->getNumOperands() ? op->getOperands().back() : Value());
  SmallVector<Estimate, 4> uniform;
  for (unsigned i = 0; i != result.numElements; ++i)
    uniform.push_back(Estimate::exact(result(members[0], i), result.type));
  auto vote = dyn_cast<VoteOp>(op);
  if (isa<ReadFirstOp>(op)) {
    // Whichever lane is first, the value is one of theirs.
    for (unsigned i = 0; i != result.numElements; ++i) {
      uniform[i] = get(input, members[0], i);
      for (unsigned lane :
           members.drop_front(doubt == Doubt::None ? members.size() : 1))
        uniform[i] = uniform[i].join(get(input, lane, i), doubt);
    }
    if (!isOtherDevice || info.stage == Stage::Compute)
      doubt = Doubt::None;
  } else if (isa<BallotOp>(op)) {
    unsigned width = getBitWidth(result.type);
    for (unsigned lane : members)
      if (unsigned bit = lane % subgroupSize;
          bit / width < uniform.size() &&
          getDoubt(input, lane) != Doubt::None) {
        Estimate &word = uniform[bit / width];
        word = Estimate::masked(word.bits, word.type,
                                word.unknown | uint64_t(1) << bit % width,
                                std::max(word.doubt, getDoubt(input, lane)));
      }
  } else if (vote && vote.getKind() != VoteKind::Equal) {
    AluRule combine{
        {vote.getKind() == VoteKind::All ? Opcode::IAnd : Opcode::IOr,
         result.type, result.type}};
    uniform[0] = get(input, members[0]);
    for (unsigned lane : members.drop_front())
      uniform[0] = estimate(combine, {uniform[0], get(input, lane)});
  } else {
    for (Value operand : op->getOperands())
      for (unsigned lane : members)
        doubt = std::max(doubt, getDoubt(at(operand), lane));
  }

  for (unsigned lane : members) {
    if (doubt != Doubt::None)
      setAny(result, lane, doubt);
    else if (isa<ElectOp>(op))
      isPlain[indexOf(result, lane)] = true;
    else
      for (unsigned i = 0; i != result.numElements; ++i)
        set(result, lane, i, uniform[i]);
  }
}
