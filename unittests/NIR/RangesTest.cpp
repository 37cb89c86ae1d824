//===- RangesTest.cpp - Ranges hold what the evaluators give --------------===//
//
// The range of each integer op must contain its result for any members of its
// operands' ranges.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Ranges.h"
#include "Samples.h"

#include "gtest/gtest.h"

using namespace nir;
using namespace nir::test;
using enum Opcode;
using enum ScalarType;

static void checkContainment(const AluSignature &op, unsigned arity) {
  Samples samples;
  for (unsigned round = 0; round < 1500; ++round) {
    llvm::SmallVector<uint64_t> members;
    llvm::SmallVector<Range> ranges;
    for (unsigned i = 0; i < arity; ++i) {
      ScalarType type = op.opcode == Select && !i ? I1 : op.source;
      members.push_back(samples.any(type));
      Range range = Range::exactly(members.back());
      for (unsigned more = samples.below(3); more; --more)
        range = range.unite(Range::exactly(samples.any(type)));
      ranges.push_back(range);
    }
    ASSERT_TRUE(evaluate(op, ranges).contains(evaluate(op, members)))
        << stringifyOpcode(op.opcode).str() << " on "
        << testing::PrintToString(members) << " at width "
        << getBitWidth(op.source);
  }
}

TEST(Ranges, ContainEveryResult) {
  for (ScalarType type : {I8, I32, I64}) {
    for (Opcode opcode : {INeg, INot, BitCount})
      checkContainment({opcode, type, type}, 1);
    for (Opcode opcode :
         {IAdd,       ISub, IMul, UMulHigh, IDiv, UDiv, IRem,
          IMod,       UMod, IMin, IMax,     UMin, UMax, UAddCarry,
          USubBorrow, IAnd, IOr,  IXor,     IShl, IShr, UShr})
      checkContainment({opcode, type, type}, 2);
    for (Opcode opcode : {IEq, INe, ILt, IGe, ULt, UGe})
      checkContainment({opcode, I1, type}, 2);
    for (Opcode opcode : {UBfe, Select})
      checkContainment({opcode, type, type}, 3);
  }
  for (Opcode opcode : {IMul24, UMul24})
    checkContainment({opcode, I32, I32}, 2);
  for (Opcode opcode : {SExt, ZExt})
    for (ScalarType source : {I1, I16})
      checkContainment({opcode, I32, source}, 1);
  for (Opcode opcode : {Trunc, UnpackHigh})
    checkContainment({opcode, I16, I32}, 1);
  checkContainment({Pack, I64, I32}, 2);
}

TEST(Ranges, KeepBoundsAndAlignment) {
  Range scaled =
      evaluate({IShl, I32, I32}, {Range::between(0, 63), Range::exactly(4)});
  Range sum = evaluate({IAdd, I32, I32}, {scaled, Range::exactly(4)});
  EXPECT_EQ(sum.min, 4u);
  EXPECT_EQ(sum.max, 1012u);
  EXPECT_EQ(sum.getTrailingZeros(), 2u);
  EXPECT_FALSE(sum.contains(8));
}
