//===- AluTest.cpp - Bifrost's arithmetic and control flow ----------------===//

#include "Harness.h"

#include <cmath>

using namespace ir3::exec;

namespace {
class BifrostAlu : public BifrostTest {
protected:
  BifrostAlu() { program.features = "+inferred_forms"; }

  float applyToFloat(llvm::StringRef code, float a) {
    return std::bit_cast<float>(apply(code, bits(a)));
  }
};
} // namespace

TEST_F(BifrostAlu, Integers) {
  EXPECT_EQ(apply("+IADD.s32 r1:t1, r2, r3.b1", 10, 0xff00), 9u);
  EXPECT_EQ(apply("+IADD.u32.sat r1:t1, r2, r3", ~0u, 5), ~0u);
  EXPECT_EQ(apply("+ISUB.v2s16.sat r1:t1, r2, r3", 0x80000005, 0x00010007),
            0x8000fffeu);
  EXPECT_EQ(apply("+IADD.v4u8 r1:t1, r2, r3.b0000", 0x01ff0203, 1),
            0x02000304u);
  EXPECT_EQ(apply("*IMUL.v2i16 r1:t0, r2, r3.h10", 0x00030100, 0x01000005),
            0x000f0000u);
  EXPECT_EQ(apply("+HADD.u32 r1:t1, r2, r3", ~0u, 2), 0x80000000u);
  EXPECT_EQ(apply("+IABS.v2s16 r1:t1, r2", 0xfffe0003), 0x00020003u);
  EXPECT_EQ(apply("*CLZ.u32 r1:t0, r2", 0), 32u);
  EXPECT_EQ(apply("*POPCOUNT.i32 r1:t0, r2", 0xf1), 5u);
  EXPECT_EQ(apply("*BITREV.i32 r1:t0, r2", 1), 0x80000000u);
}

TEST_F(BifrostAlu, ShiftsAndSwizzles) {
  EXPECT_EQ(apply("*LSHIFT_AND.i32 r1:t0, r2, u1.w1.not, u1.w0", 35, 8), 272u);
  EXPECT_EQ(
      apply("*RSHIFT_XOR.v2i16 r1:t0, r2, #0, r3", 0x80008000, 0x000f0001),
      0x00014000u);
  EXPECT_EQ(apply("*ARSHIFT.i32 r1:t0, r2, #0, r3.b1", 1u << 31, 0x400),
            0xf8000000u);
  EXPECT_EQ(apply("+SWZ.v4i8 r1:t1, r2.b3210", 0x01020304), 0x04030201u);
  EXPECT_EQ(apply("*MKVEC.v2i16 r1:t0, r2.h1, r3", 0x12340000, 0x5678),
            0x56781234u);
  EXPECT_EQ(apply("*S8_TO_S32 r1:t0, r2.b2", 0x800000), 0xffffff80u);
}

TEST_F(BifrostAlu, ComparisonsAndSelection) {
  EXPECT_EQ(apply("+ICMP.s32.m1.gt r1:t1, r2, r3", 1, ~0u), ~0u);
  EXPECT_EQ(apply("+ICMP.u32.gt r1:t1, r2, r3", 1, ~0u), 0u);
  EXPECT_EQ(apply("*FCMP.f32.ne.f1 r1:t0, r2, r3", bits(NAN), 0), bits(1));
  EXPECT_EQ(apply("*FCMP.f32.gtlt r1:t0, r2, r3", bits(NAN), 0), 0u);
  EXPECT_EQ(apply("*CSEL.v2i16.eq r1:t0, r2, #0, r3, r4", 0x10000, 0xaaaaaaaa,
                  0xbbbbbbbb),
            0xbbbbaaaau);
  EXPECT_EQ(apply("+MUX.i32 r1:t1, r2, r3, r4", 5, 6, 0), 5u);
  EXPECT_EQ(apply("+MUX.i32.bit r1:t1, r2, r3, r4", 0xaa, 0x55, 0x0f), 0x5au);
}

