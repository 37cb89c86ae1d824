//===- AluTest.cpp - Arithmetic, conversions and cross-lane moves ---------===//

#include "Harness.h"

#include <bit>
#include <cmath>

using namespace ir3::exec;

using AluTest = SimulatorTest;

TEST_F(AluTest, FloatArithmetic) {
  EXPECT_EQ(apply("add.f r1.x, r2.x, (neg)r2.y", bits(5), bits(2)), bits(3));
  EXPECT_EQ(apply("mul.f r1.x, (abs)r2.x, (0.5)", bits(-5)), bits(2.5));
  EXPECT_EQ(apply("(sat)add.f r1.x, r2.x, r2.x", bits(0.75)), bits(1));
  EXPECT_EQ(apply("(sat)add.f r1.x, r2.x, r2.x", bits(NAN)), 0u);
  EXPECT_EQ(apply("min.f r1.x, r2.x, r2.y", bits(NAN), bits(2)), bits(2));
  EXPECT_EQ(apply("max.f r1.x, r2.x, r2.y", bits(-0.0f), 0), 0u);
  EXPECT_EQ(apply("rndne.f r1.x, r2.x", bits(2.5)), bits(2));
  EXPECT_EQ(apply("floor.f r1.x, r2.x", bits(-2.5)), bits(-3));
  EXPECT_EQ(apply("sign.f r1.x, r2.x", bits(-7)), bits(-1));
  EXPECT_EQ(apply("rsq r1.x, r2.x", bits(16)), bits(0.25));
  EXPECT_EQ(apply("exp2 r1.x, r2.x", bits(5)), bits(32));
  EXPECT_EQ(apply("cmps.f.ne r1.x, r2.x, r2.x", bits(NAN)), 1u);
  EXPECT_EQ(apply("cmps.f.ge r1.x, r2.x, r2.x", bits(NAN)), 0u);
}

TEST_F(AluTest, MultiplyAddRoundsTwice) {
  // The product is 1 + 2^-11 + 2^-24, and a fused form would keep the last
  // term.
  float factor = 1 + 0x1p-12f;
  EXPECT_EQ(apply("mad.f32 r1.x, r2.x, r2.x, r2.y", bits(factor), bits(-1)),
            bits(0x1p-11f));
}

TEST_F(AluTest, DenormalsAreFlushedButCopied) {
  EXPECT_EQ(apply("add.f r1.x, r2.x, r2.x", 0x007fffff), 0u);
  EXPECT_EQ(apply("mul.f r1.x, r2.x, (0.5)", 0x80800000), 0x80000000);
  EXPECT_EQ(apply("mov.f32f32 r1.x, r2.x", 1), 1u);
  EXPECT_EQ(apply("cov.f16f32 r1.x, hr4.x", 0x03ff), 0u);
}

TEST_F(AluTest, Conversions) {
  EXPECT_EQ(apply("cov.u32f32 r1.x, r2.x", 0xffffffff), 0x4f7fffffu);
  EXPECT_EQ(apply("cov.u32f32 (even)r1.x, r2.x", 0xffffffff), bits(0x1p32f));
  EXPECT_EQ(apply("cov.f32s32 r1.x, r2.x", bits(-2.75)), uint32_t(-2));
  EXPECT_EQ(apply("cov.s16s32 r1.x, hr4.x", 0x8000), 0xffff8000);
  EXPECT_EQ(apply("cov.u16s32 r1.x, hr4.x", 0x8000), 0x8000u);
  EXPECT_EQ(apply("cov.u8s32 r1.x, hr4.x", 0x1280), 0xffffff80);
  auto toHalf = [&](const std::string &rounding, float value) {
    return apply("cov.f32f16 " + rounding + "hr6.x, r2.x /" +
                     "cov.u16u32 r1.x, hr6.x",
                 bits(value));
  };
  EXPECT_EQ(toHalf("", 1e9), 0x7bffu);
  EXPECT_EQ(toHalf("(even)", 1e9), 0x7c00u);
  EXPECT_EQ(toHalf("(pos_infinity)", 1.0001), 0x3c01u);
  EXPECT_EQ(toHalf("(neg_infinity)", -1.0001), 0xbc01u);
  EXPECT_EQ(toHalf("(neg_infinity)", 1.0009), 0x3c00u);
}

TEST_F(AluTest, IntegerArithmetic) {
  EXPECT_EQ(apply("add.u r1.x, r2.x, -3", 1), uint32_t(-2));
  EXPECT_EQ(apply("(sat)add.s r1.x, r2.x, 9", 0x7ffffffe), 0x7fffffffu);
  EXPECT_EQ(apply("(sat)sub.u r1.x, r2.x, 9", 5), 0u);
  EXPECT_EQ(apply("min.s r1.x, r2.x, 1", -5), uint32_t(-5));
  EXPECT_EQ(apply("min.u r1.x, r2.x, 1", -5), 1u);
  EXPECT_EQ(apply("absneg.s r1.x, (abs)r2.x", -5), 5u);
  EXPECT_EQ(apply("mul.s24 r1.x, r2.x, 3", 0x12ffffff), uint32_t(-3));
  EXPECT_EQ(apply("mull.u r3.x, r2.x, r2.y / madsh.m16 r3.x, r2.x, r2.y, r3.x /"
                  "madsh.m16 r1.x, r2.y, r2.x, r3.x",
                  0x12345678, 0x9abcdef1),
            0x12345678u * 0x9abcdef1u);
  EXPECT_EQ(apply("sel.b32 r1.x, r2.x, r2.y, r2.z", 7, 0, 9), 9u);
  EXPECT_EQ(apply("dp4acc.mixed.low r1.x, r2.x, r2.y, r2.z", 0x02ff, 0x03ff, 9),
            uint32_t(9 + 6 - 255));
  EXPECT_EQ(
      apply("dp4acc.mixed.high r1.x, r2.x, r2.y, r2.z", 0x02ff, 0x03ff, 9),
      16u);
}

