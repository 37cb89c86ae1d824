//===- EstimateTest.cpp - The bounds of single ops ------------------------===//

#include "Estimate.h"

#include "gtest/gtest.h"

#include <bit>
#include <random>

using namespace ir3::exec::ref;
using namespace nir;
using enum Opcode;
using enum ScalarType;

static uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }
static Estimate number(float value) {
  return Estimate::exact(bits(value), F32);
}
static Estimate integer(uint32_t value) { return Estimate::exact(value, I32); }
static Estimate between(float lo, float hi) {
  return Estimate::between(bits(lo), F32, {lo, hi});
}

static Estimate apply(Opcode opcode, llvm::ArrayRef<Estimate> x,
                      AluFlags flags = AluFlags::None,
                      FloatControls controls = FloatControls::None) {
  ScalarType result = opcode == FLt || opcode == FEq   ? I1
                      : opcode == F2I || opcode == F2U ? I32
                                                       : x.back().type;
  return estimate({{opcode, result, x[0].type, flags, controls}}, x);
}

static bool isUndefined(const Estimate &x) {
  return x.isAny() && x.doubt == Doubt::Undefined;
}

TEST(Estimate, KeepsWhatIsCertain) {
  EXPECT_TRUE(apply(FMax, {between(-2, -1), number(0)}).isExact());
  EXPECT_FALSE(apply(FMax, {between(-2, 1), number(0)}).isExact());
  EXPECT_TRUE(apply(FMul, {between(1, 2), number(0)}).isExact());
  EXPECT_TRUE(apply(FFloor, between(2.1, 2.9)).isExact());
  EXPECT_TRUE(apply(FDiv, {number(3), number(4)}).isExact());
  EXPECT_FALSE(apply(FDiv, {number(3), number(3)}).isExact());
  Estimate product = apply(FMul, {number(12), number(7)}, AluFlags::Relaxed);
  EXPECT_TRUE(apply(FAdd, {product, number(0.5)}, AluFlags::Relaxed).isExact());
  EXPECT_FALSE(
      apply(FAdd, {number(2048), number(1)}, AluFlags::Relaxed).isExact());
}

TEST(Estimate, AllowsAnyOrderOnlyWithPermission) {
  auto sum = [](AluFlags flags) {
    Estimate zero = apply(FAdd, {number(1000), number(-1000)}, flags);
    return apply(FAdd, {zero, number(0.1F)}, flags);
  };
  uint32_t regrouped = bits((1000 + 0.1F) - 1000);
  EXPECT_TRUE(sum(AluFlags::None).admits(regrouped));
  EXPECT_FALSE(sum(AluFlags::None).admits(bits(0.101F)));
  EXPECT_FALSE(sum(AluFlags::Exact).admits(regrouped));
}

TEST(Estimate, RoundsEitherWayUnlessTold) {
  Estimate x[] = {number(1), number(0x1p-25)};
  EXPECT_TRUE(apply(FAdd, x, AluFlags::Exact).admits(bits(1) + 1));
  EXPECT_FALSE(apply(FAdd, x, AluFlags::Exact).admits(bits(1) + 2));
  EXPECT_TRUE(apply(FAdd, x, AluFlags::Exact, FloatControls::Rte32).isExact());
}

TEST(Estimate, FollowsThePrecisionTable) {
  EXPECT_TRUE(apply(FRsq, number(1)).admits(bits(1) + 2));
  EXPECT_FALSE(apply(FRsq, number(1)).admits(bits(1) + 3));
  EXPECT_TRUE(apply(FExp2, number(10)).admits(bits(1024) + 23));
  EXPECT_FALSE(apply(FExp2, number(10)).admits(bits(1024) + 24));
  EXPECT_TRUE(apply(FLog2, number(1)).admits(bits(0x1p-21)));
  EXPECT_FALSE(apply(FLog2, number(1)).admits(bits(0x1p-20)));
  EXPECT_TRUE(apply(FSin, number(0)).admits(bits(0x1p-11)));
  EXPECT_FALSE(apply(FSin, number(0)).admits(bits(0x1p-10)));
  EXPECT_TRUE(apply(FSin, number(0), AluFlags::Relaxed).admits(bits(0x1p-7)));
}

