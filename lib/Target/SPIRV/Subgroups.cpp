//===- Subgroups.cpp - Communication within a subgroup --------------------===//

#include "Importer.h"

using namespace ir3::spirv;
using nir::Reduction;
using nir::ScanKind;
using nir::ShuffleKind;
using nir::SystemValue;
using nir::VoteKind;

constexpr unsigned ballotWords = 4;

namespace {
/// Translates one instruction. Each method returns true, for the dispatcher.
struct Subgroup {
  Importer &in;
  BodyBuilder &b;
  Instruction inst;
  /// The word of the first operand, which follows the scope if there is one.
  unsigned first;

  Id operand(unsigned index) { return inst[first + index]; }
  bool define(ArrayRef<Value> scalars) {
    in.define(inst, scalars);
    return true;
  }
  bool dispatch();
  bool vote(VoteKind kind);
  bool readFirst();
  bool shuffle(ShuffleKind kind, Value lane, uint32_t clusterSize = 0);
  bool scan(ScalarClass kind, Reduction reduction);
  bool countBits();
  bool findBit(bool isLowest);
  bool testBit(Value index);

  ScanKind getScanKind();
  uint32_t getClusterSize(unsigned index);
  Scalars getBallot(Id id);
  Scalars getMask(SystemValue kind) {
    return b.elements(
        b.systemValue(kind, nir::getVectorOf(in.i32, ballotWords)));
  }
};
} // namespace

bool Subgroup::vote(VoteKind kind) {
  Value all;
  for (Value x : kind == VoteKind::Equal ? in.get(operand(0), AnyData)
                                         : in.get(operand(0), Bools, 1)) {
    Value result = nir::VoteOp::create(b, in.i1, kind, x);
    all = all ? b.iand(all, result) : result;
  }
  return define(all);
}

bool Subgroup::readFirst() {
  Scalars values = in.get(operand(0), AnyData);
  for (Value &x : values)
    x = nir::ReadFirstOp::create(b, x.getType(), x);
  return define(values);
}

bool Subgroup::shuffle(ShuffleKind kind, Value lane, uint32_t clusterSize) {
  if (kind == ShuffleKind::QuadBroadcast || kind == ShuffleKind::QuadSwap)
    in.require(Capability::GroupNonUniformQuad);
  Scalars values = in.get(operand(0), AnyData);
  for (Value &x : values)
    x = nir::ShuffleOp::create(b, x.getType(), kind, x, lane, clusterSize);
  return define(values);
}

uint32_t Subgroup::getClusterSize(unsigned index) {
  if (first + index >= inst.size())
    return 0;
  uint64_t size = in.getConstant(operand(index));
  in.check(llvm::has_single_bit(size) && size <= 32 * ballotWords,
           "a cluster's size must be a power of two up to 128");
  return size;
}

ScanKind Subgroup::getScanKind() {
  switch (spv::GroupOperation(operand(0))) {
  case spv::GroupOperation::InclusiveScan:
    return ScanKind::Inclusive;
  case spv::GroupOperation::ExclusiveScan:
    return ScanKind::Exclusive;
  case spv::GroupOperation::Reduce:
  case spv::GroupOperation::ClusteredReduce:
    break;
  default:
    in.binary.refuse("group operation " + Twine(operand(0)));
  }
  return ScanKind::Reduce;
}

bool Subgroup::scan(ScalarClass kind, Reduction reduction) {
  ScanKind scanKind = getScanKind();
  uint32_t clusterSize = scanKind == ScanKind::Reduce ? getClusterSize(2) : 0;
  Scalars values = in.get(operand(1), kind);
  for (Value &x : values)
    x = nir::ScanOp::create(b, x.getType(), scanKind, reduction, x,
                            clusterSize);
  return define(values);
}

