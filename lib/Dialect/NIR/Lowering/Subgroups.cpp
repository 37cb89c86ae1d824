//===- Subgroups.cpp - Subgroup ops from a few primitives -----------------===//
//
// Every target is expected to have `elect`, `vote` all and any, `ballot`,
// `read_first` and `read_where`, on 16 and 32 bits. The rest are built from
// those unless an option says that the target has them.
//
// The loops built here keep all lanes active until the last is served, since an
// inactive lane cannot be read.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace nir;

static Value getLane(Builder &b) {
  return b.systemValue(SystemValue::SubgroupInvocation, b.getI32Type());
}

static Value getSubgroupSize(Builder &b) {
  return b.systemValue(SystemValue::SubgroupSize, b.getI32Type());
}

static Value holdsNowhere(Builder &b, Value condition) {
  return b.inot(VoteOp::create(b, VoteKind::Any, condition));
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

static bool movesOddWidth(Operation *op) {
  unsigned width = getBitWidth(op->getResult(0).getType());
  return width != 16 && width != 32;
}

/// Applies a lane op that treats all bits alike to the words of its input.
template <typename OpT>
static Value moveAsWords(Builder &b, OpT op) {
  auto move = [&](Value word) -> Value {
    OpT copy = cloneAs(b, op, word.getType());
    copy.getInputMutable().set(word);
    return copy;
  };
  Type type = op.getType();
  if (getBitWidth(type) < 32) {
    Value moved = move(b.zext(op.getInput(), 32));
    return type.isInteger(1) ? b.ine(moved, 0)
                             : b.zext(moved, getBitWidth(type));
  }
  Value bits = b.asInt(op.getInput());
  Value low = move(b.unpackLow(bits));
  return b.bitcast(b.pack(low, move(b.unpackHigh(bits))), type);
}

static Value resizeBallot(Builder &b, BallotOp op, unsigned numWords) {
  Type native = getVectorOf(b.getI32Type(), numWords);
  SmallVector<Value, 4> words =
      b.elements(BallotOp::create(b, native, op.getCondition()));
  words.resize(getByteSize(op.getType()) / 4, b.i32(0));
  return b.bitcast(b.vec(words), op.getType());
}

static Value expandVoteEqual(Builder &b, VoteOp op) {
  Value x = op.getInput();
  Value first = ReadFirstOp::create(b, x);
  return VoteOp::create(b, VoteKind::All,
                        isFloatLike(x.getType()) ? b.feq(x, first)
                                                 : b.ieq(x, first));
}

//===----------------------------------------------------------------------===//
// Shuffles
//===----------------------------------------------------------------------===//

static bool isQuadShuffle(ShuffleOp op) {
  return op.getKind() == ShuffleKind::QuadBroadcast ||
         op.getKind() == ShuffleKind::QuadSwap;
}

static bool hasUniformAmount(ShuffleOp op) {
  Opcode source = getOpcode(op.getLane());
  return op.getKind() == ShuffleKind::Rotate ||
         op.getKind() == ShuffleKind::Broadcast || source == Opcode::Constant ||
         source == Opcode::ReadFirst || source == Opcode::ReadWhere;
}

static bool isRelative(ShuffleOp op) {
  return op.getKind() == ShuffleKind::Xor || op.getKind() == ShuffleKind::Up ||
         op.getKind() == ShuffleKind::Down ||
         (op.getKind() == ShuffleKind::Rotate && !op.getClusterSize());
}

Value nir::buildSourceLane(Builder &b, ShuffleOp op) {
  Value lane = getLane(b), amount = op.getLane();
  switch (op.getKind()) {
  case ShuffleKind::Index:
  case ShuffleKind::Broadcast:
    return amount;
  case ShuffleKind::Xor:
  case ShuffleKind::QuadSwap:
    return b.ixor(lane, amount);
  case ShuffleKind::Up:
    return b.isub(lane, amount);
  case ShuffleKind::Down:
    return b.iadd(lane, amount);
  case ShuffleKind::QuadBroadcast:
    return b.ior(b.iand(lane, ~3u), amount);
  case ShuffleKind::Rotate: {
    Value size =
        op.getClusterSize() ? b.i32(op.getClusterSize()) : getSubgroupSize(b);
    Value within = b.iand(b.iadd(lane, amount), b.isub(size, 1));
    return b.ior(b.iand(lane, b.ineg(size)), within);
  }
  }
  llvm_unreachable("unknown shuffle");
}

/// Gives each lane `read(key)`, by calling it for one uniform key at a time.
static Value forEachKey(Builder &b, Type type, Value key,
                        function_ref<Value(Value)> read) {
  return buildLoop(b, type, {b.boolean(true), b.undef(type)},
                   [&](ValueRange carried) -> SmallVector<Value> {
                     Value current = ReadWhereOp::create(b, carried[0], key);
                     Value value = read(current);
                     Value waits = b.ine(key, current);
                     Value result = b.select(waits, carried[1], value);
                     Value pending = b.iand(carried[0], waits);
                     breakIf(b, holdsNowhere(b, pending), result);
                     return {pending, result};
                   });
}

static Value simplifyShuffle(Builder &b, ShuffleOp op) {
  if (op.getKind() == ShuffleKind::QuadSwap)
    return ShuffleOp::create(b, ShuffleKind::Xor, op.getInput(), op.getLane());
  return ShuffleOp::create(b, ShuffleKind::Index, op.getInput(),
                           buildSourceLane(b, op));
}

static Value expandShuffle(Builder &b, ShuffleOp op, bool hasRelative) {
  Value x = op.getInput();
  auto shuffleBy = [&](ShuffleKind kind, Value amount) -> Value {
    return ShuffleOp::create(b, kind, x, amount);
  };
  auto broadcast = [&](Value lane) -> Value {
    return ReadWhereOp::create(b, b.ieq(getLane(b), lane), x);
  };

  bool isIndexed = op.getKind() == ShuffleKind::Index ||
                   op.getKind() == ShuffleKind::Broadcast;
  if (isIndexed && hasUniformAmount(op))
    return broadcast(op.getLane());
  if (!hasRelative)
    return forEachKey(b, x.getType(), buildSourceLane(b, op), broadcast);
  if (isRelative(op))
    return forEachKey(b, x.getType(), op.getLane(), [&](Value amount) {
      return shuffleBy(op.getKind(), amount);
    });
  // Lanes tend to read at a few distances, though from many places.
  Value source = buildSourceLane(b, op);
  Value distance = b.isub(source, getLane(b));
  distance = b.iand(distance, b.isub(getSubgroupSize(b), 1));
  return forEachKey(b, x.getType(), distance, [&](Value amount) {
    return shuffleBy(ShuffleKind::Rotate, amount);
  });
}

//===----------------------------------------------------------------------===//
// Scans
//===----------------------------------------------------------------------===//

static Value getIdentityOf(Builder &b, ScanOp op) {
  return b.constant(op.getType(), getIdentity(op.getReduction(),
                                              getScalarType(op.getType())));
}

static bool isBitwise(Reduction reduction) {
  return reduction == Reduction::And || reduction == Reduction::Or ||
         reduction == Reduction::Xor;
}

static bool isVote(ScanOp op) {
  return op.getType().isInteger(1) && op.getKind() == ScanKind::Reduce &&
         !op.getClusterSize() &&
         (op.getReduction() == Reduction::And ||
          op.getReduction() == Reduction::Or);
}

static Value scanAsWords(Builder &b, ScanOp op) {
  if (!op.getType().isInteger(1))
    return moveAsWords(b, op);
  Value wide = ScanOp::create(b, op.getKind(), op.getReduction(),
                              b.zext(op.getInput(), 32), op.getClusterSize());
  return b.ine(b.iand(wide, 1), 0);
}

/// Reduces each cluster in turn, with only its own lanes active.
static Value reduceEachCluster(Builder &b, ScanOp op) {
  Value cluster = b.iand(getLane(b), -op.getClusterSize());
  return buildLoop(b, op.getType(), {}, [&](ValueRange) {
    b.ifThen(b.ieq(cluster, ReadFirstOp::create(b, cluster)), [&] {
      Value total =
          ScanOp::create(b, ScanKind::Reduce, op.getReduction(), op.getInput());
      BreakOp::create(b, total);
    });
    return SmallVector<Value>();
  });
}

/// Visits the active lanes in order. Each lane adds in those that it covers.
static Value scanLaneByLane(Builder &b, ScanOp op) {
  Value lane = getLane(b);
  return buildLoop(
      b, op.getType(), {b.boolean(true), getIdentityOf(b, op)},
      [&](ValueRange carried) -> SmallVector<Value> {
        Value source = ReadWhereOp::create(b, carried[0], lane);
        Value value = ReadWhereOp::create(b, carried[0], op.getInput());
        Value total =
            b.alu(getCombiner(op.getReduction()), {carried[1], value});
        Value pending = b.ult(source, lane);
        if (op.getKind() == ScanKind::Inclusive)
          total = b.select(carried[0], total, carried[1]);
        else if (op.getKind() == ScanKind::Exclusive)
          total = b.select(pending, total, carried[1]);
        else if (unsigned size = op.getClusterSize())
          total =
              b.select(b.ult(b.ixor(source, lane), size), total, carried[1]);
        breakIf(b, holdsNowhere(b, pending), total);
        return {pending, total};
      });
}

//===----------------------------------------------------------------------===//
// Patterns
//===----------------------------------------------------------------------===//

/// A subgroup of one lane has nobody to talk to.
static void populateLoneLanePatterns(RewritePatternSet &patterns) {
  auto input = [](Builder &, auto op) -> Value { return op.getInput(); };
  addExpansion<ReadFirstOp>(patterns, "single-lane-input", always, input);
  addExpansion<ReadWhereOp>(patterns, "single-lane-input", always, input);
  addExpansion<ShuffleOp>(
      patterns, "single-lane-input",
      [](ShuffleOp op) { return !isQuadShuffle(op); }, input);
  addExpansion<VoteOp>(
      patterns, "single-lane-input",
      [](VoteOp op) { return op.getKind() != VoteKind::Equal; }, input);
  addExpansion<ElectOp>(patterns, "single-lane-elect", always,
                        [](Builder &b, ElectOp) { return b.boolean(true); });
  addExpansion<BallotOp>(
      patterns, "single-lane-ballot",
      [](BallotOp op) { return op.getType().isInteger(32); },
      [](Builder &b, BallotOp op) { return b.zext(op.getCondition(), 32); });
  addExpansion<ScanOp>(patterns, "single-lane-scan", always,
                       [](Builder &b, ScanOp op) -> Value {
                         if (op.getKind() == ScanKind::Exclusive)
                           return getIdentityOf(b, op);
                         return op.getInput();
                       });
  addExpansion<SystemValueOp>(
      patterns, "single-lane-number",
      [](SystemValueOp op) {
        return op.getKind() == SystemValue::SubgroupInvocation;
      },
      [](Builder &b, SystemValueOp) { return b.i32(0); });
}

static void populateScanPatterns(RewritePatternSet &patterns,
                                 const LoweringOptions &options) {
  unsigned maxLanes =
      options.subgroupSize ? options.subgroupSize : options.ballotSize;
  addExpansion<ScanOp>(
      patterns, "scan-of-one",
      [](ScanOp op) { return op.getClusterSize() == 1; },
      [](Builder &, ScanOp op) { return op.getInput(); });
  addExpansion<ScanOp>(
      patterns, "scan-without-clusters",
      [=](ScanOp op) { return op.getClusterSize() >= maxLanes; },
      [](Builder &b, ScanOp op) {
        return ScanOp::create(b, op.getKind(), op.getReduction(),
                              op.getInput());
      });
  addExpansion<ScanOp>(
      patterns, "scan-as-vote", isVote, [](Builder &b, ScanOp op) {
        bool isAll = op.getReduction() == Reduction::And;
        return VoteOp::create(b, isAll ? VoteKind::All : VoteKind::Any,
                              op.getInput());
      });
  addExpansion<ScanOp>(
      patterns, "scan-as-words",
      [](ScanOp op) {
        return movesOddWidth(op) && isBitwise(op.getReduction());
      },
      scanAsWords);
  addExpansion<ScanOp>(
      patterns, "scan-lane-by-lane",
      [=](ScanOp op) {
        unsigned width = getBitWidth(op.getType());
        return !options.hasScans || width == 64 || width == 1;
      },
      scanLaneByLane);
  addExpansion<ScanOp>(
      patterns, "reduce-each-cluster",
      [=](ScanOp op) { return op.getClusterSize() && !options.hasClusters; },
      reduceEachCluster);
}

void nir::populateSubgroupPatterns(RewritePatternSet &patterns,
                                   const LoweringOptions &options) {
  unsigned size = options.subgroupSize;
  if (size == 1)
    populateLoneLanePatterns(patterns);
  if (size)
    addExpansion<SystemValueOp>(
        patterns, "known-subgroup-size",
        [](SystemValueOp op) {
          return op.getKind() == SystemValue::SubgroupSize;
        },
        [=](Builder &b, SystemValueOp) { return b.i32(size); });

  unsigned numWords = size == 1 ? 1 : options.ballotSize / 32;
  addExpansion<BallotOp>(
      patterns, "resize-ballot",
      [=](BallotOp op) {
        return getBitWidth(op.getType()) != 32 ||
               getNumElements(op.getType()) != numWords;
      },
      [=](Builder &b, BallotOp op) { return resizeBallot(b, op, numWords); });
  addExpansion<VoteOp>(
      patterns, "expand-vote-equal",
      [](VoteOp op) { return op.getKind() == VoteKind::Equal; },
      expandVoteEqual);

  addExpansion<ReadFirstOp>(patterns, "move-as-words", movesOddWidth,
                            moveAsWords<ReadFirstOp>);
  addExpansion<ReadWhereOp>(patterns, "move-as-words", movesOddWidth,
                            moveAsWords<ReadWhereOp>);
  addExpansion<ShuffleOp>(
      patterns, "expand-shuffle",
      [=](ShuffleOp op) {
        if (options.hasShuffles)
          return op.getKind() != ShuffleKind::Index &&
                 op.getKind() != ShuffleKind::Xor;
        if (isQuadShuffle(op))
          return !options.hasQuadShuffles && size != 1;
        return !options.hasRelativeShuffles || !isRelative(op) ||
               !hasUniformAmount(op);
      },
      [=](Builder &b, ShuffleOp op) {
        return options.hasShuffles
                   ? simplifyShuffle(b, op)
                   : expandShuffle(b, op, options.hasRelativeShuffles);
      });
  addExpansion<ShuffleOp>(patterns, "move-as-words", movesOddWidth,
                          moveAsWords<ShuffleOp>);

  populateScanPatterns(patterns, options);
}