TEST(Estimate, RelaxedOpsHaveSixteenBits) {
  Estimate x[] = {number(0.1F), number(0.3F)};
  EXPECT_TRUE(apply(FMul, x, AluFlags::Relaxed).admits(bits(0.03002F)));
  EXPECT_FALSE(apply(FMul, x, AluFlags::Relaxed).admits(bits(0.0302F)));
  EXPECT_FALSE(apply(FMul, x).admits(bits(0.03002F)));
  EXPECT_TRUE(
      isUndefined(apply(FMul, {number(300), number(300)}, AluFlags::Relaxed)));
  Estimate sum = apply(IAdd, {integer(65535), integer(2)}, AluFlags::Relaxed);
  EXPECT_TRUE(sum.admits(1));
  EXPECT_FALSE(sum.admits(2));
}

TEST(Estimate, SpecialValuesNeedKeeping) {
  Estimate large[] = {number(1e30F), number(1e30F)};
  EXPECT_TRUE(isUndefined(apply(FMul, large)));
  EXPECT_TRUE(apply(FMul, large, AluFlags::KeepInf).admits(bits(INFINITY)));
  EXPECT_FALSE(apply(FMul, large, AluFlags::KeepInf).admits(bits(1e30F)));
  EXPECT_TRUE(isUndefined(apply(FSqrt, number(-1))));
  EXPECT_TRUE(isUndefined(apply(FPow, {number(0), number(0)})));
  EXPECT_TRUE(apply(FPow, {number(0), number(2)}).isExact());
  EXPECT_TRUE(isUndefined(apply(FMax, {number(NAN), number(1)})));
  EXPECT_TRUE(
      apply(FMax, {number(NAN), number(1)}, AluFlags::KeepNan).isExact());
  EXPECT_TRUE(apply(FMax, {number(-INFINITY), number(1)}).isExact());
}

TEST(Estimate, ZerosAndDenormalsAreOpen) {
  Estimate zero[] = {number(-1), number(0)},
           tiny[] = {number(1e-40F), number(1)};
  EXPECT_TRUE(apply(FMul, zero).admits(0));
  EXPECT_EQ(apply(FMul, zero).bitcast(I32).unknown, 1U << 31);
  EXPECT_FALSE(apply(FMul, zero, AluFlags::KeepSignedZero).admits(0));
  EXPECT_TRUE(apply(FMul, tiny).admits(0));
  EXPECT_FALSE(apply(FMul, tiny, {}, FloatControls::Denorms32).admits(0));
  EXPECT_FALSE(tiny[0].admits(0));
}

TEST(Estimate, FindsWhatSPIRVLeavesUndefined) {
  EXPECT_TRUE(isUndefined(apply(UDiv, {integer(1), integer(0)})));
  EXPECT_TRUE(isUndefined(apply(IDiv, {integer(1U << 31), integer(-1)})));
  EXPECT_TRUE(isUndefined(apply(IShl, {integer(1), integer(32)})));
  EXPECT_TRUE(apply(IShl, {integer(1), integer(31)}).isExact());
  EXPECT_TRUE(isUndefined(apply(UBfe, {integer(1), integer(30), integer(3)})));
  EXPECT_TRUE(isUndefined(apply(F2I, number(0x1p31))));
  EXPECT_TRUE(isUndefined(apply(F2U, number(-1))));
  EXPECT_TRUE(apply(F2U, number(-0.5)).isExact());
  Estimate undefined = Estimate::any(0, I32, Doubt::Undefined);
  EXPECT_EQ(apply(IAnd, {undefined, integer(0xf0)}).unknown, 0xf0U);
}

