//===- Subgroups.cpp - Communication within a wave ------------------------===//
//
// Lanes talk through shared registers. A move to one takes the value of the
// first active lane, so most ops are a branch that leaves the right lanes
// active, around such a move into an `ir3.cell`.
//
// A cell always has 32 bits: a move between half registers would miss the lanes
// from 64 up.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/NIR/IR/Evaluate.h"

using namespace ir3;
using adreno::Shuffle;

static Type getType(Value value) {
  return isHalf(value) ? Type::U16 : Type::U32;
}

static bool isRegisterSized(mlir::Type type) {
  unsigned width = nir::getBitWidth(type);
  return nir::isScalar(type) && (width == 16 || width == 32);
}

static ValueRange createCell(Selector &s, unsigned size = 1) {
  SmallVector<mlir::Type, 4> types(size, s.type(Register::shared()));
  return CellOp::create(s.builder, s.loc, types).getValues();
}

static void writeCell(Selector &s, Value cell, Value value) {
  s.create(Opcode::Mov, {}, Source(value),
           {.fields = {.srcType = getType(value)}}, cell);
}

static Value readShared(Selector &s, Value shared, bool half) {
  return half ? s.cov(shared, Type::U32, Type::U16) : s.mov(shared);
}

static Value readFirstLane(Selector &s, Value value) {
  if (isFree(value))
    return value;
  Value shared = s.alu(Opcode::Mov, Register::shared(), {value},
                       {.srcType = getType(value)});
  return readShared(s, shared, isHalf(value));
}

/// Runs `body` in the lanes where a nir i1 holds.
static void where(Selector &s, Value condition,
                  llvm::function_ref<void()> body) {
  if (nir::getConstantBits(condition) == 1)
    return body();
  s.ifThen({.predicates = {s.getPredicate(condition)}}, [&] {
    body();
    return Values();
  });
}

/// 1 in the lanes that take the branch, and 0 in the others.
static Value getTruth(Selector &s, const BranchCondition &condition) {
  return s.ifThen(condition, [&] { return Values{s.imm(1, true)}; },
                  {s.imm(0, true)})[0];
}

static LogicalResult selectElect(nir::ElectOp op, Selector &s) {
  return s.define(op, getTruth(s, {BranchKind::GetOne}));
}

static LogicalResult selectVote(nir::VoteOp op, Selector &s) {
  if (op.getKind() == nir::VoteKind::Equal)
    return s.refuse("a vote for equality has yet to be lowered");
  bool isAll = op.getKind() == nir::VoteKind::All;
  return s.define(op, getTruth(s, {isAll ? BranchKind::All : BranchKind::Any,
                                   {s.getPredicate(op.getInput())}}));
}

static LogicalResult selectBallot(nir::BallotOp op, Selector &s) {
  unsigned words = s.getRegisters(op.getType()).size();
  ValueRange cell = createCell(s, words);
  if (nir::getConstantBits(op.getCondition()) != 1)
    for (Value word : cell)
      writeCell(s, word, s.imm(0));
  where(s, op.getCondition(), [&] {
    s.create(Opcode::Movmsk, {}, {}, {.fields = {.repeat = uint8_t(words - 1)}},
             cell);
  });
  Values mask;
  for (Value word : cell)
    mask.push_back(s.mov(word));
  return s.define(op, mask);
}

static LogicalResult selectReadFirst(nir::ReadFirstOp op, Selector &s) {
  if (!isRegisterSized(op.getType()))
    return s.refuse("the type does not fit a register");
  return s.define(op, readFirstLane(s, s.get(op.getInput())));
}

static LogicalResult selectReadWhere(nir::ReadWhereOp op, Selector &s) {
  if (!isRegisterSized(op.getType()))
    return s.refuse("the type does not fit a register");
  Value input = s.get(op.getInput()), cell = createCell(s)[0];
  // If no lane writes it, the cell is still read.
  writeCell(s, cell, s.imm(0));
  where(s, op.getCondition(), [&] { writeCell(s, cell, input); });
  return s.define(op, readShared(s, cell, isHalf(input)));
}

static LogicalResult selectLaneNumber(nir::SystemValueOp op, Selector &s) {
  if (op.getKind() != nir::SystemValue::SubgroupInvocation ||
      !s.gpu.hasGetFiberId)
    return s.refuse("it is another system value, or the GPU lacks getfiberid");
  return s.define(op, s.inst(Opcode::Getfiberid, fullReg, 1, {}).getDsts());
}

//===----------------------------------------------------------------------===//
// Shuffles
//===----------------------------------------------------------------------===//

/// An instruction that leaves `otherwise` in the lanes that it does not write.
static Value emitMerging(Selector &s, Opcode opcode, ArrayRef<Source> sources,
                         Fields fields, Value otherwise) {
  fields.type = getType(otherwise);
  return s
      .create(opcode, Register::general(isHalf(otherwise)), sources, {fields},
              otherwise)
      ->getResult(0);
}