TEST_F(BifrostAlu, FloatsRoundOnce) {
  const char *fma = "*FMA.f32 r1:t0, r2, r2, r3";
  EXPECT_EQ(apply(fma, bits(1 + 0x1p-23f), bits(-1 - 0x1p-22f)),
            bits(0x1p-46f));
  // Rounding the sum to a double first would lose the addend.
  EXPECT_EQ(apply("*FMA.f32.rtp r1:t0, r2, r2, r3", bits(1), bits(0x1p-100f)),
            bits(1) + 1);
  EXPECT_EQ(apply("+FADD.f32.rtz r1:t1, r2, r3.neg", bits(1), bits(0x1p-100f)),
            bits(1) - 1);
  EXPECT_EQ(apply("*FADD.f32.rtn r1:t0, r2, r3.neg", bits(1), bits(1)),
            bits(-0.0f));
  EXPECT_EQ(apply("*FMA.v2f16 r1:t0, r2, r3.h00, #0.neg", 0x40003c00, 0x4200),
            0x46004200u);
  EXPECT_EQ(apply("*FADD.f32 r1:t0, r2.abs, r3.h1", bits(-2), 0x3c000000),
            bits(3));
  EXPECT_EQ(apply("*FADD.f32.clamp_0_1 r1:t0, r2, r3", bits(NAN), 0), 0u);
  EXPECT_EQ(apply("+FMIN.f32 r1:t1, r2, r3", bits(NAN), bits(2)), bits(2));
  EXPECT_EQ(apply("+FMIN.f32 r1:t1, r2, r3", 0, bits(-0.0f)), bits(-0.0f));
  EXPECT_EQ(apply("+LDEXP.f32 r1:t1, r2, r3", bits(1), -149), 1u);
}

TEST_F(BifrostAlu, DenormalsAreFlushedOnlyByTheHeader) {
  EXPECT_EQ(apply("*FADD.f32 r1:t0, r2, r3", 1, 2), 3u);
  EXPECT_EQ(apply("[ds(0) nbb ftz_hsa] *FADD.f32 r1:t0, r2, r3", 1, 2), 0u);
  EXPECT_EQ(apply("+F16_TO_F32 r1:t1, r2", 1), bits(0x1p-24f));
  EXPECT_EQ(apply("[ds(0) nbb ftz_hsa] +F16_TO_F32 r1:t1, r2", 1), 0u);
}

TEST_F(BifrostAlu, Conversions) {
  EXPECT_EQ(apply("+F32_TO_S32 r1:t1, r2", bits(2.5)), 2u);
  EXPECT_EQ(apply("+F32_TO_S32.rtz r1:t1, r2", bits(-1e20)), 0x80000000u);
  EXPECT_EQ(apply("+F32_TO_U32.rtz r1:t1, r2", bits(-3)), 0u);
  EXPECT_EQ(apply("+U32_TO_F32.rtz r1:t1, r2", ~0u), bits(0x1p32f) - 1);
  EXPECT_EQ(apply("+S8_TO_F32 r1:t1, r2.b1", 0xfe00), bits(-2));
  EXPECT_EQ(apply("*V2F32_TO_V2F16 r1:t0, r2, r3", bits(1), bits(1e9)),
            0x7c003c00u);
  EXPECT_EQ(apply("+V2S16_TO_V2F16 r1:t1, r2", 0xffff0002), 0xbc004000u);
  EXPECT_EQ(apply("*FROUND.f32.rtn r1:t0, r2", bits(-0.5)), bits(-1));
}

TEST_F(BifrostAlu, SpecialFunctions) {
  EXPECT_EQ(apply("+FRCP.f32 r1:t1, r2", bits(4)), bits(0.25));
  EXPECT_EQ(apply("+FRSQ.f16 r1:t1, r2.h1", 0x44000000), 0x3800u);
  EXPECT_EQ(apply("+FEXP.f32 r1:t1, r2, r3", 3 << 24), bits(8));
  EXPECT_EQ(apply("+FREXPM.f32 r1:t1, r2", bits(12)), bits(0.75));
  EXPECT_EQ(apply("+FREXPE.f32.sqrt r1:t1, r2.neg", bits(16)), uint32_t(-3));
  EXPECT_EQ(apply("+FCOS_TABLE.u6 r1:t1, r2", 32), bits(-1));
  EXPECT_FLOAT_EQ(applyToFloat("*FREXPE.f32.log t0, r2 & +S32_TO_F32 r8:t1, t;"
                               "*FADD_LSCALE.f32 t0, 0xbf800000, r2 &"
                               "+FLOGD.f32 t1, r2 /"
                               "*FADD_LSCALE.f32 t0, 0xbf800000, r2 &"
                               "+FLOGD.f32 t1, r2; *FMA.f32 r1:t0, t1, t0, r8",
                               10),
                  std::log2(10.0f));
}