/// A mask without the bits past the end of the subgroup.
Scalars Subgroup::getBallot(Id id) {
  Scalars words = in.get(id, in.i32, ballotWords);
  auto extract = words[0].getDefiningOp<nir::ExtractOp>();
  auto isOfBallot = [&](unsigned index) {
    auto part = words[index].getDefiningOp<nir::ExtractOp>();
    return part && part.getIndex() == index &&
           part.getVector() == extract.getVector();
  };
  if (extract && extract.getVector().getDefiningOp<nir::BallotOp>() &&
      llvm::all_of(llvm::seq(ballotWords), isOfBallot))
    return words;

  Value size = b.systemValue(SystemValue::SubgroupSize, in.i32);
  for (auto [index, word] : llvm::enumerate(words)) {
    Value count = b.imin(b.imax(b.isub(size, 32 * index), 0), 32);
    word = b.ubfe(word, 0, count);
  }
  return words;
}

bool Subgroup::countBits() {
  ScanKind kind = getScanKind();
  Scalars words;
  if (kind == ScanKind::Reduce) {
    words = getBallot(operand(1));
  } else {
    words = in.get(operand(1), in.i32, ballotWords);
    Scalars mask =
        getMask(kind == ScanKind::Inclusive ? SystemValue::SubgroupLeMask
                                            : SystemValue::SubgroupLtMask);
    for (auto [word, wanted] : llvm::zip_equal(words, mask))
      word = b.iand(word, wanted);
  }
  Value sum = b.bitCount(words[0]);
  for (Value word : llvm::drop_begin(words))
    sum = b.iadd(sum, b.bitCount(word));
  return define(b.zext(sum, in.getResultType(inst, Ints).getBitWidth()));
}

/// An empty word gives -1, which stays so when its number is ored in: the
/// largest unsigned number and the least of the signed ones here.
bool Subgroup::findBit(bool isLowest) {
  Scalars words = getBallot(operand(0));
  Value best = isLowest ? b.findLsb(words[0]) : b.ufindMsb(words[0]);
  for (unsigned index = 1; index < ballotWords; ++index) {
    Value bit =
        b.ior(isLowest ? b.findLsb(words[index]) : b.ufindMsb(words[index]),
              32 * index);
    best = isLowest ? b.umin(best, bit) : b.imax(best, bit);
  }
  return define(b.sext(best, in.getResultType(inst, Ints).getBitWidth()));
}

bool Subgroup::testBit(Value index) {
  Scalars words = in.get(operand(0), in.i32, ballotWords);
  Value word = words[0];
  for (unsigned next = 1; next < ballotWords; ++next)
    word = b.select(b.uge(index, 32 * next), words[next], word);
  return define(b.ine(b.iand(b.ushr(word, index), 1), 0));
}