static LogicalResult selectQuadShuffle(nir::ShuffleOp op, Selector &s) {
  bool isSwap = op.getKind() == nir::ShuffleKind::QuadSwap;
  if ((!isSwap && op.getKind() != nir::ShuffleKind::QuadBroadcast) ||
      !isRegisterSized(op.getType()))
    return s.refuse("it is no shuffle of a register within a quad");
  if (!s.gpu.hasGetFiberId)
    return s.unsupported("quad operations outside compute shaders");
  if (s.info.stage == Stage::Fragment)
    s.needHelpers(adreno::HelperLanes::FullQuad);

  Value input = s.get(op.getInput());
  Fields fields = {.type = getType(input)};
  if (!isSwap)
    return s.define(op,
                    s.alu(Opcode::QuadShuffleBrcst,
                          {input, s.resize(s.get(op.getLane()), isHalf(input))},
                          fields));
  constexpr Opcode swaps[] = {Opcode::QuadShuffleHoriz, Opcode::QuadShuffleVert,
                              Opcode::QuadShuffleDiag};
  uint64_t direction = nir::getConstantBits(op.getLane()).value_or(0);
  if (direction - 1 >= std::size(swaps))
    return s.refuse("the direction is not constant");
  return s.define(op, s.alu(swaps[direction - 1], {input}, fields));
}

static std::optional<Shuffle> getRelativeMode(nir::ShuffleOp op) {
  switch (op.getKind()) {
  case nir::ShuffleKind::Xor:
    return Shuffle::Xor;
  case nir::ShuffleKind::Up:
    return Shuffle::Up;
  case nir::ShuffleKind::Down:
    return Shuffle::Down;
  case nir::ShuffleKind::Rotate:
    return op.getClusterSize() ? std::nullopt
                               : std::optional(Shuffle::RotateDown);
  default:
    return std::nullopt;
  }
}

/// `ir3-lower-nir` has left only shuffles by a uniform amount.
static LogicalResult selectRelativeShuffle(nir::ShuffleOp op, Selector &s) {
  std::optional<Shuffle> mode = getRelativeMode(op);
  if (!mode || !s.gpu.hasShfl || !isRegisterSized(op.getType()) ||
      (mode != Shuffle::RotateDown && !s.isUniform(op.getLane())))
    return s.refuse("shfl cannot do it");
  Value input = s.get(op.getInput());
  return s.define(op, emitMerging(s, Opcode::Shfl, {input, s.get(op.getLane())},
                                  {.shuffle = *mode},
                                  s.undef(Register::general(isHalf(input)))));
}

//===----------------------------------------------------------------------===//
// Scans
//===----------------------------------------------------------------------===//

static Value combine(Selector &s, nir::Reduction reduction, Value a, Value b) {
  if (reduction == nir::Reduction::Mul)
    return s.multiply(a, b);
  constexpr Opcode opcodes[] = {
      Opcode::AddU, Opcode::Nop,  Opcode::MinS, Opcode::MinU, Opcode::MaxS,
      Opcode::MaxU, Opcode::AndB, Opcode::OrB,  Opcode::XorB, Opcode::AddF,
      Opcode::MulF, Opcode::MinF, Opcode::MaxF};
  static_assert(std::size(opcodes) == nir::getMaxEnumValForReduction() + 1);
  return s.alu(opcodes[unsigned(reduction)], {a, b});
}

/// Each trip of a loop serves the first lanes that are left: they combine the
/// total so far with their own values, and the last of them leaves the new
/// total in a cell. A trip serves one lane, or with `getlast` a cluster of
/// eight, which `brcst.active` has scanned beforehand.
static LogicalResult selectScan(nir::ScanOp op, Selector &s) {
  if (op.getClusterSize() || !isRegisterSized(op.getType()))
    return s.refuse("it has clusters, or does not fit a register");
  nir::Reduction reduction = op.getReduction();
  bool isExclusive = op.getKind() == nir::ScanKind::Exclusive;
  Value inclusive = s.get(op.getInput()), exclusive;
  bool half = isHalf(inclusive);
  uint32_t identity =
      nir::getIdentity(reduction, nir::getScalarType(op.getType()));

  for (uint8_t size = 2; s.gpu.hasGetFiberId && size <= 8; size *= 2) {
    Value lower = emitMerging(s, Opcode::BrcstActive, {inclusive},
                              {.clusterSize = size}, s.imm(identity, half));
    inclusive = combine(s, reduction, inclusive, lower);
    if (isExclusive)
      exclusive = exclusive ? combine(s, reduction, exclusive, lower) : lower;
  }

  Value total = createCell(s)[0];
  writeCell(s, total, s.imm(identity));
  Block *header = s.createBlock(), *last = s.createBlock();
  Block *exit = s.createBlock();
  s.jump({header});
  s.startBlock(header);
  Value before = readShared(s, total, half);
  inclusive = combine(s, reduction, inclusive, before);
  if (s.gpu.hasGetFiberId) {
    s.branch({BranchKind::GetLast}, {last}, {exit});
    s.startBlock(last);
  } else {
    last->erase();
  }
  writeCell(s, total, inclusive);
  s.branch({BranchKind::GetOne}, {exit}, {header});
  s.startBlock(exit);

  if (op.getKind() == nir::ScanKind::Reduce)
    return s.define(op, readShared(s, total, half));
  if (!isExclusive)
    return s.define(op, inclusive);
  return s.define(op, exclusive ? combine(s, reduction, exclusive, before)
                                : before);
}

void ir3::populateSubgroupPatterns(SelectionPatterns &patterns) {
  patterns.add("select-elect", selectElect);
  patterns.add("select-vote", selectVote);
  patterns.add("select-ballot", selectBallot);
  patterns.add("select-read-first", selectReadFirst);
  patterns.add("select-read-where", selectReadWhere);
  patterns.add("select-lane-number", selectLaneNumber);
  patterns.add("select-quad-shuffle", selectQuadShuffle);
  patterns.add("select-relative-shuffle", selectRelativeShuffle);
  patterns.add("select-scan", selectScan);
}
