//===- Subgroups.cpp - Lanes that read each other -------------------------===//
//
// Within a row of 16 lanes, any instruction can take a neighbour's value (DPP).
// Across rows it takes a swizzle or a scalar read. What has no pattern here,
// such as a 64-bit scan, is left to nir's own lowerings.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Evaluate.h"
#include "Shader.h"

using namespace ir3::amd;
using nir::ShuffleKind;

static constexpr unsigned rowSize = 16;
static constexpr unsigned dppShiftRight = 0x110, dppMirror = 0x140,
                          dppHalfMirror = 0x141;

static bool fitsWord(Operation *op) {
  unsigned width = nir::getBitWidth(op->getResult(0).getType());
  return width > 1 && width <= 32;
}

static Value toWord(Builder &b, Value value) {
  return b.zext(b.asInt(value), 32);
}

static Value fromWord(Builder &b, Value word, Type type) {
  return b.bitcast(b.zext(word, nir::getBitWidth(type)), type);
}

/// Calls an intrinsic whose first argument and result are words.
static Value move(Builder &b, StringRef name, Value value,
                  ArrayRef<Value> others = {}) {
  SmallVector<Value, 6> arguments = {toWord(b, value)};
  llvm::append_range(arguments, others);
  return fromWord(b, amdgcn(b, name, b.getI32Type(), arguments),
                  value.getType());
}

/// A lane that has no source gets `otherwise`.
static Value moveInRow(Builder &b, Value value, unsigned control,
                       Value otherwise = {}) {
  Value old = otherwise ? otherwise : b.constant(value.getType(), 0),
        everyRow = b.i32(0xf);
  return move(b, "update.dpp", old,
              {toWord(b, value), b.i32(control), everyRow, everyRow,
               b.boolean(!otherwise)});
}

Value ir3::amd::permuteQuad(Builder &b, Value value,
                            std::array<unsigned, 4> sources) {
  return moveInRow(b, value,
                   sources[0] | sources[1] << 2 | sources[2] << 4 |
                       sources[3] << 6);
}

/// Lane i reads lane i ^ mask, for a mask below 32.
static Value swap(Builder &b, Value value, unsigned mask) {
  if (mask < 4)
    return permuteQuad(b, value, {mask, 1 ^ mask, 2 ^ mask, 3 ^ mask});
  return move(b, "ds.swizzle", value, b.i32(mask << 10 | 31));
}

Value ir3::amd::getLane(Builder &b, const Target &target) {
  Value lane = amdgcn(b, "mbcnt.lo", b.getI32Type(), {b.i32(-1), b.i32(0)});
  if (target.waveSize == 64)
    lane = amdgcn(b, "mbcnt.hi", b.getI32Type(), {b.i32(-1), lane});
  return lane;
}

Value ir3::amd::getDerivative(Builder &b, Value value,
                              nir::DerivativeKind kind) {
  using enum nir::DerivativeKind;
  unsigned step = kind == X || kind == XFine || kind == XCoarse ? 1 : 2;
  // A fine derivative stays in the lane's own row or column.
  unsigned own = kind == XFine || kind == YFine ? 3 - step : 0;
  auto read = [&](unsigned side) {
    return permuteQuad(b, value,
                       {side, (1 & own) | side, (2 & own) | side, own | side});
  };
  Value first = read(0);
  return amdgcn(b, "wqm", value.getType(), b.fsub(read(step), first));
}

static Value ballot(Builder &b, Value condition, const Target &target) {
  return amdgcn(b, "ballot", b.getIntegerType(target.waveSize), condition);
}

static Value reduce(Builder &b, Value x, nir::Opcode combiner, unsigned size) {
  for (unsigned step = 1; step < std::min(size, 32u); step *= 2) {
    // The lanes of each half agree by now, so a mirror does as well as a swap.
    Value other = step == 4   ? moveInRow(b, x, dppHalfMirror)
                  : step == 8 ? moveInRow(b, x, dppMirror)
                              : swap(b, x, step);
    x = b.alu(combiner, {x, other});
  }
  if (size <= 32)
    return x;
  Value low = move(b, "readlane", x, b.i32(0));
  return b.alu(combiner, {low, move(b, "readlane", x, b.i32(32))});
}

static Value scan(Builder &b, Value x, nir::Opcode combiner, Value identity,
                  bool isExclusive, const Target &target) {
  for (unsigned step = 1; step != rowSize; step *= 2)
    x = b.alu(combiner, {x, moveInRow(b, x, dppShiftRight + step, identity)});
  Value result = isExclusive ? moveInRow(b, x, dppShiftRight + 1, identity) : x;
  Value lane = getLane(b, target);
  for (unsigned start = rowSize; start != target.waveSize; start += rowSize) {
    Value rowTotal = move(b, "readlane", x, b.i32(start - 1));
    result = b.select(b.uge(lane, start), b.alu(combiner, {result, rowTotal}),
                      result);
  }
  return result;
}

