//===- StatsTest.cpp - Static counts --------------------------------------===//

#include "ISA/Stats.h"
#include "Code.h"

using namespace adreno;

static Stats statsOf(llvm::StringRef text) {
  return computeStats(codeOf(text), defaultGPU(), {}, true);
}

TEST(Stats, CountsSlotsOutsideThePreamble) {
  Stats stats = statsOf(R"(
      shps #3
      (rpt3)nop
      (sy)(ss)shpe
    top:
      (rpt1)mov.u32u32 r2.w, 0
      cov.u32u16 hr9.x, r0.x
      (nop2) add.u r0.x, r0.x, 1
      swz.u32u32 r0.x, r0.y, r0.y, r0.x
      br p0.x, #top
      end)");
  EXPECT_EQ(stats.preambleInstrs, 6U);
  EXPECT_EQ(stats.instrs, 10U);
  EXPECT_EQ(stats.nops, 2U);
  EXPECT_EQ(stats.movs, 2U);
  EXPECT_EQ(stats.covs, 1U);
  EXPECT_EQ(stats.ss, 0U);
  EXPECT_EQ(stats.loops, 1U);
  EXPECT_EQ(stats.fullRegs, 5U);
  EXPECT_EQ(stats.codeBytes, 128U);
}

TEST(Stats, ChargesStallsWithinABlock) {
  EXPECT_EQ(statsOf("rcp r0.x, r1.x\n(rpt2)nop\n(ss)nop").sstall, 7U);
  EXPECT_EQ(statsOf("rcp r0.x, r1.x\n(ss)(jp)nop").sstall, 0U);
  EXPECT_EQ(statsOf("ldg.u32 r0.x, g[r1.x], 4\nnop\n(sy)nop").systall, 87U);
  EXPECT_EQ(statsOf("ldg.u32 r0.x, g[r1.x], 4\n(sy)end").systall, 0U);
}

TEST(Stats, CountsASeparateFileOfHalves) {
  Stats stats = computeStats(codeOf("cov.u32u16 hr40.x, r6.x\nend", 4),
                             cantFail(lookupGPU("a430")), {}, false);
  EXPECT_EQ(stats.fullRegs, 7U);
  EXPECT_EQ(stats.halfRegs, 41U);
  EXPECT_EQ(stats.maxWaves, 12U);
}