TEST(Estimate, SomeResultsHangOnRounding) {
  EXPECT_EQ(apply(FLt, {between(0.9, 1.1), number(1)}).doubt, Doubt::Rounding);
  EXPECT_TRUE(apply(FLt, {between(0.8, 0.9), number(1)}).isExact());
  Estimate whole = apply(F2I, between(2.9, 3.1));
  EXPECT_FALSE(whole.isUseful());
  EXPECT_TRUE(whole.admits(2) && whole.admits(3));
  EXPECT_FALSE(whole.admits(4));
}

/// Whichever members of the operands are chosen, the result is admitted.
TEST(Estimate, HoldsEveryValueOfAnIntegerOp) {
  std::mt19937 random(1);
  for (Opcode opcode : {IAdd, ISub, IMul, IMin, IMax, UMin, UMax, IDiv,
                        UDiv, IRem, IMod, UMod, IShl, IShr, UShr, IAnd,
                        IOr,  IXor, ILt,  IGe,  ULt,  UGe,  IEq,  INe}) {
    for (unsigned trial = 0; trial != 2000; ++trial) {
      Estimate x[2];
      uint64_t members[2];
      for (unsigned i = 0; i != 2; ++i) {
        uint8_t first = random() >> random() % 32, mask = random();
        mask &= random();
        int lo = int8_t(first), hi = std::min<int>(lo + random() % 4, 127);
        bool isRange = random() % 2;
        x[i] = isRange ? Estimate::between(first, I8, {double(lo), double(hi)})
                       : Estimate::masked(first, I8, mask, Doubt::Rounding);
        members[i] = uint8_t(isRange ? lo + random() % (hi - lo + 1)
                                     : first ^ (random() & mask));
      }
      AluRule rule{{opcode, I8, I8}};
      if (llvm::is_contained({ILt, IGe, ULt, UGe, IEq, INe}, opcode))
        rule.result = I1;
      ASSERT_TRUE(estimate(rule, x).admits(evaluate(rule, members)))
          << unsigned(opcode) << " on " << members[0] << " and " << members[1];
    }
  }
}

/// A chain of relaxed ops admits what halves give, and what floats give.
TEST(Estimate, HoldsBothPrecisionsOfARelaxedChain) {
  constexpr Opcode opcodes[] = {FAdd,  FAdd,  FMul,   FMul, FDiv,
                                FMin,  FPow,  FNeg,   FSat, FRsq,
                                FSqrt, FExp2, FFract, FSin, FLog2};
  std::mt19937 random(1);
  unsigned numUseful = 0;
  for (unsigned trial = 0; trial != 2000; ++trial) {
    std::vector<Estimate> values;
    std::vector<uint64_t> halves;
    for (unsigned i = 0; i != 3; ++i) {
      values.push_back(number(int(random() % 6000) / 1000.0F - 2));
      halves.push_back(encodeFloat(values.back().range.lo, F16));
    }
    for (unsigned step = 0; step != 8; ++step) {
      size_t pick = random() % std::size(opcodes), count = pick < 7 ? 2 : 1;
      size_t a = random() % values.size(), b = random() % values.size();
      Estimate x[] = {values[a], values[b]};
      uint64_t h[] = {halves[a], halves[b]};
      const Estimate &value = values.emplace_back(
          apply(opcodes[pick], llvm::ArrayRef(x, count), AluFlags::Relaxed));
      halves.push_back(
          evaluate({opcodes[pick], F16, F16}, llvm::ArrayRef(h, count)));
      ASSERT_TRUE(value.admits(value.bits)) << trial << ", " << step;
      ASSERT_TRUE(value.admits(bits(decodeFloat(halves.back(), F16))))
          << trial << ", " << step;
      numUseful += value.isUseful();
    }
  }
  EXPECT_GT(numUseful, 2000U * 8 / 2);
}
