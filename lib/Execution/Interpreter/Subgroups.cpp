//===- Subgroups.cpp - Ops that read other lanes --------------------------===//
//
// A subgroup is an aligned run of lanes, and a quad an aligned run of four.
//
//===----------------------------------------------------------------------===//

#include "Wave.h"

using namespace mlir;
using namespace nir;
using ir3::exec::Wave;

void ir3::exec::forEachGroup(ArrayRef<uint32_t> lanes, uint32_t size,
                             function_ref<void(ArrayRef<uint32_t>)> visit) {
  while (!lanes.empty()) {
    ArrayRef<uint32_t> group = lanes.take_while(
        [&](uint32_t lane) { return (lane ^ lanes[0]) < size; });
    visit(group);
    lanes = lanes.drop_front(group.size());
  }
}

void Wave::executeDerivative(DerivativeOp op) {
  using enum DerivativeKind;
  DerivativeKind kind = op.getKind();
  unsigned step = kind == X || kind == XFine || kind == XCoarse ? 1 : 2;
  unsigned cleared = kind == XFine || kind == YFine ? step : 3;
  Cells input = at(op.getInput());
  produce(op.getResult(), [&](unsigned lane, unsigned i) -> uint64_t {
    unsigned first = lane & ~cleared;
    if (first + step >= invocations.size())
      return 0;
    return encodeFloat(decodeFloat(input(first + step, i), input.type) -
                           decodeFloat(input(first, i), input.type),
                       input.type);
  });
}

uint32_t ir3::exec::getSourceLane(ShuffleKind kind, uint32_t lane,
                                  uint32_t amount, uint32_t cluster) {
  switch (kind) {
  case ShuffleKind::Index:
  case ShuffleKind::Broadcast:
    return amount;
  case ShuffleKind::Xor:
  case ShuffleKind::QuadSwap:
    return lane ^ amount;
  case ShuffleKind::Up:
    return lane - amount;
  case ShuffleKind::Down:
    return lane + amount;
  case ShuffleKind::Rotate:
    return llvm::alignDown(lane, cluster) + (lane + amount) % cluster;
  case ShuffleKind::QuadBroadcast:
    return (lane & ~3u) + amount;
  }
  llvm_unreachable("unknown shuffle");
}

void Wave::executeShuffle(ShuffleOp op, ArrayRef<uint32_t> lanes) {
  Cells input = at(op.getInput()), amount = at(op.getLane());
  Cells result = at(op.getResult());
  uint32_t first = llvm::alignDown(lanes[0], subgroupSize);
  uint32_t cluster = op.getClusterSize() ? op.getClusterSize() : subgroupSize;
  for (unsigned lane : lanes) {
    uint32_t source = first + getSourceLane(op.getKind(), lane - first,
                                            amount(lane), cluster);
    bool isActive = llvm::binary_search(lanes, source);
    for (unsigned i = 0; i != result.numElements; ++i)
      result(lane, i) = isActive ? input(source, i) : 0;
  }
}

void Wave::executeScan(ScanOp op, ArrayRef<uint32_t> lanes) {
  Cells input = at(op.getInput()), result = at(op.getResult());
  AluSignature combine{getCombiner(op.getReduction()), input.type, input.type,
                       AluFlags::None, info.floatControls};
  uint32_t size = op.getClusterSize() ? op.getClusterSize() : subgroupSize;
  forEachGroup(lanes, size, [&](ArrayRef<uint32_t> cluster) {
    for (unsigned i = 0; i != input.numElements; ++i) {
      uint64_t total = getIdentity(op.getReduction(), input.type);
      for (unsigned lane : cluster) {
        uint64_t before = total;
        total = evaluate(combine, {before, input(lane, i)});
        result(lane, i) = op.getKind() == ScanKind::Exclusive ? before : total;
      }
      if (op.getKind() == ScanKind::Reduce)
        for (unsigned lane : cluster)
          result(lane, i) = total;
    }
  });
}

void Wave::executeSubgroupOp(Operation *op, ArrayRef<uint32_t> lanes) {
  if (auto shuffle = dyn_cast<ShuffleOp>(op))
    return executeShuffle(shuffle, lanes);
  if (auto scan = dyn_cast<ScanOp>(op))
    return executeScan(scan, lanes);

  Cells result = at(op->getResult(0));
  if (isa<ElectOp>(op)) {
    for (unsigned lane : lanes)
      result(lane) = lane == lanes[0];
    return;
  }

  // The other ops give every lane the same value.
  Cells first = at(op->getOperand(0)), input = at(op->getOperands().back());
  auto holds = [&](uint32_t lane) { return first(lane) != 0; };
  SmallVector<uint64_t, 4> uniform(result.numElements);
  if (isa<BallotOp>(op)) {
    unsigned width = getBitWidth(result.type);
    for (uint32_t lane : llvm::make_filter_range(lanes, holds))
      if (unsigned bit = lane % subgroupSize; bit / width < uniform.size())
        uniform[bit / width] |= uint64_t(1) << bit % width;
  } else if (auto vote = dyn_cast<VoteOp>(op)) {
    AluSignature equal{isFloat(input.type) ? Opcode::FEq : Opcode::IEq,
                       ScalarType::I1, input.type};
    auto agrees = [&](uint32_t lane) {
      return llvm::all_of(llvm::seq(input.numElements), [&](unsigned i) {
        return evaluate(equal, {input(lane, i), input(lanes[0], i)});
      });
    };
    uniform[0] = vote.getKind() == VoteKind::All ? llvm::all_of(lanes, holds)
                 : vote.getKind() == VoteKind::Any
                     ? llvm::any_of(lanes, holds)
                     : llvm::all_of(lanes, agrees);
  } else {
    const uint32_t *source =
        isa<ReadWhereOp>(op) ? llvm::find_if(lanes, holds) : lanes.begin();
    for (unsigned i = 0; source != lanes.end() && i != uniform.size(); ++i)
      uniform[i] = input(*source, i);
  }
  for (unsigned lane : lanes)
    for (unsigned i = 0; i != uniform.size(); ++i)
      result(lane, i) = uniform[i];
}