bool Subgroup::dispatch() {
  switch (inst.opcode()) {
  case Op::OpGroupNonUniformElect:
    return define(Value(nir::ElectOp::create(b, in.i1)));
  case Op::OpGroupNonUniformAll:
  case Op::OpSubgroupAllKHR:
    return vote(VoteKind::All);
  case Op::OpGroupNonUniformAny:
  case Op::OpSubgroupAnyKHR:
    return vote(VoteKind::Any);
  case Op::OpGroupNonUniformAllEqual:
  case Op::OpSubgroupAllEqualKHR:
    return vote(VoteKind::Equal);

  case Op::OpGroupNonUniformBallot:
  case Op::OpSubgroupBallotKHR:
    return define(b.elements(
        nir::BallotOp::create(b, nir::getVectorOf(in.i32, ballotWords),
                              in.getScalar(operand(0), in.i1))));
  case Op::OpGroupNonUniformInverseBallot:
    return testBit(b.systemValue(SystemValue::SubgroupInvocation, in.i32));
  case Op::OpGroupNonUniformBallotBitExtract:
    return testBit(in.getIndex(operand(1)));
  case Op::OpGroupNonUniformBallotBitCount:
    return countBits();
  case Op::OpGroupNonUniformBallotFindLSB:
    return findBit(/*isLowest=*/true);
  case Op::OpGroupNonUniformBallotFindMSB:
    return findBit(/*isLowest=*/false);

  case Op::OpGroupNonUniformBroadcastFirst:
  case Op::OpSubgroupFirstInvocationKHR:
    return readFirst();
  case Op::OpGroupNonUniformBroadcast:
  case Op::OpSubgroupReadInvocationKHR:
    return shuffle(ShuffleKind::Broadcast, in.getIndex(operand(1)));
  case Op::OpGroupNonUniformShuffle:
    return shuffle(ShuffleKind::Index, in.getIndex(operand(1)));
  case Op::OpGroupNonUniformShuffleXor:
    return shuffle(ShuffleKind::Xor, in.getIndex(operand(1)));
  case Op::OpGroupNonUniformShuffleUp:
    return shuffle(ShuffleKind::Up, in.getIndex(operand(1)));
  case Op::OpGroupNonUniformShuffleDown:
    return shuffle(ShuffleKind::Down, in.getIndex(operand(1)));
  case Op::OpGroupNonUniformRotateKHR:
    return shuffle(ShuffleKind::Rotate, in.getIndex(operand(1)),
                   getClusterSize(2));
  case Op::OpGroupNonUniformQuadBroadcast:
    return shuffle(ShuffleKind::QuadBroadcast, in.getIndex(operand(1)));
  case Op::OpGroupNonUniformQuadSwap: {
    uint64_t direction = in.getConstant(operand(1));
    in.check(direction < 3, "a quad swap's direction must be 0, 1 or 2");
    return shuffle(ShuffleKind::QuadSwap, b.i32(direction + 1));
  }

  case Op::OpGroupNonUniformIAdd:
    return scan(Ints, Reduction::Add);
  case Op::OpGroupNonUniformIMul:
    return scan(Ints, Reduction::Mul);
  case Op::OpGroupNonUniformSMin:
    return scan(Ints, Reduction::Smin);
  case Op::OpGroupNonUniformUMin:
    return scan(Ints, Reduction::Umin);
  case Op::OpGroupNonUniformSMax:
    return scan(Ints, Reduction::Smax);
  case Op::OpGroupNonUniformUMax:
    return scan(Ints, Reduction::Umax);
  case Op::OpGroupNonUniformFAdd:
    return scan(Floats, Reduction::Fadd);
  case Op::OpGroupNonUniformFMul:
    return scan(Floats, Reduction::Fmul);
  case Op::OpGroupNonUniformFMin:
    return scan(Floats, Reduction::Fmin);
  case Op::OpGroupNonUniformFMax:
    return scan(Floats, Reduction::Fmax);
  case Op::OpGroupNonUniformBitwiseAnd:
    return scan(Ints, Reduction::And);
  case Op::OpGroupNonUniformBitwiseOr:
    return scan(Ints, Reduction::Or);
  case Op::OpGroupNonUniformBitwiseXor:
    return scan(Ints, Reduction::Xor);
  case Op::OpGroupNonUniformLogicalAnd:
    return scan(Bools, Reduction::And);
  case Op::OpGroupNonUniformLogicalOr:
    return scan(Bools, Reduction::Or);
  case Op::OpGroupNonUniformLogicalXor:
    return scan(Bools, Reduction::Xor);
  default:
    return false;
  }
}

bool ir3::spirv::importSubgroup(Importer &in, Instruction inst) {
  Op opcode = inst.opcode();
  bool hasScope = opcode == Op::OpGroupNonUniformRotateKHR ||
                  (opcode >= Op::OpGroupNonUniformElect &&
                   opcode <= Op::OpGroupNonUniformQuadSwap);
  if (hasScope)
    in.check(in.getConstant(inst[3]) == uint64_t(spv::Scope::Subgroup),
             "a group operation must have the scope Subgroup");
  return Subgroup{in, in.b, inst, hasScope ? 4u : 3u}.dispatch();
}