/// Computes in all lanes of the wave, the inactive ones holding the identity.
static Value convertScan(Builder &b, nir::ScanOp op, const Target &target) {
  nir::Opcode combiner = nir::getCombiner(op.getReduction());
  Value identity = b.constant(
      op.getType(),
      nir::getIdentity(op.getReduction(), nir::getScalarType(op.getType())));
  Value x = move(b, "set.inactive", op.getInput(), toWord(b, identity));
  unsigned size = op.getClusterSize()
                      ? std::min(op.getClusterSize(), target.waveSize)
                      : target.waveSize;
  x = op.getKind() == nir::ScanKind::Reduce
          ? reduce(b, x, combiner, size)
          : scan(b, x, combiner, identity,
                 op.getKind() == nir::ScanKind::Exclusive, target);
  return move(b, "strict.wwm", x);
}

/// The mask of a shuffle that swaps lanes within their half of the wave.
static std::optional<uint64_t> getSwapMask(nir::ShuffleOp op) {
  std::optional<uint64_t> mask = nir::getConstantBits(op.getLane());
  bool swaps =
      op.getKind() == ShuffleKind::Xor || op.getKind() == ShuffleKind::QuadSwap;
  return swaps && mask && *mask < 32 ? mask : std::nullopt;
}

static Value convertShuffle(Builder &b, nir::ShuffleOp op) {
  if (op.getKind() == ShuffleKind::Broadcast)
    return move(b, "readlane", op.getInput(), op.getLane());
  if (std::optional<uint64_t> mask = getSwapMask(op))
    return swap(b, op.getInput(), *mask);
  Value address = b.ishl(nir::buildSourceLane(b, op), 2);
  return fromWord(b,
                  amdgcn(b, "ds.bpermute", b.getI32Type(),
                         {address, toWord(b, op.getInput())}),
                  op.getType());
}

void ir3::amd::populateSubgroupPatterns(RewritePatternSet &patterns,
                                        const Target &target) {
  using nir::addExpansion;
  addExpansion<nir::BallotOp>(
      patterns, "amdgpu-ballot",
      [&](nir::BallotOp op) {
        return 8 * nir::getByteSize(op.getType()) == target.waveSize;
      },
      [&](Builder &b, nir::BallotOp op) {
        return b.bitcast(ballot(b, op.getCondition(), target), op.getType());
      });
  addExpansion<nir::VoteOp>(
      patterns, "amdgpu-vote",
      [](nir::VoteOp op) { return op.getKind() != nir::VoteKind::Equal; },
      [&](Builder &b, nir::VoteOp op) {
        if (op.getKind() == nir::VoteKind::Any)
          return b.ine(ballot(b, op.getInput(), target), 0);
        return b.ieq(ballot(b, b.inot(op.getInput()), target), 0);
      });
  addExpansion<nir::ElectOp>(
      patterns, "amdgpu-elect", nir::always, [&](Builder &b, nir::ElectOp) {
        Value lane = getLane(b, target);
        return b.ieq(lane, move(b, "readfirstlane", lane));
      });
  addExpansion<nir::ReadFirstOp>(patterns, "amdgpu-read-first", fitsWord,
                                 [](Builder &b, nir::ReadFirstOp op) {
                                   return move(b, "readfirstlane",
                                               op.getInput());
                                 });
  addExpansion<nir::ReadWhereOp>(
      patterns, "amdgpu-read-where", fitsWord,
      [&](Builder &b, nir::ReadWhereOp op) {
        Value lane =
            b.zext(b.findLsb(ballot(b, op.getCondition(), target)), 32);
        return move(b, "readlane", op.getInput(),
                    b.iand(lane, target.waveSize - 1));
      });
  addExpansion<nir::ScanOp>(
      patterns, "amdgpu-scan", fitsWord,
      [&](Builder &b, nir::ScanOp op) { return convertScan(b, op, target); });
  // From gfx10, a permutation cannot cross the middle of a wave of 64.
  addExpansion<nir::ShuffleOp>(
      patterns, "amdgpu-shuffle",
      [&](nir::ShuffleOp op) {
        return fitsWord(op) &&
               (target.generation == 9 || target.waveSize == 32 ||
                getSwapMask(op) || op.getKind() == ShuffleKind::Broadcast ||
                op.getKind() == ShuffleKind::QuadBroadcast);
      },
      convertShuffle);
  addExpansion<nir::DerivativeOp>(patterns, "amdgpu-derivative", fitsWord,
                                  [](Builder &b, nir::DerivativeOp op) {
                                    return getDerivative(b, op.getInput(),
                                                         op.getKind());
                                  });
}