TEST_F(BifrostAlu, TheG71ApproximatesAndRefines) {
  program.gpu = "g71";
  float rough = applyToFloat("+FRCP_APPROX.f32 r1:t1, r2", 0.7f);
  EXPECT_NEAR(rough, 1 / 0.7f, 0x1p-16);
  EXPECT_NE(rough, 1 / 0.7f);
  EXPECT_FLOAT_EQ(
      applyToFloat("+FRCP_APPROX.f32 r8:t1, r2 / +FREXPM.f32 r9:t1, r2 /"
                   "+FREXPE.f32 r10:t1, r2.neg /"
                   "*FMA.f32 t0, r9, r8.neg, 0x3f800000;"
                   "*FMA_RSCALE.f32 r1:t0, t0, r8, r8, r10",
                   11.3f),
      1 / 11.3f);
  EXPECT_FLOAT_EQ(applyToFloat("+FEXP_TABLE.u4 r1:t1, 0x00000018", 0),
                  std::sqrt(2.0f));
  float factor = applyToFloat("+FLOG_TABLE.f32.red r1:t1, r2", 5.3f);
  EXPECT_NEAR(factor * 5.3f / 4, 1, 1 / 16.0);
  EXPECT_FLOAT_EQ(applyToFloat("+FLOG_TABLE.f32.base2 r1:t1, r2", 5.3f),
                  -std::log2(factor));
  EXPECT_FAULT(run("+FRCP.f32 r1:t1, r2"), "this GPU lacks the instruction");
}

TEST_F(BifrostAlu, InferredForms) {
  const char *sum = "*SHADDXL.s32 t0, r2, r3, shift:2 &"
                    "+SHADDXH.i32 r1:t1, r4, r4";
  EXPECT_EQ(apply(sum, 3, -1, 7), 6u);
  EXPECT_EQ(apply(sum, -4, 1, 7), 8u);
  EXPECT_EQ(apply("*IDP.v4i8 r1:t0, r2.sext, r3.zext", 0x02ff, 0x03ff),
            uint32_t(6 - 255));
  EXPECT_FAULT(run("+FPCLASS.f32 r1:t1, r2"), "is not known");
  program.features.clear();
  EXPECT_FAULT(run(sum), "needs the feature inferred_forms");
}

TEST_F(BifrostAlu, Passthroughs) {
  EXPECT_EQ(apply("*IMUL.i32 t0, r2, r3 & +IADD.s32 t1, t, r2;"
                  "+ISUB.s32 r1:t1, t1, t0",
                  5, 7),
            5u);
  // A tuple reads before it writes.
  EXPECT_EQ(apply("*MOV.i32 r2:t0, r3 & +MOV.i32 r1:t1, r2; *NOP t0", 5, 7),
            5u);
}

TEST_F(BifrostAlu, AcrossLanes) {
  info.compute.workgroupSize = {6, 1, 1};
  EXPECT_EQ(evaluate("+CLPER.i32.xor.subgroup8.zero r1:t1, r0, 0x00000003"),
            Words({3, 2, 1, 0, 0, 0}));
  EXPECT_EQ(evaluate("+CLPER.i32.subgroup4.zero r1:t1, r0, 0x00000001"),
            Words({1, 1, 1, 1, 5, 5}));
  EXPECT_EQ(evaluate("+WMASK.subgroup8 r1:t1, r0, fill:0"), Words(6, 0x3e));
  program.gpu = "g72";
  EXPECT_EQ(evaluate("+MOV.i32 r1:t1, lane_id.x"), Words({0, 1, 2, 3, 0, 1}));
  EXPECT_EQ(evaluate("+CLPER_OLD.i32 r1:t1, r0, #0.x"),
            Words({0, 0, 0, 0, 4, 4}));
}

TEST_F(BifrostAlu, LanesReconvergeAfterALoop) {
  BifrostCounts counts;
  options.bifrostCounts = &counts;
  // Lane n makes n trips, and notes who else makes its last one.
  EXPECT_EQ(evaluate("*MOV.i32 r8:t0, #0 /"
                     "+BRANCHZ.i16.eq t1, r0.h0, clause_3 /"
                     "+WMASK.subgroup8 r8:t1, 0x00000001, fill:0;"
                     "+ISUB.s32 r0:t1, r0, 0x00000001; +JUMP t1, clause_1 /"
                     "+WMASK.subgroup8 t1, 0x00000001, fill:0;"
                     "*LSHIFT_OR.i32 r1:t0, t1, r8, 0x00000004"),
            Words({0xf0, 0xfe, 0xfc, 0xf8}));
  EXPECT_EQ(counts.warps, 1u);
  EXPECT_EQ(counts.clauses, 12u);
  EXPECT_EQ(counts.ldst, 1u);
}

TEST_F(BifrostAlu, Trace) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  options.trace = {&stream, 2};
  evaluate("+IADD.s32 r1:t1, r0, r0");
  EXPECT_TRUE(contains(text, "compute invocation 2, in lane 2"));
  EXPECT_TRUE(contains(text, "r1 = 0x00000004"));
}