TEST_F(AluTest, Bits) {
  EXPECT_EQ(apply("shl.b r1.x, r2.x, 33", 3), 6u);
  EXPECT_EQ(apply("ashr.b r1.x, r2.x, 4", 0x80000000), 0xf8000000);
  EXPECT_EQ(apply("bfrev.b r1.x, r2.x", 6), 0x60000000u);
  EXPECT_EQ(apply("clz.b r1.x, r2.x", 0), uint32_t(-1));
  EXPECT_EQ(apply("clz.s r1.x, r2.x", -5), 29u);
  EXPECT_EQ(apply("shrg r1.x, 4, r2.x, r2.y", 0xf0, 0x100), 0x10fu);
}

TEST_F(AluTest, HalvesOverlayFullRegisters) {
  EXPECT_EQ(apply("add.u r1.x, hr4.x, hr4.y", 0xffff0003), 2u);
  EXPECT_EQ(apply("sub.s r1.x, hr4.x, hr4.y", 0x00050003), uint32_t(-2));
  EXPECT_EQ(apply("mul.u24 r1.x, hr4.x, hr4.y", 0x10001000), 0x1000000u);
  EXPECT_EQ(apply("mov.u16u16 hr2.x, hr4.y / mov.u16u16 hr2.y, hr4.x", 0x10002),
            0x20001u);
  // 2048 + 1 is a tie between two halves.
  EXPECT_EQ(apply("add.f r1.x, hr4.x, hr4.y", 0x68003c00), bits(2048));
}

TEST_F(AluTest, HalfConstsAreDemoted) {
  info.consts.immediates = {bits(1.5), 0x12345};
  EXPECT_EQ(apply("add.f r1.x, hr4.x, hc0.x", 0x3c00), bits(2.5));
  EXPECT_EQ(apply("add.u r1.x, hr4.x, hc0.y", 1), 0x2346u);
}

TEST_F(AluTest, RepeatsAdvanceOnlyMarkedSources) {
  EXPECT_EQ(apply("(rpt2)add.u r3.x, (r)r2.x, r2.x / mov.u32u32 r1.x, r3.z", 1,
                  20, 300),
            301u);
  EXPECT_EQ(apply("swz.u32u32 r2.x, r2.y, r2.y, r2.x / sub.u r1.x, r2.x, r2.y",
                  1, 20),
            19u);
}

TEST_F(AluTest, RelativeAddressingIsPerLane) {
  info.consts.immediates = {10, 20, 30, 40, 50};
  EXPECT_EQ(evaluate("mova a0.x, hr0.x / mov.u32u32 r1.x, c<a0.x + 1>"),
            Words({20, 30, 40, 50}));
  EXPECT_EQ(evaluate("(rpt3)mov.u32u32 r2.x, (r)c0.x / mova a0.x, hr0.x /"
                     "mov.u32u32 r<a0.x + 8>, 7 / mov.u32u32 r1.x, r2.y"),
            Words({20, 7, 20, 20}));
}

TEST_F(AluTest, SharedRegistersTakeTheFirstActiveLane) {
  EXPECT_EQ(evaluate("cmps.u.ge p0.x, r0.x, 2 / predt /"
                     "mov.u32u32 r49.x, r0.x / add.u r49.x, r49.x, 5 / prede /"
                     "mov.u32u32 r1.x, r49.x"),
            Words({7, 7, 7, 7}));
  EXPECT_EQ(evaluate("cmps.u.ne p0.x, r0.x, 2 / predt / movmsk.w64 r49.x /"
                     "prede / mov.u32u32 r1.x, r49.x")[0],
            0b1011u);
}

TEST_F(AluTest, CrossLaneMoves) {
  EXPECT_EQ(evaluate("getfiberid.u32 r1.x"), Words({0, 1, 2, 3}));
  EXPECT_EQ(evaluate("shfl.xor.u32 r1.x, r0.x, 1"), Words({1, 0, 3, 2}));
  EXPECT_EQ(evaluate("mov.u32u32 r1.x, 9 / shfl.down.u32 r1.x, r0.x, 1"),
            Words({1, 2, 3, 9}));
  EXPECT_EQ(evaluate("mov.u32u32 r1.x, 9 / brcst.active.w4 (u32)(x)r1.x, r0.x"),
            Words({9, 9, 1, 1}));
  EXPECT_EQ(evaluate("quad_shuffle.vert (u32)(x)r1.x, r0.x"),
            Words({2, 3, 0, 1}));
}
